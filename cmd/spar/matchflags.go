package main

import (
	"github.com/spf13/cobra"

	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/tournament"
)

// This file holds the flags that say how matches are played and judged.

func addConditionFlags(cmd *cobra.Command, c *selfplay.Conditions) {
	flags := cmd.Flags()
	flags.Int64Var(&c.Nodes, "nodes", c.Nodes, "search `N` nodes a move (default 5000, if no other limit is given)")
	flags.IntVar(&c.Depth, "depth", c.Depth, "search `N` plies a move")
	flags.TextVar(&c.MoveTime, "movetime", c.MoveTime, "think for `TIME` a move, such as 100ms")
	flags.Lookup("movetime").DefValue = ""
	flags.StringVar(&c.TC, "tc", c.TC, "play on a `CLOCK` of seconds+increment, such as 10+0.1 or 40/60")
	flags.TextVar(&c.Margin, "margin", c.Margin, "forgive a move that overruns its time by `TIME`")
	flags.TextVar(&c.Timeout, "timeout", c.Timeout,
		"forfeit an outside engine that is silent for `TIME` where no clock runs")
	addOpeningFlags(cmd, &c.Openings)
	addAdjudicationFlags(cmd, &c.Adjudication)
}

// refuseZero returns a usage error for a flag that was given as zero, which the
// settings would read as "not given".
func refuseZero(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		if value := flag.Value.String(); flag.Changed && (value == "0" || value == "0s") {
			return usagef("--%s must be above 0", name)
		}
	}
	return nil
}

func addSPRTFlags(cmd *cobra.Command, settings *tournament.Settings) {
	flags := cmd.Flags()
	flags.StringVar(&settings.SPRT, "sprt", settings.SPRT, "test one Elo bound against another, as `ELO0,ELO1`")
	flags.StringVar((*string)(&settings.Model), "model", string(settings.Model),
		"`SCALE` of the bounds: normalized or logistic")
	flags.Float64Var(&settings.Alpha, "alpha", settings.Alpha, "chance `P` of accepting H1 when H0 holds")
	flags.Float64Var(&settings.Beta, "beta", settings.Beta, "chance `P` of accepting H0 when H1 holds")
}
