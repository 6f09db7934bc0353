package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
)

// unknown stands for a figure that the games cannot support.
const unknown = "–"

// Elo formats an estimate with the half-width of its interval, either of which
// may be unknown: +14.3 ± 7.7.
func Elo(elo, halfWidth *float64) string {
	if elo == nil {
		return unknown
	}
	text := signed(*elo)
	if halfWidth != nil {
		const least = 0.1 // no interval may print as zero
		text += fmt.Sprintf(" ± %.1f", max(*halfWidth, least))
	}
	return text
}

// signed formats a difference to a tenth, and never as -0.0.
func signed(x float64) string { return strings.Replace(fmt.Sprintf("%+.1f", x), "-0.0", "+0.0", 1) }

// likelihood formats a probability, which is never quite 0 or 1.
func likelihood(p *float64) string {
	const edge = 0.0005
	switch {
	case p == nil:
		return unknown
	case *p >= 1-edge:
		return ">99.9%"
	case *p <= edge:
		return "<0.1%"
	}
	return units.Percent(*p)
}

// Pairings returns one row for each pairing. A column that would be empty is left out.
func Pairings(pairings []rating.Pairing) *Table {
	type pairing = rating.Pairing
	always := func(pairing) bool { return true }
	tested := func(p pairing) bool { return p.LLR != nil }
	columns := []struct {
		title  string
		wanted func(pairing) bool
		cell   func(pairing) string
	}{
		{"Pairing", func(p pairing) bool { return p.A != "" }, func(p pairing) string { return p.A + " vs " + p.B }},
		{"Games", always, func(p pairing) string { return units.Count(p.Games()) }},
		{"W-D-L", func(p pairing) bool { return p.Wins+p.Draws+p.Losses > 0 }, func(p pairing) string {
			return fmt.Sprintf("%d-%d-%d", p.Wins, p.Draws, p.Losses)
		}},
		{"Pairs 0…2", pairing.Paired, func(p pairing) string {
			return strings.ReplaceAll(strings.Trim(fmt.Sprint(p.Pentanomial), "[]"), " ", ",")
		}},
		{"Elo", always, func(p pairing) string { return Elo(p.Elo, p.Elo95) }},
		{"nElo", always, func(p pairing) string { return Elo(p.NElo, nil) }},
		{"LOS", always, func(p pairing) string { return likelihood(p.LOS) }},
		{"Repeats", func(p pairing) bool { return p.Repeats > 0 }, func(p pairing) string {
			return units.Count(p.Repeats)
		}},
		{"Forfeits", func(p pairing) bool { return p.Forfeits > 0 }, func(p pairing) string {
			return units.Count(p.Forfeits)
		}},
		{"LLR", tested, func(p pairing) string { return fmt.Sprintf("%.2f", *p.LLR) }},
		{"Verdict", tested, func(p pairing) string { return string(p.Verdict) }},
	}
	table := &Table{Rows: make([][]string, len(pairings))}
	for _, column := range columns {
		if slices.ContainsFunc(pairings, column.wanted) {
			table.Header = append(table.Header, column.title)
			for i, p := range pairings {
				table.Rows[i] = append(table.Rows[i], column.cell(p))
			}
		}
	}
	return table
}

// CrossTable returns the rating list, with the points that each row's player
// took from each numbered opponent if there are few enough for a column each.
func CrossTable(list rating.List, pairings []rating.Pairing) *Table {
	const mostColumns = 24
	var opponents []rating.Standing
	records := map[[2]string]rating.Tally{}
	if len(list.Standings) <= mostColumns {
		opponents = list.Standings
		for _, p := range pairings {
			records[[2]string{p.A, p.B}], records[[2]string{p.B, p.A}] = p.Tally, p.Reversed()
		}
	}
	points := func(points float64, games int) string {
		if games == 0 {
			return unknown
		}
		return strconv.FormatFloat(points, 'f', -1, 64) + "/" + strconv.Itoa(games)
	}
	table := NewTable("#", "Engine", "Elo", "Points")
	for i := range opponents {
		table.Header = append(table.Header, "vs "+strconv.Itoa(i+1))
	}
	for i, player := range list.Standings {
		place, elo := strconv.Itoa(i+1), Elo(player.Elo, player.Elo95)
		row := []string{place, player.Name, elo, points(player.Points, player.Games)}
		for _, opponent := range opponents {
			record := records[[2]string{player.Name, opponent.Name}]
			row = append(row, points(record.Points(), record.Games()))
		}
		table.Add(row...)
	}
	return table
}

// SPRT describes a test in one line.
func SPRT(test rating.SPRT) string {
	unit := eloUnit(test)
	lower, upper := test.Bounds()
	return fmt.Sprintf("SPRT: H0 is %g %s and H1 is %g %s; an LLR of %.2f accepts H0 and %.2f accepts H1",
		test.Elo0, unit, test.Elo1, unit, lower, upper)
}
