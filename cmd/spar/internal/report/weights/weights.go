// Package weights lays evaluation weights out: as tables and boards for a
// terminal, and as source code for other engines.
package weights

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/rules"
)

// A Sheet is a set of weights by name.
type Sheet struct {
	Variant string `json:"variant"`
	Note    string `json:"note"`
	// Hidden is the size of the network that the sheet sums up, if it does.
	Hidden int `json:"hidden,omitempty"`
	// Pieces lacks the royal piece, which has no value.
	Pieces  map[string]Pair  `json:"pieces"`
	Squares map[string]Table `json:"squares"`
	// Terms holds every other group that is not all zero.
	Terms map[eval.Group]map[string]Pair `json:"terms"`

	weights *eval.Weights
}

// A Pair is one term's weights.
type Pair struct {
	Middlegame eval.Score `json:"middlegame"`
	Endgame    eval.Score `json:"endgame"`
}

// A Table is a piece's square table, from a1 along each rank of the game's board.
type Table struct {
	Middlegame []eval.Score `json:"middlegame"`
	Endgame    []eval.Score `json:"endgame"`
}

// NewSheet returns the sheet of w, or of its linear approximation if it is a network.
func NewSheet(w *eval.Weights) *Sheet {
	hidden := 0
	if w.Network != nil {
		hidden, w = w.Network.Hidden(), linear.Approximate(w)
	}
	s := &Sheet{
		Hidden:  hidden,
		Variant: w.Variant.String(), Note: w.Note, weights: w,
		Pieces: map[string]Pair{}, Squares: map[string]Table{}, Terms: map[eval.Group]map[string]Pair{},
	}
	used := w.Groups()
	for i, t := range eval.Terms(w.Variant) {
		switch pair := Pair(w.Values[i]); {
		case t.Group == eval.Pieces:
			s.Pieces[t.Name] = pair
		case t.Group != eval.Squares && slices.Contains(used, t.Group):
			if s.Terms[t.Group] == nil {
				s.Terms[t.Group] = map[string]Pair{}
			}
			s.Terms[t.Group][t.Name] = pair
		}
	}
	for _, piece := range w.Variant.Pieces() {
		s.Squares[piece.Name] = newTable(w, piece.Kind)
	}
	return s
}

func newTable(w *eval.Weights, kind rules.Kind) (table Table) {
	for rank := range w.Variant.Ranks() {
		for file := range w.Variant.Files() {
			pair := w.Table(kind)[rules.SquareAt(file, rank)]
			table.Middlegame = append(table.Middlegame, pair.Middlegame)
			table.Endgame = append(table.Endgame, pair.Endgame)
		}
	}
	return table
}

// namedTerms lists the terms of s.Terms in the order of the weights file.
func (s *Sheet) namedTerms() []eval.Term {
	return slices.DeleteFunc(eval.Terms(s.weights.Variant), func(t eval.Term) bool { return s.Terms[t.Group] == nil })
}

// Print writes the note, the piece values, the named terms and the boards.
func (s *Sheet) Print(w io.Writer) {
	fmt.Fprintf(w, "%s (%s)\n", s.weights.Variant.Info().Title, s.Variant)
	for line := range strings.Lines(s.Note) {
		fmt.Fprintln(w, words.Printable(strings.TrimSpace(line)))
	}
	s.print(w, "%d")
}

// print writes all but the heading, with each number in the given format.
func (s *Sheet) print(w io.Writer, format string) {
	number := func(score eval.Score) string {
		if score == 0 {
			return "0"
		}
		return fmt.Sprintf(format, score)
	}
	variant := s.weights.Variant
	pieces := report.NewTable("Piece", "Middlegame", "Endgame", "With table's mean")
	for _, piece := range variant.Pieces() {
		if pair, ok := s.Pieces[piece.Name]; ok {
			worth := words.Worth(s.weights, piece.Kind)
			pieces.Add(piece.Name, number(pair.Middlegame), number(pair.Endgame), number(worth))
		}
	}
	fmt.Fprintf(w, "\n%s", pieces)

	terms := report.NewTable("Term", "Middlegame", "Endgame")
	for _, t := range s.namedTerms() {
		pair := s.Terms[t.Group][t.Name]
		terms.Add(t.Key(), number(pair.Middlegame), number(pair.Endgame))
	}
	if len(terms.Rows) > 0 {
		fmt.Fprintf(w, "\n%s", terms)
	}

	for _, piece := range variant.Pieces() {
		if slices.ContainsFunc(s.weights.Table(piece.Kind), func(p eval.Pair) bool { return p != eval.Pair{} }) {
			s.printBoards(w, piece, number)
		}
	}
}

// printBoards writes a piece's middlegame table beside its endgame table, or on a wide board above it.
func (s *Sheet) printBoards(w io.Writer, piece rules.PieceInfo, number func(eval.Score) string) {
	variant, table := s.weights.Variant, s.Squares[piece.Name]
	width, rankWidth := len("-10"), len(strconv.Itoa(variant.Ranks()))
	for _, score := range slices.Concat(table.Middlegame, table.Endgame) {
		width = max(width, len(number(score)))
	}
	boards := func(heading string, halves ...[]eval.Score) {
		line := func(label string, cell func(half []eval.Score, file int) string) {
			fmt.Fprintf(w, "%*s", rankWidth, label)
			for i, half := range halves {
				fmt.Fprint(w, strings.Repeat("  |", i))
				for file := range variant.Files() {
					fmt.Fprintf(w, " %*s", width, cell(half, file))
				}
			}
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "\n%s\n", heading)
		for rank := variant.Ranks() - 1; rank >= 0; rank-- {
			line(strconv.Itoa(rank+1), func(half []eval.Score, file int) string {
				if square := rules.SquareAt(file, rank); variant.CanStand(piece.Kind, square) {
					return number(half[rank*variant.Files()+file])
				}
				return "."
			})
		}
		line("", func(_ []eval.Score, file int) string { return string(rune('a' + file)) })
	}

	name := words.Capitalize(piece.Name)
	if variant.Files() > rules.NarrowFiles {
		boards(name+", middlegame", table.Middlegame)
		boards(name+", endgame", table.Endgame)
		return
	}
	heading := fmt.Sprintf("%-*s  | endgame", rankWidth+variant.Files()*(width+1), name+", middlegame")
	boards(heading, table.Middlegame, table.Endgame)
}
