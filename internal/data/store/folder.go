package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
)

// minJournalShards is how long the journal may always grow. Beyond it the
// manifest is rewritten each time it doubles, which keeps the total linear.
const minJournalShards = 16

// Folder is a dataset's folder, locked for writing.
type Folder struct {
	Dir string
	// Manifest is nil until there is one.
	Manifest *Manifest

	home    *jobfolder.Folder
	saved   int   // shards in the manifest on disk
	journal int   // shards in the journal
	broken  error // the journal must end at a failed commit
}

// Lock claims dir, which is a dataset or holds no files.
func Lock(dir string) (*Folder, error) {
	home, err := jobfolder.Dataset.Open(dir, nil)
	if err != nil {
		return nil, err
	}
	f, err := ReadFolder(home)
	if err != nil {
		home.Close()
	}
	return f, err
}

// ReadFolder reads the manifest, if any, of a folder that the caller holds.
func ReadFolder(home *jobfolder.Folder) (f *Folder, err error) {
	if home.Dir == "" {
		return nil, errors.New("a dataset needs a folder")
	}
	f = &Folder{Dir: home.Dir, home: home}
	if home.Resumed {
		f.Manifest, err = ReadManifest(home.Dir)
	}
	return f, err
}

// Compare names a setting in which wanted differs from the folder's manifest. Keys in free may differ.
func (f *Folder) Compare(wanted *Manifest, free ...string) error {
	return f.home.Compare(f.Manifest, wanted, free...)
}

// Add commits a shard under the name that it bears.
func (f *Folder) Add(shard *Shard) error {
	if f.broken == nil {
		f.broken = appendToJournal(f.Dir, shard.ShardInfo)
	}
	if f.broken == nil {
		f.broken = safefile.WriteFile(filepath.Join(f.Dir, shard.File), shard.Data)
	}
	if f.broken != nil {
		return f.broken
	}
	f.Manifest.put(shard.ShardInfo)
	f.journal++
	if f.journal > max(f.saved, minJournalShards) {
		return f.Save()
	}
	return nil
}

// Save writes the manifest, which makes the journal needless.
func (f *Folder) Save() error {
	if f.Manifest.Shards == nil {
		f.Manifest.Shards = []ShardInfo{} // a list in JSON, not null
	}
	if err := f.home.Save(f.Manifest); err != nil {
		return err
	}
	f.saved, f.journal = len(f.Manifest.Shards), 0
	return removeIfThere(f.home.Path(journalName))
}

// MissingScores counts the rows without a score, from the shards' footers.
func (f *Folder) MissingScores() (missing int64, _ error) {
	for _, shard := range f.Manifest.Shards {
		path := filepath.Join(f.Dir, shard.File)
		err := readFooter(path, func(file *table.File) { missing += file.Nulls("score") })
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
	}
	return missing, nil
}

// ShardFiles lists the files in dir that are named like shards.
func ShardFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if shardNamePattern.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// RemoveShards deletes every shard, and the journal.
func (f *Folder) RemoveShards() error {
	names, err := ShardFiles(f.Dir)
	if err != nil {
		return err
	}
	for _, name := range append(names, journalName) {
		if err := removeIfThere(filepath.Join(f.Dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// Abandon takes back the dataset, and if asked its folder. The manifest goes last, so
// that whatever cannot be removed stays marked as unfinished.
func (f *Folder) Abandon(folderToo bool) {
	err := f.RemoveShards()
	if err == nil {
		err = removeIfThere(filepath.Join(f.Dir, manifestName))
	}
	if err == nil && folderToo {
		_ = os.Remove(filepath.Join(f.Dir, safefile.LockName))
		_ = os.Remove(f.Dir)
	}
}

// Unlock releases the folder, and saves nothing.
func (f *Folder) Unlock() { f.home.Close() }
