package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/cluster"
)

// A secret never comes as a flag's value, which other users could read in the
// list of processes.
const (
	tokenVariable       = "SPAR_TOKEN"
	credentialsVariable = "SPAR_CREDS"
	userVariable        = "SPAR_USER"
	passwordVariable    = "SPAR_PASSWORD"
)

// serverFlags say how to reach a NATS server.
type serverFlags struct {
	access                  cluster.Access
	tokenFile, passwordFile string
	lease                   time.Duration

	client *cluster.Client // of the runner, if there is one
}

// addServerFlags adds --server and the flags that go with it.
func addServerFlags(cmd *cobra.Command, usage string) *serverFlags {
	var s serverFlags
	flags := cmd.Flags()
	flags.StringVar(&s.access.URL, "server", "", usage)
	flags.Var(inputFile(&s.tokenFile), "token-file",
		"read the server's token from `FILE` (default: $"+tokenVariable+")")
	flags.StringVar(&s.access.User, "user", "", "log in to the server as `NAME` (default: $"+userVariable+")")
	flags.Var(inputFile(&s.passwordFile), "password-file",
		"read that user's password from `FILE` (default: $"+passwordVariable+")")
	flags.Var(inputFile(&s.access.Credentials), "creds", "NATS credentials `FILE` (default: $"+credentialsVariable+")")
	flags.Var(inputFile(&s.access.TLS.CA), "tls-ca",
		"know the server by `FILE`: the server.pem of spar serve, or the CA of its certificate")
	flags.Var(inputFile(&s.access.TLS.Cert), "tls-cert", "client certificate `FILE`, for a server that asks for one")
	flags.Var(inputFile(&s.access.TLS.Key), "tls-key", "key `FILE` of the client certificate")
	flags.BoolVar(&s.access.NoTLS, "no-tls", false, "send the secret unencrypted, even to another machine")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return &s
}

// addSubmitterFlags lets a command that plays games use a cluster.
func addSubmitterFlags(cmd *cobra.Command) *serverFlags {
	s := addServerFlags(cmd, "play on the workers of the NATS server at `URL`, and not here")
	cmd.Flags().DurationVar(&s.lease, "lease", cluster.DefaultLease,
		"give a job to another worker when its own is silent for `D`")
	return s
}

func (s *serverFlags) connect(ctx context.Context, con *console.Console) (*cluster.Client, error) {
	if s.access.URL == "" {
		return nil, usagef("--server is required")
	}
	access := s.access
	access.Credentials = cmp.Or(access.Credentials, os.Getenv(credentialsVariable))
	var err error
	access.Token, err = readSecret("token", s.tokenFile, tokenVariable)
	if err != nil {
		return nil, err
	}
	access.Password, err = readSecret("password", s.passwordFile, passwordVariable)
	if err != nil {
		return nil, err
	}
	access.User = cmp.Or(access.User, os.Getenv(userVariable))
	if access.User == "" && s.passwordFile != "" {
		return nil, usagef("--password-file needs --user")
	}
	return cluster.Connect(ctx, access, func(message string) { con.Note(words.Printable(message)) })
}

// attach makes a job play on the server's workers, if one is named. Call close when done.
func (s *serverFlags) attach(cmd *cobra.Command, con *console.Console, options *selfplay.Options) (err error) {
	const leastLease = 100 * time.Millisecond
	if !cmd.Flags().Changed("server") {
		return nil
	}
	if s.lease < leastLease {
		return usagef("--lease must be at least %v, not %v", leastLease, s.lease)
	}
	settings := cluster.RunSettings{Title: strings.TrimSpace(cmd.Name() + " " + options.Dir), Lease: s.lease}
	if options.Dir != "" {
		settings.Folder, err = filepath.Abs(options.Dir)
	}
	if err != nil {
		return err
	}
	s.client, err = s.connect(cmd.Context(), con)
	if err != nil {
		return err
	}
	options.Runner = s.client.Runner(settings)
	return nil
}

func (s *serverFlags) close() {
	if s.client != nil {
		s.client.Close()
	}
}

// readSecret returns the secret in a file or, without one, in an environment variable.
func readSecret(kind, path, variable string) (string, error) {
	if path == "" {
		return strings.TrimSpace(os.Getenv(variable)), nil
	}
	const maxBytes = 4096
	var secret string
	err := textin.Read(path, func(text *textin.Text) error {
		data, err := io.ReadAll(io.LimitReader(text, maxBytes+1))
		secret = strings.TrimSpace(string(data))
		if err == nil && (secret == "" || len(data) > maxBytes || strings.ContainsAny(secret, "\r\n")) {
			err = fmt.Errorf("%s: want a %s of at most %d bytes, alone on one line", path, kind, maxBytes)
		}
		return err
	})
	return secret, err
}
