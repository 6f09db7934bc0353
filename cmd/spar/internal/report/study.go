package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
)

// A Measure is one of the figures that a study gives for each set-up and budget.
type Measure struct {
	Title, Unit, Meaning string
	Scale                float64
	Of                   func(study.Balance) study.Estimate
}

// Measures lists a study's figures, the first player's score first.
func Measures() []Measure {
	return []Measure{
		{
			Title: "First player's score", Unit: "%", Scale: 100,
			Meaning: "The share of the points, with a draw as half. The line is at 50%.",
			Of:      func(b study.Balance) study.Estimate { return b.FirstPlayerScore },
		},
		{
			Title: "Draws", Unit: "%", Scale: 100,
			Meaning: "Games that were stopped for their length count as draws.",
			Of:      func(b study.Balance) study.Estimate { return b.DrawRate },
		},
		{
			Title: "Length", Unit: "plies", Scale: 1,
			Meaning: "A ply is one move by one side.",
			Of:      func(b study.Balance) study.Estimate { return b.Plies },
		},
		{
			Title: "Branching factor", Unit: "moves", Scale: 1,
			Meaning: "The mean number of legal moves.",
			Of:      func(b study.Balance) study.Estimate { return b.Branching },
		},
	}
}

// Estimate formats a value with its interval, times a scale: 54.0 (51.1 to 56.9).
func Estimate(e *study.Estimate, scale float64, decimals int) string {
	switch {
	case e == nil:
		return unknown
	case e.CI95[0] == e.CI95[1]:
		return fmt.Sprintf("%.*f", decimals, scale*e.Value)
	}
	return fmt.Sprintf("%.[1]*f (%.[1]*[3]f to %.[1]*[4]f)", decimals, scale*e.Value, scale*e.CI95[0], scale*e.CI95[1])
}

// PrintStudy writes a study's tables for a terminal.
func PrintStudy(w io.Writer, result study.Result) {
	fmt.Fprintf(w, "%s\n%s\n\n%s", StudyAnswer(result), StudyPlayers(result), balance(result.Setups))
	if len(result.Differences) > 0 {
		fmt.Fprintf(w, "\n%s", Differences(result.Differences))
	}
	for _, setup := range result.Setups {
		fmt.Fprintf(w, "\n%s: %s\n", setup.Name, setup.FEN)
		tables := []*Table{
			ForcedWins(setup.ForcedWins), Endings(setup.Budgets),
			FirstMoves(setup.FirstMoves), OddsValues(setup.Pieces),
		}
		for _, table := range tables {
			if len(table.Rows) > 0 {
				fmt.Fprintf(w, "\n%s", table)
			}
		}
	}
	fmt.Fprintf(w, "\n%s games, random up to ply %d, seed %d. Ranges are 95%% intervals.\n",
		units.Count(result.Games), result.RandomPlies, result.Seed)
	if len(result.Differences) > 0 {
		fmt.Fprintln(w, "Those of the differences are wider, so that all of them hold together.")
	}
}

// balance returns every measure of every set-up at each budget.
func balance(setups []study.SetupResult) *Table {
	table := NewTable("Set-up", "Nodes", "Games")
	for _, m := range Measures() {
		table.Header = append(table.Header, m.Title+", "+m.Unit)
	}
	for _, setup := range setups {
		for _, balance := range setup.Budgets {
			games := balance.Wins + balance.Draws + balance.Losses
			row := []string{setup.Name, units.Count(balance.Nodes), units.Count(games)}
			for _, m := range Measures() {
				row = append(row, Estimate(new(m.Of(balance)), m.Scale, 1))
			}
			table.Add(row...)
		}
	}
	return table
}

// Differences returns how far each set-up's measures lie from the first set-up's.
// There must be at least one.
func Differences(differences []study.Difference) *Table {
	table := NewTable("Minus "+differences[0].Against, "Nodes")
	for _, m := range Measures() {
		table.Header = append(table.Header, m.Title+", "+m.Unit)
	}
	for _, d := range differences {
		row := []string{d.Setup, units.Count(d.Nodes)}
		change := study.Balance{
			FirstPlayerScore: d.FirstPlayerScore, DrawRate: d.DrawRate, Plies: d.Plies, Branching: d.Branching,
		}
		for _, m := range Measures() {
			e := m.Of(change)
			low, high := signed(m.Scale*e.CI95[0]), signed(m.Scale*e.CI95[1])
			row = append(row, fmt.Sprintf("%s (%s to %s)", signed(m.Scale*e.Value), low, high))
		}
		table.Add(row...)
	}
	return table
}

// Endings returns the share of each ending at each budget, in the order of the largest.
func Endings(budgets []study.Balance) *Table {
	table := NewTable("Ending")
	for _, balance := range budgets {
		table.Header = append(table.Header, "% at "+units.Count(balance.Nodes)+" nodes")
	}
	rows := map[rules.Termination][]string{}
	for b, balance := range slices.Backward(budgets) {
		for _, ending := range balance.Endings {
			if rows[ending.Termination] == nil {
				zeros := slices.Repeat([]string{"0"}, len(budgets))
				rows[ending.Termination] = append([]string{string(ending.Termination)}, zeros...)
				table.Add(rows[ending.Termination]...)
			}
			rows[ending.Termination][1+b] = Estimate(&ending.Share, 100, 1)
		}
	}
	return table
}

// ForcedWins returns the lines that decide a game at once.
func ForcedWins(wins []study.ForcedWin) *Table {
	table := NewTable("Forced after the first move", "Result", "Ending")
	for _, win := range wins {
		table.Add(win.Line, win.Result, string(win.Termination))
	}
	return table
}

// FirstMoves returns the best few of a set-up's first moves.
func FirstMoves(moves []study.FirstMove) *Table {
	const shown = 10
	table := NewTable(fmt.Sprintf("Of %d first moves", len(moves)), "Search", "Score, %", "Games")
	for _, move := range moves[:min(len(moves), shown)] {
		searched := words.Score(eval.Score(move.Centipawns))
		table.Add(move.SAN, searched, Estimate(move.Score, 100, 1), units.Count(move.Games))
	}
	return table
}

// OddsValues returns each piece's value by odds games, beside those of the weights that played.
func OddsValues(pieces []study.PieceValue) *Table {
	table := NewTable("Piece", "Odds games", "Weights, middlegame", "Endgame")
	for _, piece := range pieces {
		middlegame, endgame := fmt.Sprintf("%.0f", piece.Middlegame), fmt.Sprintf("%.0f", piece.Endgame)
		table.Add(piece.Piece, Estimate(piece.Odds, 1, 0), middlegame, endgame)
	}
	return table
}
