package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

func init() { register(groupMeasure, newRatingCommand) }

type ratingCommand struct {
	con      *console.Console
	settings tournament.Settings
	ledger   rating.Ledger
	counts   string
	player   string
	files    []os.FileInfo // read so far
}

func newRatingCommand(con *console.Console) *cobra.Command {
	r := &ratingCommand{con: con, settings: tournament.DefaultSettings()}
	cmd := &cobra.Command{
		Use:   "rating PGN... | --pentanomial a,b,c,d,e",
		Short: "Work out Elo and an SPRT from games or counts",
		Long: `Work out Elo with its interval, nElo, the likelihood of superiority and an SPRT.

A PGN file may come from any match runner, and be plain or compressed. A
tournament's folder stands for its games, and - for standard input.`,
		Example: `  spar rating games.pgn
  spar rating --pentanomial 120,441,787,516,166 --sprt 0,5`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&r.counts, "pentanomial", "", "`COUNTS` of the pairs of games that scored 0, ½, 1, 1½ and 2 points")
	flags.StringVar(&r.player, "player", "", "give results from the side of `NAME` (default: whoever first has White)")
	flags.BoolVar(&r.ledger.Unpaired, "unpaired", false, "rate single games instead of pairs, as cutechess does")
	flags.BoolVar(&r.ledger.SkipInvalid, "skip-invalid", false, "leave out games that cannot be read, and count them")
	addSPRTFlags(cmd, &r.settings)
	return cmd
}

func (r *ratingCommand) run(cmd *cobra.Command, paths []string) error {
	test, err := r.settings.Test()
	switch counted := cmd.Flags().Changed("pentanomial"); {
	case err != nil:
		return blameFlag(cmd, err)
	case counted == (len(paths) > 0):
		return usagef("give either PGN files or --pentanomial")
	case counted:
		return r.rateCounts(test)
	}
	return r.rateGames(cmd.Context(), paths, test)
}

func (r *ratingCommand) rateCounts(test *rating.SPRT) error {
	counts, err := rating.ParsePentanomial(r.counts)
	if err != nil {
		return usagef("--pentanomial: %w", err)
	}
	// Counts of pairs do not tell a win and a loss from two draws.
	type countedPairing struct {
		rating.Pairing
		Wins   *int `json:"wins"`
		Draws  *int `json:"draws"`
		Losses *int `json:"losses"`
	}
	pairing := rating.NewPairing("", "", rating.Tally{Pentanomial: counts}, test)
	named := pairing
	named.A, named.B = "a", "b"
	result := struct {
		Games    int              `json:"games"`
		Pairings []countedPairing `json:"pairings"`
	}{pairing.Games(), []countedPairing{{Pairing: named}}}
	return r.con.Print(result, func(w io.Writer) { report.PrintStandings(w, []rating.Pairing{pairing}, nil, test) })
}

func (r *ratingCommand) rateGames(ctx context.Context, paths []string, test *rating.SPRT) error {
	for _, path := range paths {
		if err := r.read(ctx, path); errors.As(err, new(*pgn.Error)) {
			return fmt.Errorf("%w; --skip-invalid leaves such games out", err)
		} else if err != nil {
			return err
		}
	}
	account := r.ledger.Account(r.player, test)
	if err := r.checkPlayer(account.Pairings); err != nil {
		return err
	}
	for _, warning := range account.Warnings {
		r.con.Warn(warning)
	}
	result := struct {
		Games    int              `json:"games"`
		Repeats  int              `json:"repeated_games"`
		Pairings []rating.Pairing `json:"pairings"`
		Ratings  *rating.List     `json:"ratings"`
	}{Pairings: account.Pairings}
	for _, pairing := range result.Pairings {
		result.Games += pairing.Games()
		result.Repeats += pairing.Repeats
	}
	if result.Games == 0 {
		return errors.New("no game has a result between two players")
	}
	if len(result.Pairings) > 1 {
		list, err := account.List(ctx)
		if err != nil {
			return err
		}
		result.Ratings = &list
	}
	return r.con.Print(result, func(w io.Writer) { report.PrintStandings(w, result.Pairings, result.Ratings, test) })
}

// checkPlayer refuses a --player that names nobody, or several.
func (r *ratingCommand) checkPlayer(pairings []rating.Pairing) error {
	if r.player == "" || slices.ContainsFunc(pairings, func(p rating.Pairing) bool { return p.A == r.player }) {
		return nil
	}
	for _, p := range pairings {
		for _, name := range []string{p.A, p.B} {
			if strings.HasPrefix(name, r.player+" (") {
				return fmt.Errorf("several players were called %q; name one in full, as in --player %q", r.player, name)
			}
		}
	}
	return fmt.Errorf("no game has a player named %q", r.player)
}

func (r *ratingCommand) read(ctx context.Context, path string) error {
	if path == "-" {
		return r.ledger.Read(ctx, "standard input", r.con.Stdin)
	}
	file, isFolder := path, tournament.IsFolder(path)
	if isFolder {
		file = filepath.Join(path, "games.pgn")
	}
	if info, err := os.Stat(file); err == nil {
		if slices.ContainsFunc(r.files, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			r.con.Warn(words.Printable(file) + " is named more than once; its games count once")
			return nil
		}
		r.files = append(r.files, info)
	}
	if isFolder {
		return tournament.AddTo(ctx, &r.ledger, path)
	}
	return r.ledger.ReadFile(ctx, file)
}
