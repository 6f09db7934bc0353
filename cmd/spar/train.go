package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/lineup"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/report/page"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/train"
)

func init() { register(groupTrain, newTrainCommand) }

// runsFolder holds the runs that are given no --out, one for each variant.
const runsFolder = "runs"

// networkSuffix ends the name of a folder that Spar chooses for a run of networks.
const networkSuffix = "-network"

type trainCommand struct {
	con *console.Console
	runFlags
}

func newTrainCommand(con *console.Console) *cobra.Command {
	t := &trainCommand{con: con, runFlags: runFlags{config: configs.Default(), weights: configs.Material}}
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Learn weights from self-play, and prove the gain in a match",
		Long: `Train runs generations of self-play, tuning and testing. A candidate becomes the best
only by winning its match, and a fresh match against the start gives the closing figure.
With --network it goes on from linear weights to neural networks.

Settings come from the game's quick preset, then --config, then flags. Stop it at any
time: the same command resumes, and with more generations or hours extends the run.
The folder supplies the game, the weights and the settings that you leave out.`,
		Example: `  spar train
  spar train --network
  spar train --variant crazyhouse --network --hours 2
  spar train --variant princes --config long --out runs/princes-long`,
		Args: cobra.NoArgs,
		RunE: t.run,
	}
	flags := cmd.Flags()
	t.addOut(cmd, "the run's folder, `DIR` (default runs/VARIANT, or runs/VARIANT-network)")
	flags.Int64Var(&t.config.Train.Generations, "generations", 0, "train for `N` generations")
	flags.Float64Var(&t.config.Train.Hours, "hours", 0, "train networks for about `H` hours instead")
	cmd.MarkFlagsMutuallyExclusive("generations", "hours")
	flags.Int64Var(&t.config.Selfplay.Games, "games", 0, "play `N` games in the first generation")
	flags.Int64Var(&t.config.Selfplay.Nodes, "nodes", 0, "search about `N` nodes a move in those games")
	flags.Int64Var(&t.config.Train.GateGames, "gate-games", 0, "test each candidate over at most `N` games")
	flags.Int64Var(&t.config.Train.FinalGames, "final-games", 0, "play `N` games in the closing match")
	flags.Int64Var(&t.config.Train.MatchNodes, "match-nodes", 0, "search about `N` nodes a move in the matches")
	flags.Int64Var(&t.config.Tune.MaxPositions, "max-positions", 0, "tune each candidate on at most `N` positions")
	flags.IntVar(&t.config.Tune.MaxPasses, "max-passes", 0, "stop a linear fit after `N` passes over the data")
	flags.Var(ridgeValue{&t.config.Tune.Ridge}, "ridge",
		"strength `X` of a linear candidate's pull toward the best weights, or auto")
	addNetworkFlags(cmd, &t.config.Train.Network, &t.config.Network)
	addVariantFlag(cmd, &t.config.Variant)
	t.add(cmd)
	t.addServer(cmd)
	return cmd
}

func (t *trainCommand) run(cmd *cobra.Command, _ []string) error {
	plan, err := t.load(cmd)
	if err != nil {
		return err
	}
	done, err := t.connect(cmd, t.con, plan.Selfplay.Openings.Book)
	if err != nil {
		return err
	}
	defer done()
	result, err := train.Run(cmd.Context(), plan, train.Options{
		Options:  t.options,
		Rivals:   lineup.Shipped(t.options.Weights.Variant, plan.Train.Network),
		Finished: func(g train.Generation) { t.con.Note(report.Generation(g)) },
	})
	t.con.EndProgress()
	if err != nil {
		return err
	}
	reportPath, next := t.writeReport(cmd.Context()), t.nextCommand(result)
	return t.con.Print(struct {
		train.Result
		Report string `json:"report,omitempty"`
		Next   string `json:"next"`
	}{result, reportPath, next}, func(w io.Writer) {
		report.PrintRun(w, t.options.Weights.Variant, plan, result, reportPath, next)
	})
}

// writeReport returns the path of the run's page, or "" if it could not be
// written, which is no reason to withhold the run's result.
func (t *trainCommand) writeReport(ctx context.Context) string {
	path := filepath.Join(t.options.Dir, "report.html")
	loaded, err := page.Load(ctx, t.options.Dir, page.Options{})
	if err == nil {
		err = loaded.Save(path)
	}
	if err != nil {
		t.con.Warn("no report was written: " + oneLine(err))
		return ""
	}
	return path
}

