package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/standings"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

func init() { register(groupMeasure, newRatingCommand) }

type ratingCommand struct {
	con            *console.Console
	settings       tournament.Settings
	options        standings.Options
	counts, anchor string
}

func newRatingCommand(con *console.Console) *cobra.Command {
	r := &ratingCommand{con: con, settings: tournament.DefaultSettings()}
	cmd := &cobra.Command{
		Use:   "rating DIR|PGN... | --pentanomial a,b,c,d,e",
		Short: "Work out Elo and an SPRT from games or counts",
		Long: `Work out Elo with its interval, nElo, the likelihood of superiority and an SPRT.

Give any number of tournaments' folders and PGN files, or - for standard input. A file
may come from any match runner, and be plain or compressed. A player is known by what
played, whatever its name, and the commits of an engine are listed in their order.`,
		Example: `  spar rating games.pgn
  spar rating tests/* --anchor 0a1b2c3=2800
  spar rating --pentanomial 120,441,787,516,166 --sprt 0,5`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&r.counts, "pentanomial", "", "`COUNTS` of the pairs of games that scored 0, ½, 1, 1½ and 2 points")
	flags.StringVar(&r.options.Player, "player", "",
		"give results from the side of `NAME` (default: whoever first has White)")
	flags.BoolVar(&r.options.Unpaired, "unpaired", false, "rate single games instead of pairs, as cutechess does")
	flags.BoolVar(&r.options.SkipInvalid, "skip-invalid", false, "leave out games that cannot be read, and count them")
	addAnchorFlag(cmd, &r.anchor)
	addSPRTFlags(cmd, &r.settings)
	cmd.MarkFlagsMutuallyExclusive("pentanomial", "anchor")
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
	counts, err := parsePentanomial(r.counts)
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

func (r *ratingCommand) rateGames(ctx context.Context, paths []string, test *rating.SPRT) (err error) {
	r.options.Test, r.options.Stdin = test, r.con.Stdin
	r.options.Anchor, err = optionalAnchor(r.anchor)
	if err != nil {
		return err
	}
	result, err := standings.Rate(ctx, paths, r.options)
	if errors.As(err, new(*pgn.Error)) {
		return fmt.Errorf("%w; --skip-invalid leaves such games out", err)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		r.con.Warn(warning)
	}
	return r.con.Print(result, func(w io.Writer) {
		report.PrintConditions(w, result.Conditions)
		report.PrintStandings(w, result.Pairings, result.Ratings, test)
		report.PrintCommits(w, result.Commits)
	})
}

func addAnchorFlag(cmd *cobra.Command, anchor *string) {
	cmd.Flags().StringVar(anchor, "anchor", "",
		"fix one rating, as `NAME=ELO`; the name may be the start of a commit's hash")
}

func optionalAnchor(text string) (*standings.Anchor, error) {
	if text == "" {
		return nil, nil
	}
	anchor, err := standings.ParseAnchor(text)
	if err != nil {
		return nil, usagef("--anchor: %w", err)
	}
	return anchor, nil
}

// maxCount keeps sums of counts within an int and exact in a float64.
const maxCount = 200_000_000

// parsePentanomial reads five counts joined by commas, such as "1,2,4,2,1".
// It allows the brackets and spaces with which match runners print them.
func parsePentanomial(text string) (rating.Pentanomial, error) {
	var counts rating.Pentanomial
	fields := strings.Split(strings.Trim(text, "[] \t"), ",")
	if len(fields) != len(counts) {
		return counts, fmt.Errorf("%q has %d counts, want 5: the pairs that scored 0, ½, 1, 1½ and 2 points",
			text, len(fields))
	}
	for i, field := range fields {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || n < 0 || n > maxCount {
			return counts, fmt.Errorf("count %q is not a whole number from 0 to %d", field, maxCount)
		}
		counts[i] = n
	}
	return counts, nil
}
