package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/rules/pgn"
)

// An entrant is one side of a game as its tags give it.
type entrant struct {
	label    string
	identity string // empty in the files of other runners
	variant  string
}

// A player is what gets a rating. It is known by its identity, or failing that
// by its label. Strength in one variant is not strength in another.
type player entrant

func (e entrant) player() player {
	if e.identity != "" {
		e.label = ""
	}
	return player(e)
}

// traits are the words that may tell a player from another of its name.
func (p player) traits() []string {
	if p.identity == "" {
		return []string{p.variant}
	}
	return append([]string{p.variant}, strings.Split(p.identity, ", ")...)
}

// variantOf names a game's rules, with one name for the spellings of each kind of chess.
func variantOf(game *pgn.Game) string {
	name := strings.ToLower(strings.TrimSpace(cmp.Or(game.Tags.Get("VariantID"), game.Tags.Get("Variant"))))
	switch strings.NewReplacer(" ", "", "-", "").Replace(name) {
	case "", "standard", "normal", "fromposition":
		return "chess"
	case "chess960", "fischerandom", "fischerrandom", "frc":
		return "chess+960"
	}
	return name
}

// A roster says which player each entrant is, and what each player is called.
type roster struct {
	players map[entrant]player
	names   map[player]string
	// aliases are the labels that give way to another label of the same player.
	aliases []entrant
}

// newRoster takes entrants in order of appearance. A player is called by its first
// label, and by what sets it apart if other players bore that label too.
func newRoster(entrants []entrant) roster {
	identities := map[entrant][]string{} // by the entrant without its identity
	for _, e := range entrants {
		bare := entrant{label: e.label, variant: e.variant}
		if e.identity != "" && !slices.Contains(identities[bare], e.identity) {
			identities[bare] = append(identities[bare], e.identity)
		}
	}
	r := roster{players: map[entrant]player{}, names: map[player]string{}}
	bearers, headsMove := map[string][]player{}, headMoves(entrants)
	for _, e := range entrants {
		if _, known := r.players[e]; known {
			continue
		}
		p := e.player()
		if only := identities[e]; len(only) == 1 {
			p = player{identity: only[0], variant: e.variant} // The label means one thing wherever it is explained.
		}
		r.players[e] = p
		label := e.label
		if headsMove && e.isHead() {
			label = fmt.Sprintf("%.7s", e.commit())
		}
		if slices.Contains(bearers[label], p) {
			continue
		}
		bearers[label] = append(bearers[label], p)
		if r.names[p] == "" {
			r.names[p] = label
		} else if !strings.HasPrefix(p.identity, commitTrait) { // HEAD becomes HEAD~1 as a matter of course.
			r.aliases = append(r.aliases, e)
		}
	}
	for p, label := range r.names {
		if traits := p.traitsApartFrom(bearers[label]); len(traits) > 0 {
			r.names[p] = label + " (" + strings.Join(traits, ", ") + ")"
		}
	}
	return r
}

// commitTrait begins the identity of an engine that was built from git.
const commitTrait = "commit "

func (e entrant) commit() string {
	hash, _, _ := strings.Cut(strings.TrimPrefix(e.identity, commitTrait), ", ")
	return hash
}

// isHead reports a commit that is called by its place in git's history, such as HEAD~1.
func (e entrant) isHead() bool {
	fromHead := e.label == "HEAD" || strings.HasPrefix(e.label, "HEAD~") || strings.HasPrefix(e.label, "HEAD^")
	return fromHead && strings.HasPrefix(e.identity, commitTrait)
}

// headMoves reports whether such a label has meant several commits. They all then go by their hashes.
func headMoves(entrants []entrant) bool {
	commits := map[string]string{}
	for _, e := range entrants {
		if !e.isHead() {
			continue
		}
		if known, seen := commits[e.label]; seen && known != e.commit() {
			return true
		}
		commits[e.label] = e.commit()
	}
	return false
}

func (r roster) name(e entrant) string { return r.names[r.players[e]] }

// traitsApartFrom returns, for each of the others, the first trait that it lacks.
func (p player) traitsApartFrom(others []player) (traits []string) {
	own := p.traits()
	telling := make([]bool, len(own))
	for _, other := range others {
		theirs := other.traits()
		if i := slices.IndexFunc(own, func(trait string) bool { return !slices.Contains(theirs, trait) }); i >= 0 {
			telling[i] = true
		}
	}
	for i, trait := range own {
		if telling[i] {
			traits = append(traits, trait)
		}
	}
	return traits
}
