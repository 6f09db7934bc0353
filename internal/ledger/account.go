package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparchess/spar/selfplay/rating"
)

// An Account is what a Ledger's games come to, with each player under one name
// and each game counted once.
type Account struct {
	// Pairings has every two players that met, in order of first appearance.
	Pairings []rating.Pairing
	// Warnings lists what was left out of the statistics, and whose names were changed.
	Warnings []string

	pairs  []rating.PairScore
	roster roster
}

// Account works out the statistics of the games read so far. The player named
// first, if any, is A in its pairings; otherwise A is the one that had White in
// their first game. The test may be nil.
func (l *Ledger) Account(first string, test *rating.SPRT) Account {
	var entrants []entrant
	for _, r := range l.records {
		entrants = append(entrants, r.a, r.b)
	}
	roster := newRoster(entrants)

	account := Account{roster: roster}
	places, seen := map[[2]string]int{}, seenGames{}
	for _, r := range l.records {
		a, b := roster.name(r.a), roster.name(r.b)
		key := [2]string{min(a, b), max(a, b)}
		place, known := places[key]
		if !known {
			place = len(places)
			places[key] = place
			pairing := rating.Pairing{A: a, B: b}
			if b == first {
				pairing = rating.Pairing{A: b, B: a}
			}
			account.Pairings = append(account.Pairings, pairing)
		}
		account.add(place, r, account.Pairings[place].A != a, seen)
	}
	account.estimate(test)
	account.Warnings = slices.Concat(l.omissions(), roster.renamings(), account.omissions(l.Unpaired))
	return account
}

// NameOf returns what the player with an identity tag is called, or "" if it has no game.
func (a *Account) NameOf(identity string) string {
	for player, name := range a.roster.names {
		if player.identity == identity {
			return name
		}
	}
	return ""
}

// List rates all the players at once. It fails only if ctx ends first.
func (a *Account) List(ctx context.Context) (rating.List, error) {
	return rating.NewList(ctx, a.Pairings, a.pairs)
}

// add counts a record in the pairing at a place. Reversed is set if the record's b is the pairing's A.
func (a *Account) add(place int, r *record, reversed bool, seen seenGames) {
	p := &a.Pairings[place]
	p.Forfeits += r.forfeits
	p.Stopped = p.Stopped || r.stopped
	for _, trial := range r.trials {
		var scores []float64
		anyNew := false
		for _, game := range trial.games {
			seating := 2 * uint64(place) // The same moves by other players are another game.
			if game.movedFirst == reversed {
				seating++
			}
			if seen.add(game.fingerprint, seating) {
				anyNew = true
			}
			if reversed {
				game.score = 1 - game.score
			}
			scores = append(scores, game.score)
		}
		switch {
		case !anyNew:
			p.Repeats += len(scores)
		case len(scores) == 1:
			p.AddGame(scores[0])
		default:
			p.AddPair(scores[0], scores[1])
			a.pairs = append(a.pairs, rating.PairScore{
				Opening: trial.opening, Pairing: int32(place), Points: float32(scores[0] + scores[1]),
			})
		}
	}
}

// estimate fills in the figures that follow from each pairing's tally.
func (a *Account) estimate(test *rating.SPRT) {
	known := map[rating.Tally]rating.Pairing{} // a large field has the same few scores over and over
	for i := range a.Pairings {
		p := &a.Pairings[i]
		figures, seen := known[p.Tally]
		if !seen {
			figures = rating.NewPairing(p.A, p.B, p.Tally, test)
			known[p.Tally] = figures
		}
		p.Estimate, p.LLR, p.Verdict = figures.Estimate, figures.LLR, figures.Verdict
		if p.Stopped {
			p.AllowForStopping()
		}
	}
}

// mostNamed bounds the warnings of one kind.
const mostNamed = 5

func (l *Ledger) omissions() (warnings []string) {
	if l.skipped > 0 {
		warnings = append(warnings, fmt.Sprintf("invalid games left out: %d; the first is %v",
			l.skipped, l.firstSkipped))
	}
	if l.unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("games left out for having no result: %d", l.unfinished))
	}
	if len(l.clocks) > 1 {
		warnings = append(warnings, fmt.Sprintf("games at different time controls are rated together, such as %q",
			l.clocks))
	}
	if l.selfGames > 0 {
		warnings = append(warnings, fmt.Sprintf("games left out for having one name on both sides: %d", l.selfGames))
	}
	return warnings
}

func (r roster) renamings() (warnings []string) {
	for _, e := range r.aliases[:min(len(r.aliases), mostNamed)] {
		warnings = append(warnings, fmt.Sprintf("%q also played as %q, and those games are rated as its own",
			r.name(e), e.label))
	}
	if more := len(r.aliases) - mostNamed; more > 0 {
		warnings = append(warnings, fmt.Sprintf("more names that stand for a player who has another: %d", more))
	}
	return warnings
}

func (a *Account) omissions(unpaired bool) (warnings []string) {
	warnf := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	repeats, uneven := 0, 0
	for _, p := range a.Pairings {
		repeats += p.Repeats
		single := p.Games() - 2*p.Pentanomial.Pairs()
		if single == 0 || unpaired {
			continue
		}
		uneven++
		switch {
		case uneven > mostNamed:
		case p.Paired():
			warnf("%q against %q: games that have no return game, and count in wins, draws and losses only: %d",
				p.A, p.B, single)
		default:
			warnf("%q against %q: most games have no return game, so each is rated on its own", p.A, p.B)
		}
	}
	if uneven > mostNamed {
		warnf("more pairings with games that have no return game: %d", uneven-mostNamed)
	}
	if repeats > 0 {
		warnf("games left out for repeating earlier ones move for move: %d", repeats)
	}
	return warnings
}
