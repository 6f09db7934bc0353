// Package report presents the results of jobs, as tables and sentences. The packages
// under it make HTML pages of them, and lay out weights.
package report

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/sparchess/spar/cmd/spar/internal/words"
)

// A Table is rows of text under a header. Columns that hold only numbers are
// aligned to the right, and the others to the left.
type Table struct {
	Header []string // may be empty, as for a list of names and values
	Rows   [][]string
}

// NewTable returns an empty table with the given column titles, if any.
func NewTable(header ...string) *Table {
	return &Table{Header: header}
}

// Add appends a row.
func (t *Table) Add(cells ...string) {
	t.Rows = append(t.Rows, cells)
}

// Lead moves the named columns, where the table has them, to the front.
func (t *Table) Lead(titles ...string) *Table {
	for _, title := range slices.Backward(titles) {
		if column := slices.Index(t.Header, title); column > 0 {
			for _, row := range append([][]string{t.Header}, t.Rows...) {
				cell := row[column]
				copy(row[1:], row[:column])
				row[0] = cell
			}
		}
	}
	return t
}

// String lays the table out in columns, one line a row.
func (t *Table) String() string {
	rows := t.Rows
	if len(t.Header) > 0 {
		rows = append([][]string{t.Header}, rows...)
	}
	var widths []int
	var numeric []bool
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths, numeric = append(widths, 0), append(numeric, t.IsNumeric(column))
			}
			widths[column] = max(widths[column], uniseg.StringWidth(words.Printable(cell)))
		}
	}

	var text strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for column, cell := range row {
			cell = words.Printable(cell)
			padding := strings.Repeat(" ", widths[column]-uniseg.StringWidth(cell))
			if numeric[column] {
				cells[column] = padding + cell
			} else {
				cells[column] = cell + padding
			}
		}
		text.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return text.String()
}

// IsNumeric reports whether every cell of a column starts like a number or is a
// placeholder for one. A table without a header has no numeric columns.
func (t *Table) IsNumeric(column int) bool {
	for _, row := range t.Rows {
		if column >= len(row) {
			continue
		}
		if rest := strings.TrimLeft(row[column], "+-−–±<>#. "); rest != "" && !unicode.IsDigit(rune(rest[0])) {
			return false
		}
	}
	return len(t.Header) > 0
}
