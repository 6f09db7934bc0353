package job

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// CheckScores returns deliver behind a check that ends the run once the games
// show that an outside engine's scores are read from the wrong side. Every Runner uses it.
func (p *Plan) CheckScores(deliver func(*game.Record) error) func(*game.Record) error {
	checks := make([]datasets.ViewCheck, len(p.Entrants))
	return func(record *game.Record) error {
		// The first player's scores are the same in either view, so only the second is in doubt.
		_, seats := p.Schedule(record.Index)
		if second := seats[rules.Second]; p.Entrants[second].Outside() {
			addScores(&checks[second], record)
			if err := p.Entrants[second].ViewError(&checks[second]); err != nil {
				return err
			}
		}
		return deliver(record)
	}
}

// ViewError returns the verdict of a check on the entrant's scores, with its cure.
func (e Entrant) ViewError(check *datasets.ViewCheck) error {
	switch err := check.Err(); {
	case err == nil:
		return nil
	case e.FirstPlayerScores:
		return fmt.Errorf("engine %s: %w; it seems to score for the side to move, so drop scores=first-player", e.Name, err)
	default:
		return fmt.Errorf("engine %s: %w; it seems to score for White, so add scores=first-player to it", e.Name, err)
	}
}

func addScores(check *datasets.ViewCheck, record *game.Record) {
	row := datasets.Row{Game: record.Index, Position: record.Opening.End(), Result: 0.5}
	if record.Forfeit == nil {
		row.Result = float32(record.Outcome.Result.Score())
	}
	for i, score := range record.FirstPlayerScores() {
		row.Score, row.HasScore = score, record.Plies[i].Scored
		check.Add(&row)
		row.Position.Play(record.Plies[i].Move)
	}
}

// TryScores has an outside entrant play a few moves from lopsided positions, where
// the side that it scores for is plain. A short run, or one of level games, may
// not show that before its rows are stored. Faults in the trial are forgiven.
func (e Entrant) TryScores(ctx context.Context, variant *rules.Variant, launch Launcher) error {
	const games, plies = 4, 12
	player, err := e.NewPlayer(ctx, variant, launch)
	if err != nil {
		return err
	}
	defer player.Close()
	seat := game.Seat{Player: player, Limit: e.Limit}
	var check datasets.ViewCheck
	for index := range int64(games) {
		line := lopsidedLine(variant, rules.Side(index%2), uint64(index))
		record, err := game.Play(ctx, line, [2]game.Seat{seat, seat}, game.Adjudication{MaxPlies: len(line.Moves) + plies})
		if err != nil || record.Forfeit != nil {
			return err
		}
		record.Index = index
		addScores(&check, &record)
	}
	return e.ViewError(&check)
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
