package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/tournament"
)

// mostConducts bounds the table of a large field, whose engines are all in its JSON.
const mostConducts = 50

// Conduct returns how each engine searched. A column that no engine fills is left out.
func Conduct(engines []tournament.Conduct) *Table {
	type conduct = tournament.Conduct
	whole := func(x float64) string { return units.Count(int64(math.Round(x))) }
	tenths := func(x float64) string { return fmt.Sprintf("%.1f", x) }
	milliseconds := func(seconds float64) string { return fmt.Sprintf("%.1f ms", 1000*seconds) }
	columns := []struct {
		title  string
		figure func(conduct) *float64
		format func(float64) string
	}{
		{"Nodes a move", func(c conduct) *float64 { return c.NodesPerMove }, whole},
		{"Depth", func(c conduct) *float64 { return c.Depth }, tenths},
		{"Nodes/s", func(c conduct) *float64 { return c.NodesPerSecond }, units.Rate},
		{"Time a move", func(c conduct) *float64 { return c.SecondsPerMove }, milliseconds},
		{"Time used", func(c conduct) *float64 { return c.TimeUsed }, units.Percent},
		{"Least left", func(c conduct) *float64 { return c.LeastSecondsLeft }, milliseconds},
	}
	table := NewTable("Engine")
	for _, c := range engines {
		table.Add(c.Name)
	}
	addColumn := func(title string, cell func(conduct) string) {
		if !slices.ContainsFunc(engines, func(c conduct) bool { return cell(c) != unknown }) {
			return
		}
		table.Header = append(table.Header, title)
		for i, c := range engines {
			table.Rows[i] = append(table.Rows[i], cell(c))
		}
	}
	for _, column := range columns {
		addColumn(column.title, func(c conduct) string {
			if figure := column.figure(c); figure != nil {
				return column.format(*figure)
			}
			return unknown
		})
	}
	addColumn("Faults", faultCounts)
	return table
}

func faultCounts(c tournament.Conduct) string {
	var counts []string
	for _, first := range c.FirstFaults {
		counts = append(counts, fmt.Sprintf("%s %s", units.Count(c.Faults[first.Cause]), first.Cause))
	}
	return cmp.Or(strings.Join(counts, ", "), unknown)
}

// PrintConduct writes how the engines searched, and their faults.
func PrintConduct(w io.Writer, engines []tournament.Conduct) {
	hasMoved := func(c tournament.Conduct) bool { return c.Moves > 0 }
	if len(engines) <= mostConducts && slices.ContainsFunc(engines, hasMoved) {
		fmt.Fprintf(w, "\n%s", Conduct(engines))
	}
	PrintFaults(w, engines)
}

// PrintFaults writes each engine's first fault of each kind, with the commands that lead to it.
func PrintFaults(w io.Writer, engines []tournament.Conduct) {
	for _, c := range engines {
		for _, first := range c.FirstFaults {
			heading := fmt.Sprintf("First %s of %s, in game %d: %s", first.Cause, c.Name, first.Game, first.Detail)
			fmt.Fprintf(w, "\n%s\n", words.Printable(heading))
			for _, command := range LastSearch(first.Commands) {
				fmt.Fprintf(w, "    %s\n", words.Printable(command))
			}
		}
	}
}

// LastSearch shortens a fault's commands to the setting up and the search in question.
// A comment stands for the game's earlier searches.
func LastSearch(commands []string) []string {
	const perSearch = 2
	first := slices.IndexFunc(commands, func(command string) bool { return strings.HasPrefix(command, "position ") })
	last := len(commands) - perSearch
	if first < 0 || first >= last {
		return commands
	}
	comment := fmt.Sprintf("# earlier searches of this game, which may matter: %d; --json lists them",
		(last-first)/perSearch)
	return slices.Concat(commands[:first], []string{comment}, commands[last:])
}
