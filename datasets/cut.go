package datasets

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
)

// This file has what importing and rescoring share.

// maxGameRows cuts up what a file claims to be one endless game.
const maxGameRows = 1 << 16

// A shardCutter numbers the games of a source afresh from 0, and cuts them into shards.
type shardCutter struct {
	// shardRows is the size at which a shard ends with its game.
	shardRows int
	// emit may keep the rows.
	emit func(number int, rows []Row) error

	games    int64
	shards   int
	rows     []Row // of the open shard, with their new numbers
	last     Row   // as it was read
	gameRows int
}

// cut emits every shard of a source.
func (c *shardCutter) cut(ctx context.Context, src *Source, options ScanOptions) error {
	if _, err := Scan(ctx, src, options, collectRows, c.add); err != nil {
		return err
	}
	if len(c.rows) == 0 {
		return errNoRows
	}
	return c.endShard()
}

var errNoRows = errors.New("there is no valid position to store")

func collectRows(rows iter.Seq[*Row]) (all []Row, _ error) {
	for row := range rows {
		all = append(all, *row)
	}
	return all, nil
}

func (c *shardCutter) add(rows []Row) error {
	for _, row := range rows {
		if c.games == 0 || c.gameRows == maxGameRows || labelled.StartsGame(&row, &c.last) {
			if err := c.startGame(); err != nil {
				return err
			}
		}
		c.last = row
		row.Game = c.games - 1
		c.rows = append(c.rows, row)
		c.gameRows++
	}
	return nil
}

func (c *shardCutter) startGame() error {
	c.games++
	c.gameRows = 0
	if len(c.rows) < max(c.shardRows, 1) {
		return nil
	}
	return c.endShard()
}

func (c *shardCutter) endShard() error {
	number, rows := c.shards, c.rows
	c.shards, c.rows = number+1, make([]Row, 0, len(rows)+len(rows)/16)
	return c.emit(number, rows)
}

// gather has the source bring each game's rows together, unless the folder has
// shards that were cut without, and reports whether that takes sorting.
func gather(ctx context.Context, src *Source, saved *store.Manifest) bool {
	if saved != nil && !saved.Gathered && len(saved.Shards) > 0 && (saved.IsComplete() || isRescoring(saved)) {
		return false
	}
	return src.gatherGames(ctx)
}

// newManifest describes a dataset that is made from a source.
func newManifest(src *Source, gathered bool, settings any) (*store.Manifest, error) {
	encoded, err := json.Marshal(settings)
	return &store.Manifest{
		Variant: src.variant.String(), Definition: src.variant.Definition(),
		Imported: true, Gathered: gathered, Settings: encoded,
	}, err
}

// checkRepeats refuses a job whose settings are not those of the folder's.
func checkRepeats(folder *store.Folder, wanted *store.Manifest) error {
	return folder.Compare(wanted, "games", "shards", "gathered", "settings.files")
}

// ImportResult is what [Import] or [Rescore] wrote.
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
	// Warnings are those that reading the source has given.
	Warnings []string `json:"-"`
}

// conclude describes a finished dataset.
func conclude(folder *store.Folder, src *Source) (ImportResult, error) {
	totals := folder.Manifest.Totals()
	missing, err := folder.MissingScores()
	return ImportResult{
		Variant: folder.Manifest.Variant, Games: totals.Games, Positions: totals.Positions, MissingScores: missing,
		Skipped: src.last.skipped, Forfeits: src.last.forfeits(), GamesUnknown: src.UnknownGames() != "",
		Warnings: slices.Clone(src.warnings),
	}, err
}
