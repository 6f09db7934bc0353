package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// A search that is limited to provingDepth alone tries every line of provenPlies.
const provingDepth, provenPlies = 4, 3

// findForcedWins returns the first moves that decide the game within provenPlies more, shortest first.
func findForcedWins(ctx context.Context, setup setup) ([]ForcedWin, error) {
	limits := search.Limits{Depth: provingDepth}
	searcher := search.New(setup.players[0], search.Options{TableBytes: search.TableBytesFor(limits)})
	wins := []ForcedWin{}
	for _, first := range setup.start.LegalMoves() {
		game := rules.NewGame(setup.start)
		err := game.Play(first)
		for err == nil && game.Outcome().Result == rules.InPlay {
			searcher.Reset()
			found := searcher.Search(ctx, game, limits, nil)
			if ctx.Err() != nil || !found.Score.IsDecisive() || len(game.Moves())+found.Score.Plies() > 1+provenPlies {
				break
			}
			err = game.Play(found.Move)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if outcome := game.Outcome(); outcome.Result == rules.FirstWins || outcome.Result == rules.SecondWins {
			win := ForcedWin{
				Line: setup.start.Line(game.Moves()...), Result: outcome.Result.String(),
				Termination: outcome.Termination,
			}
			for _, move := range game.Moves() {
				win.Moves = append(win.Moves, move.String())
			}
			wins = append(wins, win)
		}
	}
	slices.SortFunc(wins, func(a, b ForcedWin) int {
		return cmp.Or(len(a.Moves)-len(b.Moves), cmp.Compare(a.Line, b.Line))
	})
	return wins, nil
}
