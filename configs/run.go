package configs

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/train"
)

// fileGamePreset trains any game from a file. It calls wins early, as a game needs
// whose last steps to a mate are too long for a quick search.
const fileGamePreset = "chess"

const onwardPreset = "network-onward"

// ForRun returns the settings that a training run has unless it is given others:
// those of the run in dir, if there is one, and otherwise the quick presets of
// the start's game, for linear weights or for a network.
func ForRun(dir string, start *eval.Weights, network bool) (Config, error) {
	c := Default()
	if jobfolder.Run.In(dir) {
		run, err := train.Load(dir)
		if err != nil {
			return c, err
		}
		c.Train, c.Selfplay, c.Tune, c.Search = run.Plan.Train, run.Plan.Selfplay, run.Plan.Tune, run.Plan.Search
		if c.Train.Network {
			c.Network = run.Plan.Network
		}
		return c, nil
	}
	preset := start.Variant.Base().String()
	if !start.Variant.Info().BuiltIn {
		preset = fileGamePreset
	}
	err := c.Apply(preset)
	c.Variant = start.Variant.ID()
	if err == nil && network {
		err = c.Apply(Network)
	}
	if err == nil && network && start.Network != nil {
		err = c.Apply(onwardPreset)
	}
	c.Network = c.Network.ShapedLike(start)
	return c, err
}
