package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay"
)

func init() { register(groupTrain, newSelfplayCommand) }

type selfplayCommand struct {
	con *console.Console
	runFlags
	engine soloEngineFlags
}

func newSelfplayCommand(con *console.Console) *cobra.Command {
	s := &selfplayCommand{con: con, runFlags: newRunFlags()}
	s.weights = ""
	cmd := &cobra.Command{
		Use:   "selfplay --games N --out DIR",
		Short: "Play games and store their positions in Parquet",
		Long: `Selfplay has the engine play itself and stores every position that it searched.

Stop it at any time. The same command resumes, plays again any shard that is missing
or damaged, and with more games extends the dataset.

` + engineHelp,
		Example: `  spar selfplay --games 10000 --out data
  spar selfplay --variant chess --book openings.epd --random-plies 2 --depth 6 --games 500 --out data
  spar selfplay --variant chess --engine cmd=./my-engine --nodes 5000 --games 10000 --out data`,
		Args: noLoosePairs,
		RunE: s.run,
	}
	settings, flags := &s.config.Selfplay, cmd.Flags()
	s.addOut(cmd, "the dataset's folder, `DIR`")
	flags.Int64Var(&settings.Games, "games", settings.Games, "play until the dataset has `N` games")
	flags.Int64Var(&settings.Nodes, "nodes", 0, "search about `N` nodes a move (default 5000)")
	flags.IntVar(&settings.Depth, "depth", 0, "search `N` plies deep instead")
	flags.Int64Var(&settings.ShardGames, "shard-games", 0,
		"put `N` games in each file (default: at most about a minute's work)")
	cmd.MarkFlagsMutuallyExclusive("nodes", "depth")
	addOpeningFlags(cmd, &settings.Openings)
	settings.Adjudication.WinScore = dataWinScore
	addAdjudicationFlags(cmd, &settings.Adjudication)
	addVariantFlag(cmd, &s.config.Variant)
	s.engine.add(cmd)
	s.engine.addTimeout(cmd)
	s.addLog(cmd)
	s.add(cmd)
	cmd.Flag("weights").Usage = datasetWeightsUsage
	s.addServer(cmd)
	return cmd
}

func (s *selfplayCommand) run(cmd *cobra.Command, _ []string) error {
	settings := &s.config.Selfplay
	if err := s.load(cmd, settings); err != nil {
		return err
	}
	done, err := s.connect(cmd, s.con, settings.Openings.Book)
	if err != nil {
		return err
	}
	defer done()
	result, err := selfplay.Generate(cmd.Context(), *settings, s.options)
	if err != nil {
		return err
	}
	return s.con.Print(result, func(w io.Writer) { printSelfplay(w, result, s.options.Dir) })
}

func (s *selfplayCommand) load(cmd *cobra.Command, settings *selfplay.Settings) error {
	if err := requireOut(s.options.Dir); err != nil {
		return err
	}
	if err := refuseZero(cmd, "nodes", "depth", "timeout"); err != nil {
		return err
	}
	if err := s.apply(cmd, settings, nil); err != nil {
		return err
	}
	if err := chooseSelfplayLimit(cmd, settings); err != nil {
		return err
	}
	if !cmd.Flags().Changed("win-score") && !s.config.Has("selfplay.adjudication.win_score") {
		settings.Adjudication.WinScore = winScoreFor(s.options.Dir)
	}
	return s.engine.loadForDataset(cmd, s.con, &s.runFlags)
}

// chooseSelfplayLimit lets a limit given as a flag replace both of a config's.
func chooseSelfplayLimit(cmd *cobra.Command, settings *selfplay.Settings) error {
	switch flags := cmd.Flags(); {
	case flags.Changed("nodes") && settings.Nodes < 1:
		return usagef("--nodes must be at least 1, not %d", settings.Nodes)
	case flags.Changed("depth") && settings.Depth < 1:
		return usagef("--depth must be at least 1, not %d", settings.Depth)
	case flags.Changed("nodes"):
		settings.Depth = 0
	case flags.Changed("depth"):
		settings.Nodes = 0
	}
	return nil
}

func printSelfplay(w io.Writer, result selfplay.Result, dir string) {
	table := report.NewTable()
	table.Add("Variant", result.Variant)
	table.Add("Games", fmt.Sprintf("%s (%s distinct)", units.Count(result.Games), units.Count(result.DistinctGames)))
	if result.Forfeits > 0 {
		table.Add("Forfeits", units.Count(result.Forfeits)+", left out")
	}
	table.Add("Positions", units.Count(result.Positions))
	if result.MissingScores > 0 {
		table.Add("Missing scores", units.Count(result.MissingScores))
	}
	played := "nothing; the dataset was complete"
	if result.Played > 0 {
		played = fmt.Sprintf("%s games in %s (%s games/s, %s nodes/s)", units.Count(result.Played),
			units.Seconds(result.Seconds),
			units.Rate(float64(result.Played)/result.Seconds), units.Rate(float64(result.Nodes)/result.Seconds))
	}
	table.Add("Played", played)
	table.Add("Seed", fmt.Sprint(result.Seed))
	table.Add("Dataset", dir)
	fmt.Fprint(w, table)
}
