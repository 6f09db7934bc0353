package ledger

import (
	"cmp"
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
	bearers := map[string][]player{}
	for _, e := range entrants {
		if _, known := r.players[e]; known {
			continue
		}
		p := e.player()
		if only := identities[e]; len(only) == 1 {
			p = player{identity: only[0], variant: e.variant} // The label means one thing wherever it is explained.
		}
		r.players[e] = p
		if slices.Contains(bearers[e.label], p) {
			continue
		}
		bearers[e.label] = append(bearers[e.label], p)
		if r.names[p] == "" {
			r.names[p] = e.label
		} else if !strings.HasPrefix(p.identity, "commit ") { // HEAD becomes HEAD~1 as a matter of course.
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
