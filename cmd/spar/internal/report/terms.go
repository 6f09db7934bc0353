package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Terms returns the conditions of a match, one to a row.
func Terms(terms selfplay.Terms) *Table {
	table := NewTable()
	table.Add("Limit", limits(terms.Limits))
	table.Add("Openings", openings(terms))
	table.Add("Adjudication", adjudication(terms.Adjudication))
	return table
}

// PrintTerms writes the conditions of a match, and a blank line.
func PrintTerms(w io.Writer, terms selfplay.Terms) {
	for _, row := range Terms(terms).Rows {
		fmt.Fprintf(w, "%s: %s\n", row[0], words.Printable(row[1]))
	}
	fmt.Fprintln(w)
}

func limits(byEngine map[string]tournament.Limit) string {
	const mostNamed = 4
	engines := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(byEngine)) {
		limit := byEngine[name].Describe()
		engines[limit] = append(engines[limit], name)
	}
	var parts []string
	for _, limit := range slices.Sorted(maps.Keys(engines)) {
		switch names := engines[limit]; {
		case len(engines) == 1:
			return limit
		case len(names) > mostNamed:
			parts = append(parts, fmt.Sprintf("%s for %d engines", limit, len(names)))
		default:
			parts = append(parts, limit+" for "+words.And(names))
		}
	}
	return strings.Join(parts, "; ")
}

func openings(terms selfplay.Terms) string {
	o := terms.Openings
	text := "no book"
	switch {
	case o.Book != "":
		text = fmt.Sprintf("%s, %s", o.Book, o.Order)
	case o.Starts > 0:
		text = fmt.Sprintf("%d starts of Chess960", o.Starts)
	}
	switch {
	case o.RandomPlies == 0:
		return text + "; no random plies"
	case o.MaxImbalance == 0:
		return fmt.Sprintf("%s; %d random plies", text, o.RandomPlies)
	}
	return fmt.Sprintf("%s; %d random plies, within %d centipawns", text, o.RandomPlies, o.MaxImbalance)
}

func adjudication(a selfplay.Adjudication) string {
	var rules []string
	if a.WinPlies > 0 {
		rules = append(rules, fmt.Sprintf("a win after %d plies at %d centipawns", a.WinPlies, a.WinScore))
	}
	if a.DrawPlies > 0 {
		draw := fmt.Sprintf("a draw after %d plies within %d, from ply %d", a.DrawPlies, a.DrawScore, a.DrawAfter)
		rules = append(rules, draw)
	}
	if a.MaxPlies > 0 {
		rules = append(rules, fmt.Sprintf("a draw at ply %d", a.MaxPlies))
	}
	if rules == nil {
		return "none"
	}
	return strings.Join(rules, "; ")
}
