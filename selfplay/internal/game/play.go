// Package game is the one game loop: it seats two players, keeps their clocks,
// referees every move, adjudicates, and records what happened. Self-play,
// tournaments and studies all play through it.
package game

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Seat is an engine and the terms on which it plays.
type Seat struct {
	Engine engine.Engine
	Limit  engine.Limit
	// Margin is the overrun that is forgiven under a clock or a move time.
	Margin time.Duration
}

// typicalPlies sizes a record so that most games never grow it.
const typicalPlies = 160

// Play plays one game on from the opening. Seats are indexed by side, and both
// may hold the same player. A player's fault ends the game as a forfeit; an
// error means that the game has no result.
func Play(ctx context.Context, line opening.Line, seats [2]Seat, adjudication Adjudication) (Record, error) {
	referee, err := newReferee(line, adjudication)
	if err != nil {
		return Record{}, err
	}
	record := Record{Opening: line, Plies: make([]engine.Ply, 0, typicalPlies)}
	query := engine.Query{Game: referee.game}
	var controls [2]engine.TimeControl
	for _, side := range [...]rules.Side{rules.First, rules.Second} {
		controls[side] = seats[side].Limit.Control()
		query.Clocks[side] = controls[side].Start()
		if side == rules.Second && seats[side].Engine == seats[rules.First].Engine {
			break
		}
		if err := seats[side].Engine.NewGame(ctx); err != nil {
			return referee.forfeit(ctx, record, side, err)
		}
	}
	var mates []announcement
	for {
		record.Outcome = referee.outcome()
		if record.Outcome.Result != rules.InPlay {
			record.checkMates(mates)
			return record, nil
		}
		side := referee.game.Position().Turn()
		answer, err := seats[side].move(ctx, &query, side)
		if err != nil {
			return referee.forfeit(ctx, record, side, err)
		}
		if err := referee.play(answer.Ply); err != nil {
			return referee.forfeit(ctx, record, side, &engine.Fault{Cause: engine.IllegalMove, Detail: err.Error()})
		}
		controls[side].Charge(&query.Clocks[side], answer.Elapsed)
		for _, fault := range answer.Faults {
			record.addLapse(len(record.Plies), fault)
		}
		if answer.Commands != nil && answer.Score > 0 && answer.Score.IsDecisive() {
			mates = append(mates, announcement{len(record.Plies), answer.Commands})
		}
		record.Plies = append(record.Plies, answer.Ply)
	}
}

// move asks the seat's engine for a move, and fails if it comes too late.
func (s Seat) move(ctx context.Context, query *engine.Query, side rules.Side) (engine.Answer, error) {
	query.Limit = s.Limit
	answer, err := s.Engine.Search(ctx, query)
	if err != nil {
		return answer, err
	}
	took, allowed := answer.Elapsed, s.Limit.Allowance(query.Clocks[side])
	if s.Limit.Timed() && took > allowed+s.Margin {
		detail := fmt.Sprintf("took %v with %v allowed", took.Round(time.Millisecond), allowed.Round(time.Millisecond))
		return answer, &engine.Fault{Cause: engine.TimeLoss, Detail: detail, Commands: answer.Commands}
	}
	return answer, nil
}

// forfeit ends the game against side if err is its fault.
func (r *referee) forfeit(ctx context.Context, record Record, side rules.Side, err error) (Record, error) {
	// An engine that dies because the run is being stopped has lost nothing.
	if ctx.Err() != nil {
		return Record{}, ctx.Err()
	}
	fault, ok := errors.AsType[*engine.Fault](err)
	if !ok {
		return Record{}, err
	}
	record.Forfeit = &Forfeit{Side: side, Fault: *fault}
	record.Outcome = record.Forfeit.outcome(r.game.Position())
	return record, nil
}
