package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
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
	limit := engine.Limit{Nodes: nodes}
	var searchers []engine.Engine
	for _, weights := range setup.players {
		searcher, err := s.Pool.Borrow(ctx, start.Variant(), s.specOf(weights, limit))
		if err != nil {
			return nil, err
		}
		defer searcher.Close()
		searchers = append(searchers, searcher)
	}
	var ranked []FirstMove
	for _, move := range start.LegalMoves() {
		var scores []int
		for _, searcher := range searchers {
			if err := searcher.NewGame(ctx); err != nil {
				return nil, err
			}
			answer, err := searcher.Search(ctx, &engine.Query{Game: rules.NewGame(start), Limit: limit, Only: move})
			if err != nil {
				return nil, err
			}
			scores = append(scores, int(answer.Score))
		}
		slices.Sort(scores)
		first := FirstMove{Move: move.String(), SAN: start.SAN(move), Centipawns: scores[len(scores)/2]}
		results := each(tallies, func(t seatTally) points { return t.FirstMoves[first.Move] })
		first.Games = sumOf(results).games()
		if first.Games > 0 {
			first.Score = new(score(results))
		}
		ranked = append(ranked, first)
	}
	slices.SortFunc(ranked, func(a, b FirstMove) int {
		return cmp.Or(cmp.Compare(b.Centipawns, a.Centipawns), cmp.Compare(a.Move, b.Move))
	})
	return ranked, nil
}
