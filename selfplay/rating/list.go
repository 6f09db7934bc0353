package rating

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Standing is one line of a rating list.
type Standing struct {
	Name string `json:"name"`
	// Elo is relative to the anchor, or else to the mean of the rated players,
	// and Elo95 is the half-width of
	// its 95% interval. Both are nil when the players cannot be compared.
	Elo    *float64 `json:"elo"`
	Elo95  *float64 `json:"elo95"`
	Games  int      `json:"games"`
	Points float64  `json:"points"`
}

// List rates several players at once.
type List struct {
	// Standings has the strongest player first.
	Standings []Standing `json:"standings"`
	// Anchor names the player whose rating was given, if any. The others' intervals are
	// then those of their distance from it.
	Anchor string `json:"anchor,omitempty"`
	// Note says why a figure is missing.
	Note string `json:"note,omitempty"`

	// all is every player, and names are theirs by number.
	all   field
	names []string
	// The fit of the players that have a rating, and their numbers in it by name.
	field     field
	strengths []float64
	numbers   map[string]int
}

// A PairScore is the points that a pairing's player A took from one opening.
type PairScore struct {
	Opening uint64
	Pairing int32 // its index
	Points  float32
}

// NewList returns the logistic ratings under which the pairings' scores are
// likeliest, with a draw as half a win. The intervals come from the spread that
// each pairing showed, so they allow for draws and for paired games. Given the
// score of each pair, they also allow for the luck that pairings share through
// their openings. It fails only if ctx ends first.
func NewList(ctx context.Context, pairings []Pairing, pairs []PairScore) (List, error) {
	list, all := enrol(pairings, pairs)
	list.all = all
	for _, standing := range list.Standings {
		list.names = append(list.names, standing.Name)
	}
	switch {
	case len(all.meetings) == 0:
		list.Note = "too few games for ratings"
		return list, nil
	case !all.isConnected():
		list.Note = "some players are not linked to the others by any games, so they share no scale or order"
		return list, nil
	}
	groups := all.boundedGroups()
	rated := slices.MaxFunc(groups, func(a, b []int) int { return cmp.Or(len(a)-len(b), b[0]-a[0]) })
	if len(rated) < all.players {
		list.Note = "a player or group that won or lost every game against the rest has no finite rating"
	}
	if len(rated) > 1 {
		list.rate(ctx, all.among(rated), rated)
	}
	list.rank(all, rated)
	return list, ctx.Err()
}

// rate fills in the standings of a field's players, which stand at the given places.
func (l *List) rate(ctx context.Context, f field, places []int) {
	strengths := f.fit(ctx)
	variances := f.variances(ctx, strengths, noAnchor)
	l.field, l.strengths, l.numbers = f, strengths, map[string]int{}
	games := make([]float64, f.players)
	for _, m := range f.meetings {
		games[m.a] += m.games
		games[m.b] += m.games
	}
	for i, place := range places {
		standing := &l.Standings[place]
		l.numbers[standing.Name] = i
		standing.Elo = figure(eloPerLogit * strengths[i])
		if games[i] >= 2*minTrials {
			standing.Elo95 = figure(eloPerLogit * z95 * math.Sqrt(variances[i]))
		} else if l.Note == "" {
			l.Note = "too few games for an interval"
		}
	}
}

// rank sorts the standings. A player without a rating goes above or below all
// that have one, and among its like by its share of the points.
func (l *List) rank(f field, rated []int) {
	tookPoints := f.reachable(rated[0], func(_, lost float64) bool { return lost > 0 })
	strengths := map[string]float64{}
	for i, s := range l.Standings {
		switch {
		case s.Elo != nil:
			strengths[s.Name] = *s.Elo
		case tookPoints[i] || len(rated) == 1:
			strengths[s.Name] = math.Inf(1)
		default:
			strengths[s.Name] = math.Inf(-1)
		}
	}
	share := func(s Standing) float64 { return s.Points / float64(s.Games) }
	slices.SortStableFunc(l.Standings, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(strengths[b.Name], strengths[a.Name]), cmp.Compare(share(b), share(a)))
	})
}

func enrol(pairings []Pairing, pairs []PairScore) (List, field) {
	var list List
	numbers := map[string]int{}
	credit := func(name string, tally Tally) int {
		number, known := numbers[name]
		if !known {
			number = len(numbers)
			numbers[name] = number
			list.Standings = append(list.Standings, Standing{Name: name})
		}
		list.Standings[number].Games += tally.Games()
		list.Standings[number].Points += tally.Points()
		return number
	}
	meetings := make([]meeting, len(pairings))
	for i, p := range pairings {
		m := meeting{
			a: credit(p.A, p.Tally), b: credit(p.B, p.Reversed()), games: float64(p.Games()), points: p.Points(),
		}
		if s := p.sample(); s.hasSpread() {
			spread := m.games * s.standardError()
			if p.Stopped {
				spread *= stoppingStretch
			}
			m.variance = spread * spread
		}
		meetings[i] = m
	}
	f := field{players: len(numbers), openings: addLuck(meetings, pairs)}
	f.meetings = slices.DeleteFunc(meetings, func(m meeting) bool { return m.games == 0 || m.a == m.b })
	return list, f
}

// addLuck tells each meeting how its pairs went, and returns the number of openings.
func addLuck(meetings []meeting, pairs []PairScore) (openings int) {
	numbers := map[uint64]int32{}
	for _, pair := range pairs {
		number, known := numbers[pair.Opening]
		if !known {
			number = int32(len(numbers))
			numbers[pair.Opening] = number
		}
		m := &meetings[pair.Pairing]
		m.luck = append(m.luck, luck{number, pair.Points - float32(2*m.points/m.games)})
	}
	return len(numbers)
}
