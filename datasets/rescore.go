package datasets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path/filepath"

	"github.com/sparchess/spar/internal/jobfolder"
)

// Scorer gives rows new scores.
type Scorer struct {
	// Settings is all that decides the scores. It is stored and compared as JSON.
	Settings any
	// ShardRows is the size at which a shard ends with its game, and so the most
	// work that a stop can cost.
	ShardRows int
	// Opened, if set, is called once the folder is held and the settings are accepted.
	Opened func() error
	// Score sets Score and HasScore in each of a shard's rows. From one goroutine
	// at a time, it may tell progress how many it has done.
	Score func(ctx context.Context, rows []Row, progress func(done int)) error
}

// rescoreSettings is the manifest's record of a rescoring.
type rescoreSettings struct {
	Files  []string `json:"files"`
	Scorer any      `json:"rescored"`
}

// isRescoring reports whether an imported dataset got its scores from a Scorer.
func (m *Manifest) isRescoring() bool {
	var settings rescoreSettings
	return m.Imported && json.Unmarshal(m.Settings, &settings) == nil && settings.Scorer != nil
}

// Rescore writes the rows of a source, with new scores, to a folder that the caller holds, with
// games numbered from 0. However it is stopped, the finished shards stay, and the
// same call goes on from them. Other rows, or another scorer, are refused.
func Rescore(
	ctx context.Context, src *Source, home *jobfolder.Folder, scorer Scorer, options JobOptions,
) (ImportResult, error) {
	f, err := readFolder(home)
	if err != nil {
		return ImportResult{}, err
	}
	r := &rescoring{folder: f, scorer: scorer, progress: options.scan(src).Progress}
	if err := r.start(src, f.gather(ctx, src)); err != nil {
		return ImportResult{}, err
	}
	// One reader outruns any number of searches.
	_, err = Scan(ctx, src, ScanOptions{Workers: 1, Details: true, AnyScores: true}, collectRows, func(rows []Row) error { return r.add(ctx, rows) })
	if err == nil {
		err = r.finish(ctx)
	}
	if err != nil {
		return ImportResult{}, err
	}
	return f.result(src)
}

func collectRows(rows iter.Seq[*Row]) (all []Row, _ error) {
	for row := range rows {
		all = append(all, *row)
	}
	return all, nil
}

// rescoring cuts a stream of rows into shards, and scores those that the folder lacks.
type rescoring struct {
	*folder
	scorer   Scorer
	progress func(rows int64)

	rows        []Row // of the open shard, numbered as they are stored
	last        Row   // as it was read
	games, done int64
	gameRows    int
	shards      int
}

func (r *rescoring) start(src *Source, gathered bool) error {
	settings := rescoreSettings{Scorer: r.scorer.Settings}
	for _, in := range src.inputs {
		settings.Files = append(settings.Files, filepath.Base(in.name))
	}
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	wanted := &Manifest{Variant: src.variant.String(), Definition: src.variant.Definition(), Imported: true, Gathered: gathered, Settings: encoded}
	switch saved := r.manifest; {
	case saved != nil && !saved.isRescoring():
		return fmt.Errorf("%s holds another dataset, and rescoring makes a new one; choose another folder", r.dir)
	case saved == nil || len(saved.Shards) == 0:
		r.manifest = wanted
	default:
		if err := r.home.Compare(saved, wanted, "games", "shards", "gathered", "settings.files"); err != nil {
			return err
		}
		r.manifest.Settings = encoded
	}
	if err := r.save(); err != nil || r.scorer.Opened == nil {
		return err
	}
	return r.scorer.Opened()
}

func (r *rescoring) add(ctx context.Context, rows []Row) error {
	for _, row := range rows {
		if r.games == 0 || startsGame(&row, &r.last) || r.gameRows == maxGameRows {
			if len(r.rows) >= max(r.scorer.ShardRows, 1) {
				if err := r.endShard(ctx); err != nil {
					return err
				}
			}
			r.games, r.gameRows = r.games+1, 0
		}
		r.last, row.Game = row, r.games-1
		r.rows, r.gameRows = append(r.rows, row), r.gameRows+1
	}
	return nil
}

func (r *rescoring) endShard(ctx context.Context) error {
	rows, number, source := r.rows, r.shards, hashOfRows(r.rows)
	r.rows, r.shards = r.rows[:0], number+1
	kept := false
	if listed := r.manifest.Shards; number < len(listed) && listed[number].Source == source {
		_, lost := readShard(r.dir, listed[number])
		kept = lost == nil
	} else if number < len(listed) || r.manifest.isComplete() {
		return r.otherRows()
	}
	if !kept {
		shard, err := r.score(ctx, rows)
		if err != nil {
			return err
		}
		shard.File, shard.Source = shardName(int64(number)), source
		if err := r.commit(shard); err != nil {
			return err
		}
	}
	r.done += int64(len(rows))
	r.progress(r.done)
	return ctx.Err()
}

func (r *rescoring) score(ctx context.Context, rows []Row) (*Shard, error) {
	// A row that its source calls noisy, for a reason that it does not show, stays so.
	mayBeQuiet := make([]bool, len(rows))
	for i := range rows {
		mayBeQuiet[i] = rows[i].Quiet || !rows[i].looksQuiet()
		rows[i].Score, rows[i].HasScore = 0, false
	}
	if err := r.scorer.Score(ctx, rows, func(done int) { r.progress(r.done + int64(done)) }); err != nil {
		return nil, err
	}
	encoder := newShardEncoder(rows[0].Game, tightCodec)
	for i := range rows {
		rows[i].Quiet = mayBeQuiet[i] && rows[i].looksQuiet()
		encoder.add(store(&rows[i]))
	}
	return encoder.finish()
}

func hashOfRows(rows []Row) string {
	hash := sha256.New()
	for i := range rows {
		row := store(&rows[i])
		fmt.Fprintln(hash, row.Game, row.Ply, row.FEN, row.Move, row.Result, row.Termination, row.Quiet)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (r *rescoring) finish(ctx context.Context) error {
	if len(r.rows) == 0 {
		return errors.New("there is no valid position to rescore")
	}
	if err := r.endShard(ctx); err != nil || r.shards != len(r.manifest.Shards) {
		return cmp.Or(err, r.otherRows())
	}
	r.manifest.Games = r.games
	return r.save()
}

func (r *rescoring) otherRows() error {
	return fmt.Errorf("%s was started with other positions; repeat its input, or choose another folder", r.dir)
}
