package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay"
)

// This file holds the flags that every job has.

// runFlags are a job's config, to which its other flags are bound, and its options.
type runFlags struct {
	config                configs.Config
	configSource, weights string
	options               selfplay.Options
	log                   string       // the path that --log gives
	server                *serverFlags // nil if the job takes none
}

func newRunFlags() runFlags { return runFlags{config: configs.Default(), weights: configs.Tuned} }

func (r *runFlags) add(cmd *cobra.Command) {
	addWeightsFlag(cmd, &r.weights)
	if cmd.Flag("engine") != nil {
		cmd.Flag("weights").Usage = engineWeightsUsage
	}
	addConfigFlag(cmd, &r.configSource)
	addSeedFlag(cmd, &r.config.Seed)
	addWorkersFlag(cmd, &r.options.Workers)
}

func (r *runFlags) addOut(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(jobFolder(&r.options.Dir), "out", usage)
}

func (r *runFlags) addLog(cmd *cobra.Command) {
	cmd.Flags().Var(outputFile(&r.log), "log", "add the dialogue with outside engines to `FILE`")
}

func (r *runFlags) addServer(cmd *cobra.Command) {
	r.server = addSubmitterFlags(cmd)
	if cmd.Flag("log") != nil {
		cmd.MarkFlagsMutuallyExclusive("server", "log")
	}
}

// apply loads the config under the flags, and checks the command's table. Unless
// limit is nil, a limit among the flags replaces the config's and is not added to it.
func (r *runFlags) apply(cmd *cobra.Command, table interface{ Validate() error }, limit *engine.Limit) error {
	err := flagsWin(cmd, func() (err error) {
		r.config, err = configs.Load(r.configSource)
		if limit != nil && slices.ContainsFunc([]string{"nodes", "depth", "movetime", "tc"}, cmd.Flags().Changed) {
			*limit = engine.Limit{}
		}
		return err
	})
	if err != nil {
		return err
	}
	return blameFlag(cmd, table.Validate())
}

// connect completes the options with the console, any cluster and any log, which
// may not be the book. Call done when the job has ended.
func (r *runFlags) connect(cmd *cobra.Command, con *console.Console, book string) (done func(), err error) {
	o := &r.options
	o.Seed, o.Progress, o.Warn, o.Caveats = r.config.Seed, con.Show, con.Warn, con.Caveats()
	if r.log != "" {
		log, err := openEngineLog(r.log, book, con.Warn)
		if err != nil {
			return nil, err
		}
		o.Log = log
		return log.close, nil
	}
	if r.server == nil {
		return func() {}, nil
	}
	return r.server.close, r.server.attach(cmd, con, o)
}

// engineLog gives up with a warning when it cannot be written, since the games
// matter more than their log.
type engineLog struct {
	file *os.File
	warn func(string)
	err  error
}

// openEngineLog opens a file for appending. The book may have been named by a config.
func openEngineLog(path, book string, warn func(string)) (*engineLog, error) {
	if err := jobfolder.Guard(path, "", book); err != nil {
		return nil, usagef("--log %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return &engineLog{file: file, warn: warn}, err
}

func (l *engineLog) Write(line []byte) (n int, _ error) {
	if l.err != nil {
		return 0, l.err
	}
	n, l.err = l.file.Write(line)
	if l.err != nil {
		l.warn(fmt.Sprintf("the log ends here, and the games go on: %v", l.err))
	}
	return n, l.err
}

func (l *engineLog) close() { _ = l.file.Close() }
