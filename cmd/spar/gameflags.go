package main

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay"
)

// This file holds the flags of the commands that play games.

const maxImbalanceUsage = "redraw random plies that shift the score by over `N` centipawns; 0 takes any"

// addOpeningFlags adds the flags that say how games begin.
func addOpeningFlags(cmd *cobra.Command, openings *selfplay.Openings) {
	flags := cmd.Flags()
	flags.Var(inputFile(&openings.Book), "book", "openings from an EPD or PGN `FILE`, plain, .gz, .zst or .zip")
	flags.StringVar(&openings.Order, "book-order", openings.Order,
		"`ORDER` of the book's lines: shuffled or sequential")
	flags.BoolVar(&openings.SkipInvalid, "skip-invalid", openings.SkipInvalid,
		"count a bad opening of the book and go on")
	flags.Var(optional(&openings.RandomPlies, math.MinInt, math.MaxInt, ""), "random-plies",
		"play `N` random plies after the start or the book line (default 8, more in a small game, or 0 with a book)")
	flags.IntVar(&openings.MaxImbalance, "max-imbalance", openings.MaxImbalance, maxImbalanceUsage)
	flags.BoolVar(&openings.Double960, "double-960", openings.Double960,
		"in chess+960, deal each side a back rank of its own")
}

// addAdjudicationFlags adds the flags that say when games are stopped early.
func addAdjudicationFlags(cmd *cobra.Command, a *selfplay.Adjudication) {
	flags := cmd.Flags()
	flags.IntVar(&a.WinScore, "win-score", a.WinScore, "adjudicate a win at a lead of `N` centipawns")
	flags.IntVar(&a.WinPlies, "win-plies", a.WinPlies, "that has held for `N` plies; 0 never does")
	flags.IntVar(&a.DrawScore, "draw-score", a.DrawScore, "adjudicate a draw at a score within `N` centipawns of level")
	flags.IntVar(&a.DrawPlies, "draw-plies", a.DrawPlies, "that has held for `N` plies; 0 never does")
	flags.IntVar(&a.DrawAfter, "draw-after", a.DrawAfter, "but not before ply `N`")
	flags.IntVar(&a.MaxPlies, "max-plies", a.MaxPlies, "draw a game of `N` plies; 0 never does")
}

// blameFlag words an impossible setting as wrong usage of the flag that is named
// after its key. It returns any other error as it is.
func blameFlag(cmd *cobra.Command, err error) error {
	bad, ok := errors.AsType[*setting.Error](err)
	if !ok {
		return err
	}
	name := strings.ReplaceAll(bad.Key[strings.LastIndex(bad.Key, ".")+1:], "_", "-")
	name = cmp.Or(map[string]string{"order": "book-order", "params": "param", "params-file": "params"}[name], name)
	if cmd.Flags().Lookup(name) == nil {
		return usageError{err}
	}
	return usagef("--%s %s", name, bad.Problem)
}

// weightsFor loads the weights that play the named variant, or their own if the
// name is empty.
func weightsFor(con *console.Console, source, variantName string) (*eval.Weights, error) {
	variant, err := optionalVariant(variantName)
	if err != nil {
		return nil, err
	}
	return configs.Weights(source, variant, con.Warn)
}
