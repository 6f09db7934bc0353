package page

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
)

// Options adjust Load. The zero value serves.
type Options struct {
	// Variant is the game of named weights, and of data that does not say its own.
	Variant *rules.Variant
	// Workers and Progress apply to reading a dataset.
	Workers  int
	Progress func(positions, total int64)
	Warn     func(message string)
}

// Load makes the page for what is at path, and changes nothing there. It takes the
// folder of a train run, a dataset, a tournament, an SPSA run or a study; a weights file or name;
// or any file that [datasets.Open] reads.
func Load(ctx context.Context, path string, options Options) (*Page, error) {
	noticed := jobfolder.NewWarnings(options.Warn)
	options.Warn = noticed.Add
	p, err := load(ctx, path, options)
	if err != nil {
		return nil, err
	}
	if filepath.Base(path) == study.ResultFile {
		path = filepath.Dir(path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		kept, err := jobfolder.ReadWarnings(path)
		if err != nil {
			return nil, err
		}
		p.warn(kept)
		if err := p.warnOfBuilds(path, kept); err != nil {
			return nil, err
		}
	}
	p.warn(noticed.List())
	return p, nil
}

func load(ctx context.Context, path string, options Options) (*Page, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case jobfolder.Run.In(path):
		return trainPage(ctx, path)
	case jobfolder.Tournament.In(path):
		return tournamentPage(ctx, path)
	case jobfolder.SPSA.In(path):
		return spsaPage(path)
	case exists(filepath.Join(path, study.ResultFile)), filepath.Base(path) == study.ResultFile:
		return studyPage(path)
	case extension == eval.LinearExtension, extension == eval.NetworkExtension, !exists(path) && configs.IsNamed(path):
		weights, err := configs.Weights(path, options.Variant, options.Warn)
		if err != nil {
			return nil, err
		}
		return weightsPage(baseName(path), weights), nil
	case isOtherFolder(path):
		return nil, fmt.Errorf("%s holds no train run, dataset, tournament, SPSA run or finished study", path)
	}
	p, refusal := datasetPage(ctx, path, options)
	if refusal == nil {
		return p, nil
	}
	p, err := unfinishedPage(ctx, path, options)
	if p == nil {
		return nil, cmp.Or(err, refusal)
	}
	return p, nil
}

// isOtherFolder reports whether path is a folder without shards. Reading all that
// lies under such a folder as one dataset would mix things that do not belong together.
func isOtherFolder(path string) bool {
	entries, err := os.ReadDir(path)
	isShard := func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".parquet" }
	return err == nil && !slices.ContainsFunc(entries, isShard)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// baseName is what a page calls its source. A page gets passed around, so it
// does not tell where its source lay.
func baseName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}
