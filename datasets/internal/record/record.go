// Package record names the columns of a dataset, and reads their titles and
// values however people spell them.
package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/data/table"
)

// Column is one column of a dataset.
type Column int

// The columns, in a shard's order.
const (
	Variant Column = iota
	Game
	Ply
	FEN
	Move
	Score
	Result
	Termination
	Quiet
	// Mate is the moves to mate, which other tools keep beside the score.
	Mate

	// Width is the number of columns, and Stored of those that a shard has.
	Width  = int(iota)
	Stored = int(Mate)
)

// names lists each column's own name, then what other tools call it.
var names = [Width][]string{
	Variant:     {"variant"},
	Game:        {"game", "game_id"},
	Ply:         {"ply"},
	FEN:         {"fen", "position", "epd"},
	Move:        {"move"},
	Score:       {"score", "cp", "eval", "evaluation"},
	Result:      {"result", "wdl", "outcome", "label"},
	Termination: {"termination"},
	Quiet:       {"quiet"},
	Mate:        {"mate", "mate_in"},
}

func (c Column) String() string { return names[c][0] }

// Record is one row as its file has it. A column that the file lacks is null.
type Record [Width]table.Cell

// Header gives the place of each column among a file's own, or -1.
type Header [Width]int

// ScoresOnlyAdvice is for positions that have a score and no result.
const ScoresOnlyAdvice = "--scores-only takes each score's expected result"

// ParseHeader finds the columns among a file's titles, in any order and case.
// Only fen and result must be there, or fen and a score if scoresOnly is set.
func ParseHeader(titles []string, scoresOnly bool) (Header, error) {
	plain := make([]string, len(titles))
	for i, title := range titles {
		plain[i] = plainTitle(title)
	}
	var header Header
	for column := range Column(Width) {
		place := -1
		for _, name := range names[column] {
			place = slices.Index(plain, name)
			if place >= 0 {
				break
			}
		}
		if place >= 0 && slices.Contains(plain[place+1:], plain[place]) {
			return header, fmt.Errorf("two columns are called %q", plain[place])
		}
		header[column] = place
	}
	missing := func(column Column, advice string) error {
		return fmt.Errorf("no %q column among %s%s", column, Quote(strings.Join(titles, ", ")), advice)
	}
	switch scored := header[Score] >= 0 || header[Mate] >= 0; {
	case header[FEN] < 0:
		return header, missing(FEN, "")
	case scoresOnly && !scored:
		return header, missing(Score, "")
	case !scoresOnly && header[Result] < 0 && scored:
		return header, missing(Result, "; "+ScoresOnlyAdvice)
	case !scoresOnly && header[Result] < 0:
		return header, missing(Result, "")
	}
	return header, nil
}

// IsFENTitle reports whether a title names the column of positions.
func IsFENTitle(title string) bool { return slices.Contains(names[FEN], plainTitle(title)) }

// plainTitle turns ` Score (cp)` into "score" and "Game ID" into "game_id".
func plainTitle(title string) string {
	title, _, _ = strings.Cut(title, "(")
	title = strings.Trim(strings.TrimSpace(title), `"'#`)
	return strings.Join(strings.Fields(strings.ToLower(title)), "_")
}

// Quote quotes the start of a user's text for a message.
func Quote(text string) string {
	const most = 80
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

// Field makes a cell of a field, in which the usual words for nothing are null.
func Field(field string) table.Cell {
	field = strings.TrimSpace(field)
	const longestWord = 4
	if field == "" || len(field) <= longestWord && field[len(field)-1]-'0' > 9 {
		switch strings.ToLower(field) {
		case "", "-", "na", "n/a", "#n/a", "nan", "null", "none", `\n`:
			return table.Cell{}
		}
	}
	return table.Cell{Kind: table.Text, Text: field}
}

// At gives one row of cells that lie row after row.
func At(cells []table.Cell, row int) *Record { return (*Record)(cells[row*Width:]) }
