package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/tune"
)

// PrintTuning prints a tuning whose weights were saved at path.
func PrintTuning(w io.Writer, result tune.Result, path string) {
	pieces := NewTable("Piece", "Value", "95% interval")
	var reasons []string
	for _, piece := range result.Weights.Variant.Pieces() {
		p, valued := result.Pieces[piece.Name]
		switch {
		case !valued:
		case p.Value == nil:
			pieces.Add(piece.Name, "-", "-")
		case p.CI95 == nil || piece.Name == result.Unit:
			pieces.Add(piece.Name, fmt.Sprintf("%.0f", *p.Value), "-")
		default:
			pieces.Add(piece.Name, fmt.Sprintf("%.0f", *p.Value), fmt.Sprintf("%.0f to %.0f", *p.Low, *p.High))
		}
		if p.Reason != "" && !slices.Contains(reasons, p.Reason) {
			reasons = append(reasons, p.Reason)
		}
	}
	if result.Unit != "" {
		fmt.Fprintf(w, "%sValues are against the %s, by the games' results alone.\n", pieces, result.Unit)
	}
	for _, reason := range reasons {
		fmt.Fprintf(w, "Some are missing: %s.\n", words.Printable(reason))
	}
	fmt.Fprintf(w, "\n%s", fitTable(result, path))
}

// PrintTrace prints the tuning of a tracer's terms, which were saved at path.
func PrintTrace(w io.Writer, result tune.TraceResult, path string) {
	const shown, z95 = 16, 1.96
	margin := func(standard *float64) string {
		if standard == nil {
			return "-"
		}
		return fmt.Sprintf("%.0f", z95**standard)
	}
	terms := NewTable("Term", "Middlegame", "±95%", "Endgame", "±95%")
	for _, t := range result.Terms[:min(shown, len(result.Terms))] {
		middlegame, endgame := fmt.Sprint(t.Middlegame), fmt.Sprint(t.Endgame)
		terms.Add(t.Term, middlegame, margin(t.MiddlegameError), endgame, margin(t.EndgameError))
	}
	fmt.Fprint(w, terms)
	if more := len(result.Terms) - shown; more > 0 {
		fmt.Fprintf(w, "and %s more, which --errors lists\n", units.Count(more))
	}
	if result.NoErrors != "" {
		fmt.Fprintf(w, "There are no errors: %s.\n", words.Printable(result.NoErrors))
	}
	fmt.Fprintln(w)
	table := fitTable(result.Result, path)
	rest := result.Rest
	table.Add("Rest of the score", fmt.Sprintf("%.1f root mean square, %.0f at most", rest.RMS, rest.Largest))
	fmt.Fprint(w, table)
}

func fitTable(result tune.Result, path string) *Table {
	table := NewTable()
	table.Add("Variant", result.Variant)
	positions := units.Count(result.Positions)
	// Where the data records no games, the tuner counts each position as one.
	if result.Games < result.Positions && !result.GamesUnknown {
		positions += " of " + units.Count(result.Games) + " games"
	}
	table.Add("Positions", positions+", "+units.Count(result.HoldoutPositions)+" held out")
	table.Add("K", fmt.Sprintf("%.3f", result.K))
	table.Add("Ridge", fmt.Sprintf("%.3g for tables, %.3g for scalars", result.Ridge, result.ScalarRidge))
	table.Add("Training loss", fmt.Sprintf("%.6f", result.TrainLoss))
	table.Add("Held-out loss", fmt.Sprintf("%.6f, from %.6f", result.HoldoutLoss, result.HoldoutLossBefore))
	table.Add("Stop", fmt.Sprintf("%s after %d passes", result.Stop, result.Passes))
	table.Add("Time", units.Seconds(result.Seconds))
	if !result.Tuned {
		path += " (not tuned: these are the starting weights)"
	}
	table.Add("Weights", path)
	return table
}

// WriteEstimates writes the tuned terms as CSV, where an unknown error is empty.
func WriteEstimates(w io.Writer, terms []tune.TermEstimate) error {
	cell := func(standard *float64) string {
		if standard == nil {
			return ""
		}
		return fmt.Sprint(*standard)
	}
	rows := [][]string{{"term", "middlegame", "middlegame_error", "endgame", "endgame_error", "observations"}}
	for _, t := range terms {
		if strings.IndexAny(t.Term, "=+-@") == 0 {
			t.Term = "'" + t.Term // A spreadsheet would run it as a formula.
		}
		rows = append(rows, []string{t.Term, fmt.Sprint(t.Middlegame), cell(t.MiddlegameError),
			fmt.Sprint(t.Endgame), cell(t.EndgameError), fmt.Sprint(t.Observations)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
