package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// FindGame returns the rows of one game, counting from 0 through all of a
// source. So in a single dataset the number is the game's index. Of a dataset it
// reads only the shard that holds the game.
func FindGame(ctx context.Context, src *Source, number int64) ([]Row, error) {
	src.gatherGames(ctx)
	finder := &gameFinder{wanted: number, current: -1}
	var lastShard *shardBatch
	var d *decoder // the latest
	err := src.batches(ctx)(func(job job) error {
		if shard, ok := job.batch.(*shardBatch); ok {
			if len(finder.rows) > 0 {
				return errStop
			}
			finder.current += shard.gamesMissingAfter(lastShard)
			lastShard = shard
			if end := finder.current + shard.shard.Count; end < number || finder.current >= number {
				finder.current = end
				return nil
			}
		}
		d = src.newDecoder(job.input)
		if shard, ok := job.batch.(*shardBatch); ok && shard.shard.Forfeits > 0 {
			index := shard.shard.First + number - (finder.current + 1)
			d.details, d.yield = true, func(row *Row) bool {
				if row.Game == index {
					finder.rows = append(finder.rows, *row)
				}
				return row.Game <= index
			}
			if err := job.decode(d); len(finder.rows) > 0 || err != nil && !errors.Is(err, errStop) {
				return cmp.Or(err, errStop)
			}
			return fmt.Errorf("game %d was forfeited, and left out", number)
		}
		d.details, d.yield = true, finder.see
		return cmp.Or(job.decode(d), ctx.Err())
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
	tally.view = ViewCheck{}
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
	return b.shard.First - previous.shard.end()
}

type gameFinder struct {
	wanted, current int64
	currentKey      uint64
	rows            []Row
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
