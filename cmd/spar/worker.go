package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/selfplay/cluster"
)

func init() { register(groupCluster, newWorkerCommand) }

func newWorkerCommand(con *console.Console) *cobra.Command {
	var settings cluster.WorkerSettings
	var configPath string
	cmd := &cobra.Command{
		Use:   "worker --server URL",
		Short: "Lend this machine's cores to a server's runs",
		Long: `Worker plays the games of every run on a server until it is stopped. It may join and
leave at any time. It starts no program but the engines that its own config lists.`,
		Example: `  spar worker --server nats://127.0.0.1:4222
  spar worker --server tls://HOST:4222 --token-file token --tls-ca server.pem --workers 6 --config engines.toml`,
		Args: cobra.NoArgs,
	}
	server := addServerFlags(cmd, "`URL` of the NATS server")
	cmd.Flags().StringVar(&settings.Name, "name", "", "`NAME` in messages and in spar status (default: HOST:PID)")
	cmd.Flags().Var(inputFile(&configPath), "config", "TOML `FILE` of the UCI engines that tournaments may use here")
	addWorkersFlag(cmd, &settings.Cores)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if configPath != "" {
			settings.Engines, err = cluster.LoadEngines(configPath)
			if err != nil {
				return err
			}
		}
		client, err := server.connect(cmd.Context(), con)
		if err != nil {
			return err
		}
		defer client.Close()
		joined := struct {
			Server string `json:"server"`
			Cores  int    `json:"cores"`
		}{server.access.URL, settings.Cores}
		if err := con.Print(joined, func(w io.Writer) {
			fmt.Fprintf(w, "Working for %s, %d at a time\n", joined.Server, joined.Cores)
		}); err != nil {
			return err
		}
		return client.Work(cmd.Context(), settings)
	}
	return cmd
}
