package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/cluster"
)

func init() { register(groupCluster, newStatusCommand) }

func newStatusCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status --server URL",
		Short:   "Show a server's workers and runs",
		Example: "  spar status --server nats://HOST:4222",
		Args:    cobra.NoArgs,
	}
	server := addServerFlags(cmd, "`URL` of the NATS server")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := server.connect(cmd.Context(), con)
		if err != nil {
			return err
		}
		defer client.Close()
		status, err := client.Status(cmd.Context())
		if err != nil {
			return err
		}
		return con.Print(status, func(w io.Writer) {
			fmt.Fprintf(w, "%s\n%s", listWorkers(status.Workers), listRuns(status.Runs))
		})
	}
	return cmd
}

func listWorkers(workers []cluster.WorkerStatus) string {
	if len(workers) == 0 {
		return "No workers.\n"
	}
	table := report.NewTable("Worker", "Cores", "Busy", "Games", "Games/s", "Nodes/s", "Build")
	for _, worker := range workers {
		table.Add(worker.Name, units.Count(worker.Cores), units.Count(worker.Busy), units.Count(worker.Games),
			units.Rate(worker.GamesPerSecond), units.Rate(worker.NodesPerSecond), worker.Build)
	}
	return table.String()
}

func listRuns(runs []cluster.RunStatus) string {
	if len(runs) == 0 {
		return "No runs.\n"
	}
	table := report.NewTable("Run", "Variant", "Games", "Of", "Games/s", "Build")
	for _, run := range runs {
		total := "-"
		if run.Total > 0 {
			total = units.Count(run.Total)
		}
		table.Add(run.Title, run.Variant, units.Count(run.Games), total, units.Rate(run.GamesPerSecond), run.Build)
	}
	return table.String()
}
