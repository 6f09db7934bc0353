package job

import (
	"context"
	"errors"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// A scoreWatch ends a run once it is plain that an outside engine's scores are read from the wrong side.
type scoreWatch struct {
	plan *Plan
	// local is set if the engines run on this machine.
	local    bool
	suspects []suspect // by engine
}

type suspect struct {
	check labelled.ViewCheck
	// alarms counts the times that its scores have run against its opponents'.
	alarms  int
	cleared bool
}

func newScoreWatch(plan *Plan, local bool) *scoreWatch {
	return &scoreWatch{plan, local, make([]suspect, len(plan.Engines))}
}

func (w *scoreWatch) see(ctx context.Context, record *game.Record) error {
	// The first player's scores are the same in either view, so only the second is in doubt.
	_, seats := w.plan.Schedule(record.Index)
	spec, s := w.plan.Engines[seats[rules.Second]], &w.suspects[seats[rules.Second]]
	if !spec.Outside() || s.cleared {
		return nil
	}
	addScores(&s.check, record)
	err := spec.ViewError(&s.check)
	if len(w.plan.Engines) == 1 {
		return err
	}
	// A match stores no labels, so it goes on despite a fault that no option cures.
	if !errors.Is(err, labelled.ErrWrongView) {
		return nil
	}
	// Two sound engines may disagree for a whole game. So the engine is tried alone
	// or, if it is on other machines, must raise the alarm again and again.
	if w.local {
		s.cleared = true
		if err := spec.TryScores(ctx, w.plan.Variant); errors.Is(err, labelled.ErrWrongView) {
			return err
		}
		return ctx.Err()
	}
	const enoughAlarms = 3
	s.check = labelled.ViewCheck{}
	s.alarms++
	if s.alarms < enoughAlarms {
		return nil
	}
	return err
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
