package jobfolder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/safefile"
)

// buildsFile has an underscore, which hides it from tools that read a folder of Parquet.
const (
	buildsFile   = "_builds.json"
	buildsFormat = 1
)

// firstRelease is the build that wrote the folders which have no buildsFile.
var firstRelease = Build{Signature: "07670587c116"}

// Build is a build of Spar that has played some of a job's games.
type Build struct {
	Version string `json:"version,omitempty"`
	// Signature is a hash of how this program plays.
	Signature string `json:"signature"`
	// Files is where the second release kept the hashes of outside engines' files, by path.
	Files map[string]string `json:"files,omitempty"`
}

type buildRecord struct {
	Builds []Build `json:"builds"`
	// Workers has, by an outside engine's name, what a cluster's workers ran under it.
	Workers map[string]string `json:"workers,omitempty"`
}

func loadBuilds(dir string) (buildRecord, error) {
	var record buildRecord
	err := safefile.LoadState(filepath.Join(dir, buildsFile), buildsFormat, &record)
	if errors.Is(err, os.ErrNotExist) {
		return buildRecord{}, nil
	}
	return record, err
}

// Builds lists in order the builds that have played the job in dir.
func Builds(dir string) ([]Build, error) {
	record, err := loadBuilds(dir)
	return record.Builds, err
}

// Record notes the build that is about to add games, and tells warn, which may
// be nil, if it plays unlike the last. A new job calls it before its first Save.
func (f *Folder) Record(build Build, warn func(string)) error {
	if f.Dir == "" {
		return nil
	}
	record, err := loadBuilds(f.Dir)
	if err != nil {
		return err
	}
	if record.Builds == nil && f.Resumed {
		record.Builds = []Build{firstRelease}
	}
	if n := len(record.Builds); n > 0 {
		last := record.Builds[n-1].Signature
		if last == build.Signature {
			return nil
		}
		if warn != nil {
			warn(fmt.Sprintf("this spar (%s) plays differently from the one before (%s), "+
				"so %s will mix the games of both; "+
				"%s lists them", build.Signature, last, f.Dir, buildsFile))
		}
	}
	record.Builds = append(record.Builds, build)
	return safefile.SaveState(f.Path(buildsFile), buildsFormat, record)
}

// Pinner returns what holds a job to the first program that a cluster's worker
// ran under an engine's name, and refuses any other, in this run or a later one.
// Only workers know the program, so it cannot be among the settings.
// The result is for one goroutine, and for use after Record.
func (f *Folder) Pinner() func(engine, program string) error {
	var record *buildRecord
	return func(engine, program string) error {
		if record == nil {
			loaded, err := f.loadPins()
			if err != nil {
				return err
			}
			record = &loaded
		}
		switch first := record.Workers[engine]; {
		case first == program:
			return nil
		case first != "":
			return fmt.Errorf("engine %s has played as (%s), and a worker now runs (%s); "+
				"give every worker the same files",
				engine, first, program)
		}
		record.Workers[engine] = program
		if f.Dir == "" {
			return nil
		}
		return safefile.SaveState(f.Path(buildsFile), buildsFormat, record)
	}
}

func (f *Folder) loadPins() (record buildRecord, err error) {
	if f.Dir != "" {
		record, err = loadBuilds(f.Dir)
	}
	if !f.Resumed || record.Workers == nil {
		record.Workers = map[string]string{}
	}
	return record, err
}
