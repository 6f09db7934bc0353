package study

import (
	"cmp"
	"slices"

	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
)

const sampleGames = 3

// balanceTally accumulates one player's games at one budget.
type balanceTally struct {
	Points    points                      `json:"points"`
	Plies     moments                     `json:"plies"`
	Branching moments                     `json:"branching"`
	Endings   map[rules.Termination]int64 `json:"endings"`
	Samples   []Sample                    `json:"samples"`
	// Distinct is only read, from the folders of earlier releases.
	Distinct *distinct.Counter `json:"distinct,omitempty"`
}

func (t *balanceTally) add(record *game.Record) {
	moves := slices.Clone(record.Opening.Moves)
	for _, ply := range record.Plies {
		moves = append(moves, ply.Move)
	}
	t.Points.add(record.Outcome.Result, rules.First)
	t.Plies.add(float64(len(moves)))
	t.Branching.add(branching(record.Opening.Start, moves))
	t.Endings[record.Outcome.Termination]++
	if len(t.Samples) < sampleGames {
		t.Samples = append(t.Samples, newSample(record, moves))
	}
}

// branching is the mean number of legal moves in the positions where one was made.
func branching(position rules.Position, moves []rules.Move) float64 {
	var legal []rules.Move
	total := 0
	for _, move := range moves {
		legal = position.AppendMoves(legal[:0], rules.All)
		total += len(legal)
		position.Play(move)
	}
	return float64(total) / float64(len(moves))
}

func newSample(record *game.Record, moves []rules.Move) Sample {
	sample := Sample{Result: record.Outcome.Result.String(), Termination: record.Outcome.Termination}
	for _, move := range moves {
		sample.Moves = append(sample.Moves, move.String())
	}
	for _, score := range record.FirstPlayerScores() {
		sample.Scores = append(sample.Scores, int(score))
	}
	return sample
}

// balanceOf sums up the players' tallies, which leave out the repeats among the games played.
func balanceOf(tallies []*balanceTally, nodes, played int64) Balance {
	rate := func(count func(*balanceTally) int64) Estimate {
		return score(each(tallies, func(t *balanceTally) points { return share(count(t), t.Points.games()) }))
	}
	results := each(tallies, func(t *balanceTally) points { return t.Points })
	all := sumOf(results)
	balance := Balance{
		Nodes: nodes, Games: played, DistinctGames: all.games(), Wins: all.Wins, Draws: all.Draws, Losses: all.Losses,
		FirstPlayerScore: score(results),
		DrawRate:         rate(func(t *balanceTally) int64 { return t.Points.Draws }),
		Plies:            mean(each(tallies, func(t *balanceTally) moments { return t.Plies })),
		Branching:        mean(each(tallies, func(t *balanceTally) moments { return t.Branching })),
	}
	endings := map[rules.Termination]int64{}
	for _, t := range tallies {
		for termination, count := range t.Endings {
			endings[termination] += count
		}
	}
	for termination, count := range endings {
		ended := rate(func(t *balanceTally) int64 { return t.Endings[termination] })
		balance.Endings = append(balance.Endings, Ending{termination, count, ended})
	}
	slices.SortFunc(balance.Endings, func(a, b Ending) int {
		return cmp.Or(cmp.Compare(b.Games, a.Games), cmp.Compare(a.Termination, b.Termination))
	})
	return balance
}
