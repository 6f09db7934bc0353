package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/internal/safefile"
)

// minJournalShards is how long the journal may always grow. Beyond it the
// manifest is rewritten each time it doubles, which keeps the total linear.
const minJournalShards = 16

// folder is a dataset's folder, locked for writing.
type folder struct {
	dir      string
	unlock   func()
	manifest *Manifest // nil until there is one
	saved    int       // shards in the manifest on disk
	journal  int       // shards in the journal
	broken   error     // the journal must end at a failed commit
}

// lockFolder claims dir, which is a dataset or holds no files.
func lockFolder(dir string) (*folder, error) {
	if err := checkVacant(dir); err != nil {
		return nil, err
	}
	unlock, err := safefile.Lock(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := ReadManifest(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		unlock()
		return nil, err
	}
	return &folder{dir: dir, unlock: unlock, manifest: manifest}, nil
}

func checkVacant(dir string) error {
	entries, _ := os.ReadDir(dir) // locking reports a folder that cannot be used
	for _, entry := range entries {
		if !isHidden(entry.Name()) && !entry.IsDir() && !isDataset(dir) {
			return fmt.Errorf("%s holds %s but no %s, so it is not a dataset; choose a new or empty folder",
				dir, entry.Name(), manifestName)
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func isDataset(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestName))
	return err == nil
}

// commit adds a shard under the name that it bears.
func (f *folder) commit(shard *Shard) error {
	if f.broken == nil {
		f.broken = appendToJournal(f.dir, shard.ShardInfo)
	}
	if f.broken == nil {
		f.broken = safefile.WriteFile(filepath.Join(f.dir, shard.File), shard.Data)
	}
	if f.broken != nil {
		return f.broken
	}
	f.manifest.put(shard.ShardInfo)
	if f.journal++; f.journal > max(f.saved, minJournalShards) {
		return f.save()
	}
	return nil
}

// save writes the manifest, which makes the journal needless.
func (f *folder) save() error {
	if f.manifest.Shards == nil {
		f.manifest.Shards = []ShardInfo{} // a list in JSON, not null
	}
	if err := safefile.SaveState(filepath.Join(f.dir, manifestName), Format, f.manifest); err != nil {
		return err
	}
	f.saved, f.journal = len(f.manifest.Shards), 0
	return removeJournal(f.dir)
}

// shardFiles lists the files in dir that are named like shards.
func shardFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if shardNamePattern.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
