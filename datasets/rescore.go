package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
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
func isRescoring(m *store.Manifest) bool {
	var settings rescoreSettings
	return m.Imported && json.Unmarshal(m.Settings, &settings) == nil && settings.Scorer != nil
}

// Rescore writes the rows of a source, with new scores, to a folder that the caller holds, with
// games numbered from 0. However it is stopped, the finished shards stay, and the
// same call goes on from them. Other rows, or another scorer, are refused.
// It serves selfplay.Rescore, which is the call for other programs.
func Rescore(
	ctx context.Context, src *Source, home *jobfolder.Folder, scorer Scorer, options JobOptions,
) (ImportResult, error) {
	folder, err := store.ReadFolder(home)
	if err != nil {
		return ImportResult{}, err
	}
	r := &rescoring{Folder: folder, scorer: scorer, progress: options.scan(src).Progress}
	if err := r.start(ctx, src); err != nil {
		return ImportResult{}, err
	}
	if err := r.run(ctx, src); err != nil {
		return ImportResult{}, err
	}
	return conclude(folder, src)
}

// rescoring scores the shards that its folder lacks.
type rescoring struct {
	*store.Folder
	scorer   Scorer
	progress func(rows int64)
	done     int64
}

func (r *rescoring) start(ctx context.Context, src *Source) error {
	settings := rescoreSettings{Scorer: r.scorer.Settings}
	for _, in := range src.inputs {
		settings.Files = append(settings.Files, filepath.Base(in.name))
	}
	saved := r.Manifest
	gathered := gather(ctx, src, saved)
	wanted, err := newManifest(src, gathered, settings)
	switch {
	case err != nil:
		return err
	case saved != nil && !isRescoring(saved):
		return fmt.Errorf("%s holds another dataset, and rescoring makes a new one; choose another folder", r.Dir)
	case saved == nil || len(saved.Shards) == 0:
		r.Manifest = wanted
	default:
		if err := checkRepeats(r.Folder, wanted); err != nil {
			return err
		}
		r.Manifest.Settings = wanted.Settings
	}
	if err := r.Save(); err != nil || r.scorer.Opened == nil {
		return err
	}
	return r.scorer.Opened()
}

func (r *rescoring) run(ctx context.Context, src *Source) error {
	cutter := shardCutter{shardRows: r.scorer.ShardRows}
	cutter.emit = func(number int, rows []Row) error {
		if err := r.ensureShard(ctx, number, rows); err != nil {
			return err
		}
		r.done += int64(len(rows))
		r.progress(r.done)
		return ctx.Err()
	}
	// One reader outruns any number of searches.
	if err := cutter.cut(ctx, src, ScanOptions{Workers: 1, Details: true, AnyScores: true}); err != nil {
		return err
	}
	if cutter.shards != len(r.Manifest.Shards) {
		return r.otherRows()
	}
	r.Manifest.Games = cutter.games
	return r.Save()
}

// ensureShard scores and commits a shard, unless the folder has it whole.
func (r *rescoring) ensureShard(ctx context.Context, number int, rows []Row) error {
	source, listed := hashOfRows(rows), r.Manifest.Shards
	switch {
	case number < len(listed) && listed[number].Source == source:
		if _, lost := store.ReadShard(r.Dir, listed[number]); lost == nil {
			return nil
		}
	case number < len(listed) || r.Manifest.IsComplete():
		return r.otherRows()
	}
	shard, err := r.score(ctx, rows)
	if err != nil {
		return err
	}
	shard.File, shard.Source = store.ShardName(int64(number)), source
	return r.Add(shard)
}

func (r *rescoring) score(ctx context.Context, rows []Row) (*store.Shard, error) {
	// A row that its source calls noisy, for a reason that it does not show, stays so.
	mayBeQuiet := make([]bool, len(rows))
	for i := range rows {
		mayBeQuiet[i] = rows[i].Quiet || !labelled.LooksQuiet(&rows[i])
		rows[i].Score, rows[i].HasScore = 0, false
	}
	if err := r.scorer.Score(ctx, rows, func(done int) { r.progress(r.done + int64(done)) }); err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].Quiet = mayBeQuiet[i] && labelled.LooksQuiet(&rows[i])
	}
	return store.EncodeRescored(rows)
}

func hashOfRows(rows []Row) string {
	hash := sha256.New()
	for i := range rows {
		row := store.RecordOf(&rows[i])
		fmt.Fprintln(hash, row.Game, row.Ply, row.FEN, row.Move, row.Result, row.Termination, row.Quiet)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (r *rescoring) otherRows() error {
	return fmt.Errorf("%s was started with other positions; repeat its input, or choose another folder", r.Dir)
}
