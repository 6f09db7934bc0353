package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

// The files of a dataset that are not shards. The underscore hides them from
// tools that read the folder as one table.
const (
	manifestName = "_manifest.json"
	journalName  = "_journal.jsonl"
	weightsName  = "_weights" // with the ending of its kind
)

var shardNamePattern = regexp.MustCompile(`^part-\d{6,}\.parquet$`)

// ShardName is the name of a shard's file, counting from 0.
func ShardName(number int64) string { return fmt.Sprintf("part-%06d.parquet", number) }

// Manifest says how a dataset was made and what it holds.
type Manifest struct {
	Variant string `json:"variant"`
	rules.Definition
	// Imported is set if the rows came from other files, and not from self-play.
	Imported bool `json:"imported,omitempty"`
	// Gathered is set if those files' rows were sorted, to bring each game's together.
	Gathered bool `json:"gathered,omitempty"`
	// Seed, Weights and Settings decide the games of self-play. For an import,
	// Settings names its files. Weights is empty if an outside engine played.
	Seed     uint64          `json:"seed"`
	Weights  string          `json:"weights"`
	Settings json.RawMessage `json:"settings"`
	// Games is the number of games that the finished dataset has, forfeits included.
	Games int64 `json:"games"`
	// ShardGames is the number of games in each shard of self-play but the last.
	ShardGames int64 `json:"shard_games,omitempty"`
	// Shards lists the committed shards in order.
	Shards []ShardInfo `json:"shards"`
}

// WeightsIn returns the path of the weights that played the dataset in dir, or "" if it keeps none.
func WeightsIn(dir string) string {
	for _, extension := range []string{eval.NetworkExtension, eval.LinearExtension} {
		path := filepath.Join(dir, weightsName+extension)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// Totals sums up shards.
type Totals struct {
	Games, Positions, Nodes int64
	// Forfeits counts the games that were left out, which Games does not.
	Forfeits int64
}

// Totals sums up the committed shards.
func (m *Manifest) Totals() Totals {
	var totals Totals
	for _, shard := range m.Shards {
		totals.Games += shard.Count - shard.Forfeits
		totals.Forfeits += shard.Forfeits
		totals.Positions += shard.Positions
		totals.Nodes += shard.Nodes
	}
	return totals
}

// IsComplete reports whether the dataset has all its games.
func (m *Manifest) IsComplete() bool {
	totals := m.Totals()
	return m.Games > 0 && totals.Games+totals.Forfeits == m.Games
}

// ReadManifest reads the manifest of the dataset in dir, which may be in the
// middle of a run. If there is none the error is an [fs.ErrNotExist].
func ReadManifest(dir string) (*Manifest, error) {
	// The journal is read first: a writer that empties it in between has by
	// then put its entries in the manifest.
	journal, journalErr := readJournal(dir)

	m := new(Manifest)
	path := filepath.Join(dir, manifestName)
	switch err := safefile.LoadState(path, Format, m); {
	case errors.Is(err, safefile.ErrDamaged):
		shards := filepath.Join(dir, "*.parquet")
		return nil, fmt.Errorf("%w; the shards can still be read or imported as %s", err, shards)
	case err != nil:
		return nil, err
	case journalErr != nil:
		return nil, journalErr
	}
	for _, shard := range journal {
		m.put(shard)
	}
	for _, shard := range m.Shards {
		if !shardNamePattern.MatchString(shard.File) {
			return nil, fmt.Errorf("%s lists %q, which is not the name of a shard", path, shard.File)
		}
	}
	return m, nil
}

// find gives the place in Shards of the shard that starts at a game.
func (m *Manifest) find(first int64) (place int, found bool) {
	byFirst := func(s ShardInfo, first int64) int { return cmp.Compare(s.First, first) }
	return slices.BinarySearchFunc(m.Shards, first, byFirst)
}

// put lists a shard, in place of a shorter one that it extends.
func (m *Manifest) put(shard ShardInfo) {
	switch place, found := m.find(shard.First); {
	case !found:
		m.Shards = slices.Insert(m.Shards, place, shard)
	case shard.Count >= m.Shards[place].Count:
		m.Shards[place] = shard
	}
}

// ReadShard reads a shard and checks it against its hash.
func ReadShard(dir string, shard ShardInfo) ([]byte, error) {
	path := filepath.Join(dir, shard.File)
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &lostShardError{path, shard.Range, "missing"}
	case err != nil:
		return nil, err
	case hashOf(data) != shard.SHA256:
		return nil, &lostShardError{path, shard.Range, "damaged (its SHA-256 is not the manifest's)"}
	}
	return data, nil
}

// lostShardError is a shard that has to be made again.
type lostShardError struct {
	path  string
	games Range
	state string
}

func (e *lostShardError) Error() string {
	return e.describe() + "; rerun the command that made the dataset to restore it"
}

func (e *lostShardError) describe() string {
	return fmt.Sprintf("%s, with games %d to %d, is %s", e.path, e.games.First, e.games.End()-1, e.state)
}
