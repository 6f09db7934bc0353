package shards

import (
	"fmt"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// A forfeitFilter holds back forfeited games until one is played out, so that a
// broken engine's are never saved as done.
type forfeitFilter struct {
	name   string
	end    int64 // of the games to be played
	sound  bool  // the dataset has a game that was played out
	warn   func(string)
	held   []*game.Record
	accept func(*game.Record) error
}

func (f *forfeitFilter) take(record *game.Record) error {
	f.held = append(f.held, record)
	last := record.Index+1 == f.end
	switch {
	case record.Forfeit == nil:
		f.sound = true
	case len(f.held) == engine.MaxFailuresInARow, last && !f.sound:
		return fmt.Errorf("engine %s keeps failing, in every game from %d to %d, the last time by %s: %s",
			f.name, f.held[0].Index, record.Index, record.Forfeit.Cause, record.Forfeit.Detail)
	case !last:
		return nil
	}
	for _, record := range f.held {
		if forfeit := record.Forfeit; forfeit != nil {
			f.warn(fmt.Sprintf("game %d is left out, as %s forfeits it (%s): %s",
				record.Index, f.name, forfeit.Cause, forfeit.Detail))
		}
		if err := f.accept(record); err != nil {
			return err
		}
	}
	f.held = f.held[:0]
	return nil
}
