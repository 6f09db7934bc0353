package datasets

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
)

const (
	// importShardRows is the size at which an import ends a shard with its game.
	importShardRows = 1 << 17
	// maxGameRows cuts up what a file claims to be one endless game.
	maxGameRows = 1 << 16
)

// ImportResult is what [Import] wrote.
type ImportResult struct {
	Variant   string `json:"variant"`
	Games     int64  `json:"games"`
	Positions int64  `json:"positions"`
	// Skipped counts the invalid lines, rows or games that were left out.
	Skipped int64 `json:"skipped"`
	// Forfeits counts the games left out for ending on time or by a fault.
	Forfeits int64 `json:"forfeits"`
	// MissingScores counts the positions of the whole dataset that have no score.
	MissingScores int64 `json:"missing_scores"`
	// GamesUnknown says that the input does not show which positions share a game,
	// so that Games counts only the stretches that it does show.
	GamesUnknown bool `json:"games_unknown"`
}

// result describes a finished import or rescoring.
func (f *folder) result(src *Source) (ImportResult, error) {
	totals := f.manifest.Totals()
	missing, err := f.missingScores()
	return ImportResult{
		Variant: f.manifest.Variant, Games: totals.Games, Positions: totals.Positions, MissingScores: missing,
		Skipped: src.last.skipped, Forfeits: src.last.forfeits(), GamesUnknown: src.UnknownGames() != "",
	}, err
}

// gather has the source bring each game's rows together, unless the folder has
// shards that were cut without, and reports whether that takes sorting.
func (f *folder) gather(ctx context.Context, src *Source) bool {
	if m := f.manifest; m != nil && !m.Gathered && len(m.Shards) > 0 && (m.isComplete() || m.isRescoring()) {
		return false
	}
	return src.gatherGames(ctx)
}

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
	f, err := lockFolder(dir)
	if err != nil {
		return ImportResult{}, err
	}
	defer f.unlock()

	im := &importer{folder: f, again: f.manifest != nil && f.manifest.isComplete()}
	if err := im.start(src, f.gather(ctx, src)); err != nil {
		return ImportResult{}, err
	}
	_, err = Scan(ctx, src, options.scan(src), groupRows, im.add)
	if err == nil {
		err = im.finish()
	}
	if err != nil {
		if !im.again {
			im.abandon(errors.Is(statErr, fs.ErrNotExist))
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
	return f.result(src)
}

// groupedRows is a batch, ready to store but for the numbers of its games.
type groupedRows struct {
	rows        []storedRow
	startsGame  []bool
	first, last Row
}

func groupRows(rows iter.Seq[*Row]) (*groupedRows, error) {
	g := new(groupedRows)
	for row := range rows {
		if len(g.rows) == 0 {
			g.first = *row
		}
		g.startsGame = append(g.startsGame, len(g.rows) == 0 || startsGame(row, &g.last))
		g.rows, g.last = append(g.rows, store(row)), *row
	}
	return g, nil
}

// startsGame also parts rows that bear one game's number but cannot be one game.
func startsGame(row, previous *Row) bool {
	return !row.inGameOf(previous) || row.claimsToFollow(previous) && !row.follows(previous)
}

// importer cuts a stream of rows into shards.
type importer struct {
	*folder
	again bool // the folder holds a finished import, which this one must repeat

	encoder  *shardEncoder
	last     *Row
	games    int64
	gameRows int
	shards   int
}

func (im *importer) start(src *Source, gathered bool) error {
	read := &src.options
	settings := importSettings{
		SideToMove: read.SideToMove, ScoresSideToMove: read.ScoresSideToMove, ScoresFirstPlayer: read.ScoresFirstPlayer,
		ScoresInPawns: read.ScoresInPawns, ScoresOnly: read.ScoresOnly, Results: read.Results,
	}
	for _, in := range src.files() {
		settings.Files = append(settings.Files, filepath.Base(in.name))
	}
	encoded, _ := json.Marshal(settings) // strings and booleans cannot fail
	wanted := &Manifest{Variant: src.variant.String(), Definition: src.variant.Definition(), Imported: true, Gathered: gathered, Settings: encoded}

	switch saved := im.manifest; {
	case saved != nil && !saved.Imported:
		return fmt.Errorf("%s holds games of self-play; choose another folder", im.dir)
	case saved != nil && saved.isRescoring():
		return fmt.Errorf("%s holds rescored positions; choose another folder", im.dir)
	case im.again:
		return im.home.Compare(saved, wanted, "games", "shards", "gathered", "settings.files")
	}
	if err := im.removeShards(); err != nil {
		return err
	}
	im.manifest = wanted
	return im.save()
}

func (im *importer) add(g *groupedRows) error {
	if len(g.rows) == 0 {
		return nil
	}
	g.startsGame[0] = im.last == nil || startsGame(&g.first, im.last)
	im.last = &g.last
	for i, row := range g.rows {
		if g.startsGame[i] || im.gameRows == maxGameRows {
			if err := im.startGame(); err != nil {
				return err
			}
		}
		row.Game = im.games - 1
		im.encoder.add(row)
		im.gameRows++
	}
	return nil
}

func (im *importer) startGame() error {
	if im.encoder != nil && im.encoder.info.Positions >= importShardRows {
		if err := im.endShard(); err != nil {
			return err
		}
	}
	if im.encoder == nil {
		im.encoder = newShardEncoder(im.games, quickCodec)
	}
	im.games, im.gameRows = im.games+1, 0
	return nil
}

func (im *importer) endShard() error {
	shard, err := im.encoder.finish()
	if err != nil {
		return err
	}
	number := im.shards
	if im.again && number < len(im.manifest.Shards) && im.manifest.Shards[number].SHA256 != shard.SHA256 {
		shard = im.encoder.shardOf(im.encoder.file.Bytes()) // with its page index, as the first release wrote it
	}
	shard.File = shardName(int64(number))
	im.encoder, im.shards = nil, number+1
	if !im.again {
		return im.commit(shard)
	}
	if number >= len(im.manifest.Shards) || im.manifest.Shards[number] != shard.ShardInfo {
		return im.otherRows()
	}
	if _, err := readShard(im.dir, shard.ShardInfo); err == nil {
		return nil
	}
	return safefile.WriteFile(filepath.Join(im.dir, shard.File), shard.Data)
}

func (im *importer) finish() error {
	if im.encoder == nil {
		return errors.New("there is no valid position to import")
	}
	if err := im.endShard(); err != nil {
		return err
	}
	if im.shards != len(im.manifest.Shards) {
		return im.otherRows()
	}
	im.manifest.Games = im.games
	return im.save()
}

func (im *importer) otherRows() error {
	return fmt.Errorf("%s already holds an import of other positions; choose another folder", im.dir)
}

func (im *importer) removeShards() error {
	names, err := shardFiles(im.dir)
	for _, name := range append(names, journalName) {
		err = cmp.Or(err, removeIfThere(filepath.Join(im.dir, name)))
	}
	return err
}

// abandon takes back a failed import. The manifest goes last, so that whatever
// cannot be removed stays marked as unfinished.
func (im *importer) abandon(madeFolder bool) {
	if im.removeShards() != nil || removeIfThere(filepath.Join(im.dir, manifestName)) != nil || !madeFolder {
		return
	}
	_ = os.Remove(filepath.Join(im.dir, safefile.LockName))
	_ = os.Remove(im.dir)
}
