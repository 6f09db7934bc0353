package main

import (
	"errors"
	"os"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sparchess/spar/cmd/spar/internal/console"
)

// The headings under which "spar help" lists the commands.
const (
	groupTrain   = "train"
	groupMeasure = "measure"
	groupLook    = "look"
	groupCluster = "cluster"
)

// registrations has the top-level commands by their heading.
var registrations = map[string][]func(*console.Console) *cobra.Command{}

// register adds a top-level command. Each command's file calls it from init.
func register(group string, build func(*console.Console) *cobra.Command) {
	registrations[group] = append(registrations[group], build)
}

func newRootCommand(con *console.Console) *cobra.Command {
	root := &cobra.Command{
		Use:   "spar",
		Short: "Teach an engine a game by self-play",
		Long: `Spar teaches an engine a game by self-play: it plays games, stores their positions
in Parquet, tunes the evaluation on them and proves the gain in a tournament.

Start with "spar train". With no argument and a pipe for input, it is "spar uci".`,
		Version:                    version(),
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
	}
	root.SetIn(con.Stdin)
	root.SetOut(con.Stdout)
	root.SetErr(con.Stderr)
	root.SetVersionTemplate("spar {{.Version}}\n")

	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if foreign := explainForeignFlag(cmd, err); foreign != nil {
			return foreign
		}
		// The flags of a misspelt command are unknown too, but are not the fault.
		if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
			return helpOrUnknown(cmd, words)
		}
		return err
	})

	flags := root.PersistentFlags()
	flags.BoolVar(&con.JSON, "json", false, "print the result as one JSON object")
	cpuProfile := new(string)
	flags.Var(outputFile(cpuProfile), "cpuprofile", "write a CPU profile to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true

	root.AddGroup(
		&cobra.Group{ID: groupTrain, Title: "Train:"},
		&cobra.Group{ID: groupMeasure, Title: "Measure:"},
		&cobra.Group{ID: groupLook, Title: "Look and play:"},
		&cobra.Group{ID: groupCluster, Title: "Use many machines:"},
	)
	for group, builders := range registrations {
		for _, build := range builders {
			cmd := build(con)
			cmd.GroupID = group
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(newVersionCommand(con))
	instrument(root, con, cpuProfile)
	return root
}

// instrument gives cmd and the commands below it what they all share: their
// outputs are guarded, their errors are told apart from wrong usage, and they
// can be profiled.
func instrument(cmd *cobra.Command, con *console.Console, cpuProfile *string) {
	for _, sub := range cmd.Commands() {
		instrument(sub, con, cpuProfile)
	}
	run := cmd.RunE
	if run == nil {
		cmd.Args = cobra.ArbitraryArgs
		cmd.SuggestionsMinimumDistance = 2
		cmd.RunE = helpOrUnknown
		return
	}
	guarded := func(cmd *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(cmd); err != nil {
			return err
		}
		if err := guardOutputs(cmd, args); err != nil {
			return err
		}
		if err := keepSavedRules(cmd, con); err != nil {
			return err
		}
		return profiled(*cpuProfile, func() error { return run(cmd, args) })
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := guarded(cmd, args); err != nil {
			return runError{err}
		}
		return nil
	}
}

// emptyMeansNone lists the flags whose empty value says just that.
var emptyMeansNone = []string{"moves", "freeze"}

// refuseEmptyFlags keeps a script's unset variable from passing for a flag's default.
func refuseEmptyFlags(cmd *cobra.Command) (err error) {
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := flagValues(flag)
		isEmpty := len(values) == 0 || slices.ContainsFunc(values, isBlank)
		if isEmpty && !slices.Contains(emptyMeansNone, flag.Name) {
			err = usagef("--%s is empty; give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

// flagValues returns the items of a list, or else the flag's one value.
func flagValues(flag *pflag.Flag) []string {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return slices.Clone(list.GetSlice())
	}
	return []string{flag.Value.String()}
}

// helpOrUnknown runs a command that only holds other commands.
func helpOrUnknown(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// profiled calls run, and writes its CPU profile to path unless that is empty.
func profiled(path string, run func() error) (err error) {
	if path == "" {
		return run()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return run()
}