// load reads the config twice: once to learn the game and the folder, and then
// over the presets, or over the settings of the run that the folder holds. So a
// run still resumes after a release has changed the presets.
func (t *trainCommand) load(cmd *cobra.Command) (plan train.Plan, err error) {
	if err := t.applyConfig(cmd, configs.Default()); err != nil {
		return plan, err
	}
	if err := t.findRun(cmd); err != nil {
		return plan, err
	}
	start := t.options.Weights
	base, err := configs.ForRun(t.options.Dir, start, t.config.Train.Network)
	if err != nil {
		return plan, err
	}
	if err := t.applyConfig(cmd, base); err != nil {
		return plan, err
	}
	if err := chooseSelfplayLimit(cmd, &t.config.Selfplay); err != nil {
		return plan, err
	}
	if err := refuseZero(cmd, "hours"); err != nil {
		return plan, err
	}
	if cmd.Flags().Changed("generations") {
		t.config.Train.Hours = 0
	}
	if cmd.Flags().Changed("max-positions") {
		t.config.Network.MaxPositions = t.config.Tune.MaxPositions
	}
	c := t.config
	plan = train.Plan{Train: c.Train, Selfplay: c.Selfplay, Tune: c.Tune, Network: c.Network, Search: c.Search}
	if !plan.Train.Network { // A run of networks tunes linear weights too, so it takes both kinds of flags.
		if err := refuseOtherKind(cmd, false); err != nil {
			return plan, err
		}
	}
	if err := plan.Validate(); err != nil {
		return plan, blameFlag(cmd, err)
	}
	if err := plan.Network.Check(start.Variant); err != nil && plan.Train.Network {
		return plan, blameNetwork(cmd, &t.config, err)
	}
	if start.Network != nil {
		return plan, nil
	}
	return plan, t.config.Locate("tune", plan.Tune.Check(start))
}

// applyConfig sets the config to base, under --config and the flags.
func (t *trainCommand) applyConfig(cmd *cobra.Command, base configs.Config) error {
	return flagsWin(cmd, func() error {
		t.config = base
		return t.config.Apply(t.configSource)
	})
}

// findRun settles the folder and the weights to start from. A folder that holds
// a run supplies its own start, and so its game, unless the user names others.
func (t *trainCommand) findRun(cmd *cobra.Command) (err error) {
	t.options.Weights, err = weightsFor(t.con, t.weights, t.config.Variant)
	if err != nil {
		return err
	}
	if t.options.Dir == "" {
		t.options.Dir = filepath.Join(runsFolder, t.options.Weights.Variant.String())
		if t.config.Train.Network {
			t.options.Dir += networkSuffix
		}
	}
	if !jobfolder.Run.In(t.options.Dir) {
		return nil
	}
	run, err := train.Load(t.options.Dir)
	if err != nil {
		return err
	}
	switch {
	case t.config.Variant != "" && t.options.Weights.Variant.ID() != run.Start.Variant.ID():
		// The run refuses another game, and names it.
	case !cmd.Flags().Changed("weights"), t.weights == configs.Network && configs.FormerNetwork(run.Start):
		t.options.Weights = run.Start
	case t.config.Variant == "":
		t.options.Weights, err = configs.Weights(t.weights, run.Start.Variant, t.con.Warn)
	}
	return err
}

// nextCommand returns the command that would gain most: linear weights soon stop
// improving, and a network goes on learning from more games.
func (t *trainCommand) nextCommand(result train.Result) string {
	dir, s := filepath.Clean(t.options.Dir), t.config.Train
	if !s.Network {
		return fmt.Sprintf("spar train --network --weights %s --out %s",
			shellWord(result.Weights), shellWord(dir+networkSuffix))
	}
	if s.Hours > 0 {
		// The first generation is played whole, so it may have taken more than the hours.
		spent := math.Ceil(100*result.Seconds/time.Hour.Seconds()) / 100
		return fmt.Sprintf("spar train --hours %v --out %s", 2*max(s.Hours, spent), shellWord(dir))
	}
	const doubling = 2 // generations of the recipe, which take as long as all before them
	generations := result.Generations + min(result.Generations, doubling)
	if t.options.Weights.Network == nil {
		generations = max(generations, s.LinearGenerations+1)
	}
	return fmt.Sprintf("spar train --generations %d --out %s", min(generations, train.MaxGenerations), shellWord(dir))
}

// shellWord quotes text that a shell would split or obey.
func shellWord(text string) string {
	if strings.ContainsAny(text, " \t\n'\"`$&|;<>()[]{}*?!#~\\") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}
