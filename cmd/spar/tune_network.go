package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune"
)

var (
	networkOnlyFlags = []string{"hidden", "royal-buckets", "output-buckets", "epochs", "rate", "decay"}
	linearOnlyFlags  = []string{
		"terms", "freeze", "symmetric", "loss", "k", "ridge", "resolve", "method", "max-passes", "errors", "trace",
	}
)

func addNetworkFlags(cmd *cobra.Command, network *bool, s *tune.NetworkSettings) {
	flags := cmd.Flags()
	flags.BoolVar(network, "network", false, "train a neural network")
	flags.IntVar(&s.Hidden, "hidden", s.Hidden, "give the network `N` hidden neurons, a multiple of 32")
	addBucketFlags(cmd, &s.RoyalBuckets, &s.OutputBuckets)
	flags.IntVar(&s.Epochs, "epochs", s.Epochs, "train the network on each position `N` times")
	flags.Float64Var(&s.Rate, "rate", s.Rate, "the network's highest learning rate, `X`")
	flags.Float64Var(&s.Decay, "decay", s.Decay, "the network's weight decay, `X`")
}

// refuseOtherKind refuses the flags that would have no effect, as they are for the other kind of weights.
func refuseOtherKind(cmd *cobra.Command, network bool) error {
	names, problem := networkOnlyFlags, "needs --network"
	if network {
		names, problem = linearOnlyFlags, "is for linear weights, not for --network"
	}
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return usagef("--%s %s", name, problem)
		}
	}
	return nil
}

func (t *tuneCommand) runNetwork(cmd *cobra.Command, paths []string) error {
	settings, linear := t.config.Network, t.config.Tune
	if cmd.Flags().Changed("lambda") {
		settings.Lambda = linear.Lambda
	}
	if cmd.Flags().Changed("holdout") {
		settings.Holdout = linear.Holdout
	}
	if cmd.Flags().Changed("max-positions") {
		settings.MaxPositions = linear.MaxPositions
	}
	if err := settings.Validate(); err != nil {
		return blameFlag(cmd, err)
	}
	checkpoint := ""
	if isFile(t.out, true) {
		checkpoint = t.out + ".checkpoint"
	}
	data, err := t.open(cmd.Context(), paths)
	if err != nil {
		return err
	}
	defer data.close()
	settings = t.inheritShape(cmd, settings, data.start)
	if err := settings.Check(data.start.Variant); err != nil {
		return blameNetwork(cmd, &t.config, err)
	}
	options := t.tuneOptions()
	options.Checkpoint, options.Afresh = checkpoint, !cmd.Flags().Changed("weights")
	result, err := tune.TrainNetwork(cmd.Context(), data.source, data.start, settings, options)
	if err != nil {
		return err
	}
	if err := result.Weights.Save(t.out); err != nil {
		return err
	}
	_ = os.Remove(checkpoint) // one that stays behind does no harm
	output := struct {
		tune.NetworkResult
		Path string `json:"weights"`
	}{result, t.out}
	return t.con.Print(output, func(w io.Writer) { report.PrintTraining(w, result, t.out) })
}

// inheritShape gives the settings each part of the start's shape that no flag or config sets.
func (t *tuneCommand) inheritShape(
	cmd *cobra.Command, s tune.NetworkSettings, start *eval.Weights,
) tune.NetworkSettings {
	inherited := s.ShapedLike(start)
	given := func(key string) bool { return cmd.Flags().Changed(flagOfKey(key)) || t.config.Has("network."+key) }
	if !given("hidden") {
		s.Hidden = inherited.Hidden
	}
	if !given("royal_buckets") {
		s.RoyalBuckets = inherited.RoyalBuckets
	}
	if !given("output_buckets") {
		s.OutputBuckets = inherited.OutputBuckets
	}
	return s
}

func flagOfKey(key string) string { return strings.ReplaceAll(key, "_", "-") }

// blameNetwork places a fault in a network's shape that only the game could show.
func blameNetwork(cmd *cobra.Command, config *configs.Config, err error) error {
	bad, ok := errors.AsType[*setting.Error](err)
	if ok && !cmd.Flags().Changed(flagOfKey(bad.Key)) && config.Has("network."+bad.Key) {
		return config.Locate("network", err)
	}
	return blameFlag(cmd, err)
}
