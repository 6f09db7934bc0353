package datasets

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/internal/safefile"
)

// importShardRows is the size at which an import ends a shard with its game.
const importShardRows = 1 << 17

// importSettings is the manifest's record of an import.
type importSettings struct {
	Files             []string `json:"files"`
	SideToMove        bool     `json:"side_to_move"`
	ScoresSideToMove  bool     `json:"scores_side_to_move"`
	ScoresFirstPlayer bool     `json:"scores_first_player,omitempty"`
	ScoresInPawns     bool     `json:"scores_in_pawns,omitempty"`
	ScoresOnly        bool     `json:"scores_only,omitempty"`
	Results           string   `json:"results,omitempty"`
}

// Import writes the rows of a source to a dataset in dir, with its games
// numbered from 0. It is all or nothing: an import that fails leaves no dataset,
// and one that is killed leaves none that can be read, and starts over. The
// source's warnings are kept in the folder.
//
// A finished dataset is never replaced. Importing the same rows again restores
// any shard of it that is lost, and other rows are refused.
func Import(ctx context.Context, src *Source, dir string, options JobOptions) (ImportResult, error) {
	_, statErr := os.Stat(dir)
	folder, err := store.Lock(dir)
	if err != nil {
		return ImportResult{}, err
	}
	defer folder.Unlock()

	im := &importer{Folder: folder}
	if err := im.start(ctx, src); err != nil {
		return ImportResult{}, err
	}
	if err := im.run(ctx, src, options); err != nil {
		if im.earlier == nil {
			im.Abandon(errors.Is(statErr, fs.ErrNotExist))
		}
		return ImportResult{}, err
	}
	if reason := src.UnknownGames(); reason != "" {
		src.warn("%s, so tuning on it can give no intervals", reason)
	}
	// The source has told the user of them already.
	if err := jobfolder.NewWarnings(nil, src.warnings...).KeepIn(dir); err != nil {
		return ImportResult{}, err
	}
	return conclude(folder, src)
}

type importer struct {
	*store.Folder
	// earlier lists the shards of a finished import, which this one must repeat.
	earlier []store.ShardInfo
}

func (im *importer) start(ctx context.Context, src *Source) error {
	read := &src.options
	settings := importSettings{
		SideToMove: read.SideToMove, ScoresSideToMove: read.ScoresSideToMove, ScoresFirstPlayer: read.ScoresFirstPlayer,
		ScoresInPawns: read.ScoresInPawns, ScoresOnly: read.ScoresOnly, Results: read.Results,
	}
	for _, in := range src.files() {
		settings.Files = append(settings.Files, filepath.Base(in.name))
	}
	saved := im.Manifest
	gathered := gather(ctx, src, saved)
	wanted, err := newManifest(src, gathered, settings)
	switch {
	case err != nil:
		return err
	case saved != nil && !saved.Imported:
		return fmt.Errorf("%s holds games of self-play; choose another folder", im.Dir)
	case saved != nil && isRescoring(saved):
		return fmt.Errorf("%s holds rescored positions; choose another folder", im.Dir)
	case saved != nil && saved.IsComplete():
		im.earlier = saved.Shards
		return checkRepeats(im.Folder, wanted)
	}
	if err := im.RemoveShards(); err != nil {
		return err
	}
	im.Manifest = wanted
	return im.Save()
}

// numberedRows is a shard that is yet to be encoded.
type numberedRows struct {
	number int
	rows   []Row
}

// run encodes one shard while it reads the next.
func (im *importer) run(ctx context.Context, src *Source, options JobOptions) error {
	cutter := shardCutter{shardRows: importShardRows}
	err := ordered.Pipeline[numberedRows, *store.Shard]{
		Workers: 1, Ahead: 1, Merge: im.keep,
		NewWorker: func(context.Context) (func(numberedRows) (*store.Shard, error), func()) { return im.encode, nil },
		Produce: func(ctx context.Context, emit func(numberedRows) error) error {
			cutter.emit = func(number int, rows []Row) error { return emit(numberedRows{number, rows}) }
			return cutter.cut(ctx, src, options.scan(src))
		},
	}.Run(ctx)
	if err != nil {
		return err
	}
	if cutter.shards != len(im.Manifest.Shards) {
		return im.otherRows()
	}
	im.Manifest.Games = cutter.games
	return im.Save()
}

func (im *importer) encode(cut numberedRows) (*store.Shard, error) {
	var earlierHash string
	if cut.number < len(im.earlier) {
		earlierHash = im.earlier[cut.number].SHA256
	}
	shard, err := store.EncodeImported(cut.rows, earlierHash)
	if err != nil {
		return nil, err
	}
	shard.File = store.ShardName(int64(cut.number))
	return shard, nil
}

// keep commits a new shard, or restores one of a finished import if it is lost.
func (im *importer) keep(shard *store.Shard) error {
	if im.earlier == nil {
		return im.Add(shard)
	}
	if !slices.Contains(im.earlier, shard.ShardInfo) {
		return im.otherRows()
	}
	if _, err := store.ReadShard(im.Dir, shard.ShardInfo); err == nil {
		return nil
	}
	return safefile.WriteFile(filepath.Join(im.Dir, shard.File), shard.Data)
}

func (im *importer) otherRows() error {
	return fmt.Errorf("%s already holds an import of other positions; choose another folder", im.Dir)
}
