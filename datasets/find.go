package datasets

import (
	"context"
	"errors"
	"fmt"

	"github.com/sparchess/spar/internal/data/labelled"
)

// FindGame returns the rows of one game, counting from 0 through all of a
// source. So in a single dataset the number is the game's index. Of a dataset it
// reads only the shard that holds the game.
func FindGame(ctx context.Context, src *Source, number int64) ([]Row, error) {
	src.gatherGames(ctx)
	finder := &gameFinder{wanted: number, current: -1}
	var d *decoder // the latest
	err := src.batches(ctx)(func(job job) error {
		shard, isShard := job.batch.(*shardBatch)
		if isShard && len(finder.rows) > 0 {
			return errStop
		}
		if isShard && finder.skips(shard) {
			return nil
		}
		d = src.newDecoder(job.input)
		d.details, d.yield = true, finder.see
		if isShard && shard.shard.Forfeits > 0 {
			return finder.findAmongForfeits(shard, d)
		}
		if err := job.decode(d); err != nil {
			return err
		}
		return ctx.Err()
	})
	switch {
	case err != nil && !errors.Is(err, errStop):
		return nil, err
	case len(finder.rows) > 0:
		return finder.rows, src.checkGame(finder.rows, d)
	case 0 <= number && number < finder.current:
		return nil, fmt.Errorf("game %d has not been played yet", number)
	}
	return nil, fmt.Errorf("there is no game %d among the %d, which count from 0", number, finder.current+1)
}

// checkGame refuses a file's game whose scores have the wrong view. A dataset's is
// shown as it is stored, with a warning.
func (s *Source) checkGame(rows []Row, read *decoder) error {
	tally := read.inputTally
	tally.view = labelled.ViewCheck{}
	for i := range rows {
		tally.view.Add(&rows[i])
	}
	in := s.inputs[rows[0].Input]
	fault := tally.wrongView(in, &s.options)
	if fault != nil && in.manifest != nil {
		s.warn("%v", fault)
		return nil
	}
	return fault
}

// gamesMissingAfter counts the games of an unfinished dataset that lie between
// two shards.
func (b *shardBatch) gamesMissingAfter(previous *shardBatch) int64 {
	if previous == nil || previous.manifest != b.manifest {
		return b.shard.First
	}
	return b.shard.First - previous.shard.End()
}

type gameFinder struct {
	wanted, current int64
	currentKey      uint64
	lastShard       *shardBatch
	rows            []Row
}

// skips counts the games before a shard, and its own too if the wanted one is not among them.
func (f *gameFinder) skips(shard *shardBatch) bool {
	f.current += shard.gamesMissingAfter(f.lastShard)
	f.lastShard = shard
	last := f.current + shard.shard.Count
	if f.current < f.wanted && f.wanted <= last {
		return false
	}
	f.current = last
	return true
}

// findAmongForfeits goes by the games' indices, since a forfeit has no rows to count.
func (f *gameFinder) findAmongForfeits(shard *shardBatch, d *decoder) error {
	index := shard.shard.First + f.wanted - (f.current + 1)
	d.yield = func(row *Row) bool {
		if row.Game == index {
			f.rows = append(f.rows, *row)
		}
		return row.Game <= index
	}
	err := shard.decode(d)
	switch {
	case err != nil && !errors.Is(err, errStop):
		return err
	case len(f.rows) == 0:
		return fmt.Errorf("game %d was forfeited, and left out", f.wanted)
	}
	return errStop
}

func (f *gameFinder) see(row *Row) (more bool) {
	if key := row.GameKey(); f.current < 0 || key != f.currentKey {
		f.current, f.currentKey = f.current+1, key
	}
	if f.current == f.wanted {
		f.rows = append(f.rows, *row)
	}
	return len(f.rows) == 0 || f.current == f.wanted && len(f.rows) < maxGameRows
}
