package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/selfplay/cluster"
)

func init() { register(groupCluster, newServeCommand) }

func newServeCommand(con *console.Console) *cobra.Command {
	var settings cluster.ServerSettings
	var tokenFile string
	var useTLS, noTLS bool
	cmd := &cobra.Command{
		Use:   "serve --store DIR",
		Short: "Run a NATS server for workers and submitters",
		Long: `Serve runs a NATS server with JetStream until it is stopped.

It listens on loopback unless told otherwise. Any other address needs a token, from
$` + tokenVariable + ` or --token-file, and is encrypted. Given no certificate, the server makes
its own, and names the file that each client needs for --tls-ca.`,
		Example: `  spar serve --store queue
  spar serve --store queue --listen 0.0.0.0:4222 --token-file token`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Listen, "listen", cluster.DefaultListen,
		"`HOST:PORT` to listen on; port 0 takes a free one")
	flags.StringVar(&settings.Store, "store", "", "folder `DIR` for the queues")
	flags.Var(inputFile(&tokenFile), "token-file",
		"admit only clients that know the token in `FILE` (default: $"+tokenVariable+")")
	flags.Var(inputFile(&settings.TLS.Cert), "tls-cert", "serve TLS with the certificate in `FILE`")
	flags.Var(inputFile(&settings.TLS.Key), "tls-key", "key `FILE` of that certificate")
	flags.Var(inputFile(&settings.TLS.CA), "tls-ca", "admit only clients with a certificate from the CA in `FILE`")
	flags.BoolVar(&useTLS, "tls", false, "encrypt on loopback too, as behind a forwarded port")
	flags.BoolVar(&noTLS, "no-tls", false, "do not encrypt, so that the token crosses the network in the clear")
	cmd.MarkFlagsMutuallyExclusive("tls", "no-tls")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if !cmd.Flags().Changed("store") {
			return usagef("--store is required")
		}
		settings.Token, err = readSecret("token", tokenFile, tokenVariable)
		if err != nil {
			return err
		}
		if useTLS || noTLS {
			settings.Encrypt = &useTLS
		}
		server, err := cluster.StartServer(settings, con.Warn)
		if err != nil {
			return err
		}
		defer server.Close()
		listening := struct {
			URL         string `json:"url"`
			Certificate string `json:"certificate,omitempty"`
		}{server.URL(), server.OwnCertificate}
		err = con.Print(listening, func(w io.Writer) { printInvitation(w, server, settings) })
		if err != nil {
			return err
		}
		<-cmd.Context().Done()
		return cmd.Context().Err()
	}
	return cmd
}

// printInvitation says how a worker joins the server.
func printInvitation(w io.Writer, server *cluster.Server, settings cluster.ServerSettings) {
	fmt.Fprintln(w, "Listening on", server.URL())
	anyAddress := strings.NewReplacer("//0.0.0.0:", "//HOST:", "//[::]:", "//HOST:")
	command := "spar worker --server " + anyAddress.Replace(server.URL())
	if settings.Token != "" {
		command += " --token-file FILE"
	}
	if server.OwnCertificate != "" {
		fmt.Fprintf(w, "Copy %s to each machine, which knows this server by it\n", server.OwnCertificate)
		command += " --tls-ca " + filepath.Base(server.OwnCertificate)
	}
	if settings.Encrypt != nil && !*settings.Encrypt {
		command += " --no-tls"
	}
	fmt.Fprintln(w, "Add a machine with:", command)
}
