package page

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
	"github.com/sparchess/spar/selfplay/tournament"
	"github.com/sparchess/spar/selfplay/train"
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
// folder of a train run, a tournament or a study; a weights file or name; or
// anything that [datasets.Open] reads.
func Load(ctx context.Context, path string, options Options) (*Page, error) {
	switch {
	case train.IsFolder(path):
		return trainPage(ctx, path)
	case tournament.IsFolder(path):
		return tournamentPage(ctx, path)
	case exists(filepath.Join(path, study.ResultFile)), filepath.Base(path) == study.ResultFile:
		return studyPage(path)
	case strings.EqualFold(filepath.Ext(path), ".toml"), !exists(path) && (path == configs.Tuned || path == configs.Material):
		weights, err := configs.Weights(path, options.Variant, options.Warn)
		if err != nil {
			return nil, err
		}
		return weightsPage(baseName(path), weights), nil
	default:
		return datasetPage(ctx, path, options)
	}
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
