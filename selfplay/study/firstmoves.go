package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// longSearch is how many times the largest budget goes to scoring one first move.
const longSearch = 50

// moveTally has the mover's points after each first move, by its coordinates.
type moveTally map[string]points

func (t moveTally) games() (games int64) {
	for _, p := range t {
		games += p.games()
	}
	return games
}

func (t moveTally) add(record *game.Record) {
	move := record.Opening.Moves[0].String()
	p := t[move]
	p.add(record.Outcome.Result, record.Opening.Start.Turn())
	t[move] = p
}

// firstMoveLines returns a line for each move that leaves the game in play.
func firstMoveLines(start rules.Position) []opening.Line {
	var lines []opening.Line
	for _, move := range start.LegalMoves() {
		line := opening.Line{Start: start, Moves: []rules.Move{move}}
		if end := line.End(); end.Outcome().Result == rules.InPlay {
			lines = append(lines, line)
		}
	}
	return lines
}

// rankFirstMoves scores every move by the median of the players' searches, and adds its games.
func (s *study) rankFirstMoves(ctx context.Context, setup setup, tallies []seatTally) ([]FirstMove, error) {
	start, nodes := setup.start, longSearch*s.Nodes[len(s.Nodes)-1]
	var searchers []*search.Searcher
	for _, weights := range setup.players {
		options, err := job.Searcher(weights, game.Limit{Nodes: nodes}, s.state.Recipe.Search).SearchOptions()
		if err != nil {
			return nil, err
		}
		searchers = append(searchers, search.New(weights, options))
	}
	limits := search.NodeBudget(nodes)
	var ranked []FirstMove
	for _, move := range start.LegalMoves() {
		limits.Moves = []rules.Move{move}
		scores := each(searchers, func(searcher *search.Searcher) int {
			searcher.Reset()
			return int(searcher.Search(ctx, rules.NewGame(start), limits, nil).Score)
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slices.Sort(scores)
		first := FirstMove{Move: move.String(), SAN: start.SAN(move), Centipawns: scores[len(scores)/2]}
		results := each(tallies, func(t seatTally) points { return t.FirstMoves[first.Move] })
		if first.Games = sumOf(results).games(); first.Games > 0 {
			first.Score = new(score(results))
		}
		ranked = append(ranked, first)
	}
	slices.SortFunc(ranked, func(a, b FirstMove) int {
		return cmp.Or(cmp.Compare(b.Centipawns, a.Centipawns), cmp.Compare(a.Move, b.Move))
	})
	return ranked, nil
}
