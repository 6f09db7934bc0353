package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/lineup"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search/uci"
)

func init() { register(groupLook, newUCICommand) }

// defaultUCIWeights stands for the best that ship, since a GUI sends an option's default unasked.
const defaultUCIWeights = configs.Network

func newUCICommand(con *console.Console) *cobra.Command {
	var variant, configSource string
	weights := defaultUCIWeights
	cmd := &cobra.Command{
		Use:   "uci",
		Short: "Be an engine for a GUI or a match runner",
		Long: `Speak the Universal Chess Interface on standard input and output.

The engine starts in chess, as the protocol assumes, unless --variant, the config
or a weights file names another game. The option UCI_Variant changes it.`,
		Example: `  printf 'position startpos moves e2e4\ngo depth 8\n' | spar uci`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serveUCI(cmd.Context(), con, variant, configSource, weights)
		},
	}
	addVariantFlag(cmd, &variant)
	cmd.Flags().Lookup("variant").Usage = "`GAME` to start in (default: that of the weights file, or chess)"
	addWeightsFlag(cmd, &weights)
	addConfigFlag(cmd, &configSource)
	return cmd
}

func serveUCI(ctx context.Context, con *console.Console, variantName, configSource, weights string) error {
	config, err := configs.Load(configSource)
	if err != nil {
		return err
	}
	variantName = cmp.Or(variantName, config.Variant)
	if configs.IsNamed(weights) {
		variantName = cmp.Or(variantName, "chess")
	}
	variant, err := optionalVariant(variantName)
	if err != nil {
		return err
	}
	// Any notice about the weights comes when the server loads them.
	first, err := uciWeights(weights, variant, nil)
	if err != nil {
		return err
	}
	return uci.Serve(ctx, con.Stdin, con.Stdout, uci.Config{
		Name: "Spar " + version(), Variant: first.Variant, Search: engine.OptionsOf(config.Search), Weights: weights,
		LoadWeights: func(name string, variant *rules.Variant) (*eval.Weights, error) {
			return uciWeights(name, variant, con.Warn)
		},
	})
}

// uciWeights loads the weights that are named, and no others.
func uciWeights(name string, variant *rules.Variant, notice func(string)) (*eval.Weights, error) {
	if name != defaultUCIWeights {
		if err := lineup.RefuseStandIn(name, variant); err != nil {
			return nil, err
		}
	}
	return configs.Weights(name, variant, notice)
}
