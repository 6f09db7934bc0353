package job

import (
	"errors"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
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
			err := p.Engines[second].ViewError(&checks[second])
			// A match stores no labels, so it goes on despite a fault that no option cures.
			if err != nil && (len(p.Engines) == 1 || errors.Is(err, labelled.ErrWrongView)) {
				return err
			}
		}
		return deliver(record)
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
