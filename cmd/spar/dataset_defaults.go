package main

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
)

// dataWinScore is the lead, in centipawns, at which a game that is played for its data
// counts as won. It is lower than a match's, since a short search may fail to mate with
// a Queen to spare, and such draws would teach that a Queen is worthless.
const dataWinScore = 500

// begunWith holds the settings of a dataset that stand in for the defaults when it goes on.
type begunWith struct {
	Adjudication *selfplay.Adjudication
	Rescored     engine.Identity // which keeps only a hash of its weights
}

// readBegunWith returns nothing for a new dataset. What is wrong with a folder is left for the job to tell.
func readBegunWith(dir string) (stored begunWith) {
	if manifest, err := store.ReadManifest(dir); err != nil || json.Unmarshal(manifest.Settings, &stored) != nil {
		return begunWith{}
	}
	return stored
}

// winScoreFor returns the win score of the dataset in dir, or dataWinScore for a new one.
func winScoreFor(dir string) int {
	if stored := readBegunWith(dir).Adjudication; stored != nil {
		return stored.WinScore
	}
	return dataWinScore
}

const datasetWeightsUsage = engineWeightsUsage + " (default: the folder's own, or the strongest that ship)"

// loadForDataset is load for a job whose weights have no fixed default.
func (e *soloEngineFlags) loadForDataset(cmd *cobra.Command, con *console.Console, run *runFlags) (err error) {
	if _, err := optionalVariant(run.config.Variant); err != nil {
		return err
	}
	if run.weights == "" {
		if run.weights, err = weightsForDataset(run.options.Dir, run.config.Variant); err != nil {
			return err
		}
	}
	spec := &run.options.Engine
	if err := e.load(cmd, con, run); err != nil || spec.Source != configs.Network {
		return err
	}
	if own, err := eval.Load(store.WeightsIn(run.options.Dir)); err == nil && configs.FormerNetwork(own) {
		spec.Weights, err = own.For(spec.Weights.Variant)
		return err
	}
	return nil
}

// weightsForDataset returns the source of the weights that play or score the dataset in dir, where
// the user names none: its own, or for a new one the strongest that ship for the game.
func weightsForDataset(dir, game string) (string, error) {
	if own := store.WeightsIn(dir); own != "" {
		return own, nil
	}
	variant, err := rules.LoadVariant(cmp.Or(game, configs.DefaultVariant))
	if err != nil {
		return "", err
	}
	if hash := readBegunWith(dir).Rescored.Weights; hash != "" {
		tuned, err := configs.Weights(configs.Tuned, variant, nil)
		if err != nil || (engine.Spec{Weights: tuned}).Identity().Weights == hash {
			return configs.Tuned, err
		}
	}
	return configs.Strongest(variant), nil
}
