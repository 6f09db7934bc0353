package job

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// checkScores returns deliver behind a check that ends the run once the games
// show that an outside engine's scores are read from the wrong side.
func (p *Plan) checkScores(deliver func(*game.Record) error) func(*game.Record) error {
	checks := make([]labelled.ViewCheck, len(p.Engines))
	return func(record *game.Record) error {
		// The first player's scores are the same in either view, so only the second is in doubt.
		_, seats := p.Schedule(record.Index)
		second := seats[rules.Second]
		if p.Engines[second].Outside() {
			addScores(&checks[second], record)
			err := ViewError(p.Engines[second], &checks[second])
			// A match stores no labels, so it goes on despite a fault that no option cures.
			if err != nil && (len(p.Engines) == 1 || errors.Is(err, labelled.ErrWrongView)) {
				return err
			}
		}
		return deliver(record)
	}
}

// ViewError returns the verdict of a check on the engine's scores, with its cure.
func ViewError(e engine.Spec, check *labelled.ViewCheck) error {
	switch err := check.Err(); {
	case err == nil:
		return nil
	case !errors.Is(err, labelled.ErrWrongView):
		return fmt.Errorf("engine %s: %w; mend it to give every score for the side to move", e.Name, err)
	case e.Scores == engine.FirstPlayer:
		const cure = "it seems to score for the side to move, so drop scores=first-player"
		return fmt.Errorf("engine %s: %w; %s", e.Name, err, cure)
	default:
		return fmt.Errorf("engine %s: %w; it seems to score for White, so add scores=first-player to it", e.Name, err)
	}
}

func addScores(check *labelled.ViewCheck, record *game.Record) {
	row := labelled.Row{Game: record.Index, Position: record.Opening.End(), Result: 0.5}
	if record.Forfeit == nil {
		row.Result = float32(record.Outcome.Result.Score())
	}
	for i, score := range record.FirstPlayerScores() {
		row.Score, row.HasScore = score, record.Plies[i].Scored
		check.Add(&row)
		row.Position.Play(record.Plies[i].Move)
	}
}

// TryScores has an outside engine play a few moves from lopsided positions, where
// the side that it scores for is plain. A short run, or one of level games, may
// not show that before its rows are stored. Faults in the trial are forgiven.
func TryScores(ctx context.Context, variant *rules.Variant, e engine.Spec) error {
	const games, plies = 4, 12
	var apart engine.Pool // The trial must leave no trace in the engines that play.
	defer apart.Close()
	player, err := apart.Borrow(ctx, variant, e)
	if err != nil {
		return err
	}
	defer player.Close()
	seat := game.Seat{Engine: player, Limit: e.Limit, Margin: e.Margin}
	var check labelled.ViewCheck
	for index := range int64(games) {
		line := lopsidedLine(variant, rules.Side(index%2), uint64(index))
		short := game.Adjudication{MaxPlies: len(line.Moves) + plies}
		record, err := game.Play(ctx, line, [2]game.Seat{seat, seat}, short)
		if err != nil || record.Forfeit != nil {
			return err
		}
		record.Index = index
		addScores(&check, &record)
	}
	return ViewError(e, &check)
}

// lopsidedLine plays random moves, in which only the taker captures, until it has
// taken a few pieces. It stops short of the end of the game.
func lopsidedLine(variant *rules.Variant, taker rules.Side, seed uint64) opening.Line {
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
	return opening.Line{Start: variant.Start(), Moves: played.Moves()}
}
