package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/safefile"
)

// The journal lists the shards committed since the manifest was last written,
// one checksummed line each. A line is on disk before its shard gets its name,
// so that no crash leaves a shard that nothing lists. Hence the last line may
// announce a shard that never arrived, and counts only if it did.

func appendToJournal(dir string, shard ShardInfo) error {
	entry, err := safefile.MarshalState(Format, shard)
	if err != nil {
		return err
	}
	var line bytes.Buffer
	_ = json.Compact(&line, entry) // it has just been made
	line.WriteByte('\n')

	file, err := os.OpenFile(filepath.Join(dir, journalName), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(line.Bytes())
	if err == nil {
		err = file.Sync()
	}
	closeErr := file.Close()
	return cmp.Or(err, closeErr)
}

// readJournal leaves out a line that is torn or damaged: its shard is then
// unlisted, and the next run plays it again.
func readJournal(dir string) ([]ShardInfo, error) {
	data, err := os.ReadFile(filepath.Join(dir, journalName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var shards []ShardInfo
	for line := range bytes.Lines(data) {
		var shard ShardInfo
		if safefile.UnmarshalState(journalName, line, Format, &shard) == nil {
			shards = append(shards, shard)
		}
	}
	if last := len(shards) - 1; last >= 0 {
		if _, err := ReadShard(dir, shards[last]); err != nil {
			shards = shards[:last]
		}
	}
	return shards, nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
