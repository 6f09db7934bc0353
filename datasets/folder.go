package datasets

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
)

// minJournalShards is how long the journal may always grow. Beyond it the
// manifest is rewritten each time it doubles, which keeps the total linear.
const minJournalShards = 16

// folder is a dataset's folder, locked for writing.
type folder struct {
	dir      string
	home     *jobfolder.Folder
	manifest *Manifest // nil until there is one
	saved    int       // shards in the manifest on disk
	journal  int       // shards in the journal
	broken   error     // the journal must end at a failed commit
}

// lockFolder claims dir, which is a dataset or holds no files.
func lockFolder(dir string) (*folder, error) {
	home, err := jobfolder.Dataset.Open(dir, nil)
	if err != nil {
		return nil, err
	}
	f, err := readFolder(home)
	if err != nil {
		home.Close()
	}
	return f, err
}

// readFolder reads the manifest, if any, of a folder that is locked.
func readFolder(home *jobfolder.Folder) (f *folder, err error) {
	if home.Dir == "" {
		return nil, errors.New("a dataset needs a folder")
	}
	f = &folder{dir: home.Dir, home: home}
	if home.Resumed {
		f.manifest, err = ReadManifest(home.Dir)
	}
	return f, err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func isDataset(dir string) bool { return jobfolder.Dataset.In(dir) }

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
	if err := f.home.Save(f.manifest); err != nil {
		return err
	}
	f.saved, f.journal = len(f.manifest.Shards), 0
	return removeIfThere(f.home.Path(journalName))
}

// missingScores counts the rows without a score, from the shards' footers.
func (f *folder) missingScores() (missing int64, _ error) {
	for _, shard := range f.manifest.Shards {
		path := filepath.Join(f.dir, shard.File)
		err := readFooter(path, func(file *table.File) { missing += file.Nulls(record.Score.String()) })
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
	}
	return missing, nil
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

func (f *folder) unlock() { f.home.Close() }
