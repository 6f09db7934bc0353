package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/tune"
)

var (
	networkOnlyFlags = []string{"hidden", "epochs", "rate", "decay"}
	linearOnlyFlags  = []string{
		"terms", "freeze", "symmetric", "loss", "k", "ridge", "resolve", "method", "max-passes", "errors", "trace",
	}
)

func addNetworkFlags(cmd *cobra.Command, network *bool, s *tune.NetworkSettings) {
	flags := cmd.Flags()
	flags.BoolVar(network, "network", false, "train a neural network")
	flags.IntVar(&s.Hidden, "hidden", s.Hidden, "give the network `N` hidden neurons, a multiple of 32")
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
	if data.start.Network != nil && !cmd.Flags().Changed("hidden") && !t.config.Has("network.hidden") {
		settings.Hidden = data.start.Network.Hidden()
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
