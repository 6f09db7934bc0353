package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

// ViewError returns the verdict of a check on the engine's scores, with its cure.
func (s Spec) ViewError(check *labelled.ViewCheck) error {
	switch err := check.Err(); {
	case err == nil:
		return nil
	case !errors.Is(err, labelled.ErrWrongView):
		return fmt.Errorf("engine %s: %w; mend it to give every score for the side to move", s.Label(), err)
	case s.Scores == FirstPlayer:
		const cure = "it seems to score for the side to move, so drop scores=first-player"
		return fmt.Errorf("engine %s: %w; %s", s.Label(), err, cure)
	default:
		const cure = "it seems to score for White, so add scores=first-player to it"
		return fmt.Errorf("engine %s: %w; %s", s.Label(), err, cure)
	}
}

// TryScores has a program play a few moves from lopsided positions, where the side that
// it scores for is plain. A short run, one of level games, or a single position may not
// show that. Faults in the trial are forgiven.
func (s Spec) TryScores(ctx context.Context, variant *rules.Variant) error {
	const games = 4
	var apart Pool // The trial must leave no trace in the engines that play.
	defer apart.Close()
	player, err := apart.Borrow(ctx, variant, s)
	if err != nil {
		return err
	}
	defer player.Close()
	var check labelled.ViewCheck
	for index := range int64(games) {
		game := lopsidedGame(variant, rules.Side(index%2), uint64(index))
		err := playOn(ctx, player, Query{Game: game, Limit: s.Limit.brief()}, index, &check)
		if errors.As(err, new(*Fault)) {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return s.ViewError(&check)
}

// brief returns a limit of the same kind, which the engine is known to take, but short.
func (l Limit) brief() Limit {
	const nodes, depth, moveTime = 5000, 5, Duration(20 * time.Millisecond)
	switch {
	case l.Nodes > 0:
		return Limit{Nodes: min(l.Nodes, nodes)}
	case l.Depth > 0:
		return Limit{Depth: min(l.Depth, depth)}
	}
	return Limit{MoveTime: min(cmp.Or(l.MoveTime, moveTime), moveTime)}
}

// playOn plays a few plies of a game, and shows their scores to the check.
func playOn(ctx context.Context, player Engine, query Query, index int64, check *labelled.ViewCheck) error {
	const plies = 12
	if err := player.NewGame(ctx); err != nil {
		return err
	}
	game := query.Game
	var rows []labelled.Row
	for len(rows) < plies && game.Outcome().Result == rules.InPlay {
		answer, err := player.Search(ctx, &query)
		if err != nil {
			return err
		}
		row := labelled.Row{Game: index, Position: *game.Position(), Score: answer.Score, HasScore: answer.Scored}
		if row.Position.Turn() == rules.Second {
			row.Score = -row.Score
		}
		rows = append(rows, row)
		if err := game.Play(answer.Move); err != nil {
			return err
		}
	}
	for i := range rows {
		rows[i].Result = float32(game.Outcome().Result.Score())
		check.Add(&rows[i])
	}
	return nil
}

// lopsidedGame plays random moves, in which only the taker captures, until it has
// taken a few pieces. It stops short of the end of the game.
func lopsidedGame(variant *rules.Variant, taker rules.Side, seed uint64) *rules.Game {
	const captures, mostPlies = 4, 200
	random := rand.New(rand.NewPCG(seed, 0))
	played := rules.NewGame(variant.Start())
	for taken := 0; taken < captures && len(played.Moves()) < mostPlies; {
		position := played.Position()
		takes := position.Turn() == taker
		moves := position.AppendMoves(nil, rules.All)
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		wanted := slices.IndexFunc(moves, func(m rules.Move) bool { return m.IsCapture() == takes })
		if len(moves) == 0 || played.Play(moves[max(wanted, 0)]) != nil {
			break
		}
		if played.Outcome().Result != rules.InPlay {
			played.Undo()
			break
		}
		if takes && wanted >= 0 {
			taken++
		}
	}
	return played
}
