package jobfolder

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/safefile"
)

// Kind is a kind of job, as its folder shows it.
type Kind struct {
	name string
	// State is the file that marks the folder, and from which the job resumes.
	State  string
	format int      // of State
	files  []string // patterns of what else the job writes
	shares bool     // the job may begin beside other people's files
}

// The kinds of job.
var (
	Dataset    = &Kind{"dataset", "_manifest.json", 1, []string{"*.parquet", "_journal.jsonl", "_weights.*"}, false}
	Tournament = &Kind{"tournament", "tournament.json", 2, []string{"games.pgn", "fingerprints.bin"}, true}
	SPSA       = &Kind{"SPSA run", "spsa.json", 1, []string{"params.toml", "history.csv"}, true}
	Study      = &Kind{"study", "_study-state.json", 1, []string{"study.json", "players/*/player-*.toml"}, false}
	Run        = &Kind{
		"run", "run.json", 1, []string{"best.*", "start.*", "gen-*", "gen-*/candidate.*", "gen-*/tune.json"}, false,
	}

	kinds = []*Kind{Dataset, Tournament, SPSA, Study, Run}
)

// In reports whether dir holds a job of this kind.
func (k *Kind) In(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, k.State))
	return err == nil
}

// Load reads the state of the job in dir, and changes nothing. If there is none
// the error is an [os.ErrNotExist].
func (k *Kind) Load(dir string, state any) error {
	return safefile.LoadState(filepath.Join(dir, k.State), k.format, state)
}

// writes reports whether the job writes the file at a path within its folder.
// Case is ignored, as some file systems ignore it.
func (k *Kind) writes(name string) bool {
	name = strings.ToLower(filepath.ToSlash(name))
	if slices.Contains([]string{k.State, buildsFile, warningsFile, safefile.LockName}, name) {
		return true
	}
	return slices.ContainsFunc(k.files, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// refuseStrays keeps a new job from beginning in another's folder, or among
// files that it would overwrite or that would be taken for its own.
func (k *Kind) refuseStrays(dir string) error {
	if k.In(dir) {
		return nil
	}
	for _, other := range kinds {
		if other.In(dir) {
			return fmt.Errorf("%s holds another job's %s and no %s to resume; choose a new or empty folder",
				dir, other.State, k.name)
		}
	}
	entries, _ := os.ReadDir(dir) // Locking reports a folder that cannot be used.
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' || name[0] == '_':
		case k.shares && k.writes(name):
			return fmt.Errorf("%s has a %s but no %s, so it cannot be resumed; choose another folder",
				dir, name, k.State)
		case k.writes(name) || !k.shares && !entry.IsDir():
			return fmt.Errorf("%s holds %s and no %s to resume; choose a new or empty folder", dir, name, k.name)
		}
	}
	return nil
}
