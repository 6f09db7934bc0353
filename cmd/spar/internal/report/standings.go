package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
)

// PrintStandings writes the pairings, the rating list if there is one, and their
// caveats. Of very many pairings it writes only their number.
func PrintStandings(w io.Writer, pairings []rating.Pairing, list *rating.List, test *rating.SPRT) {
	const mostPairings = 500
	var tables []*Table
	var notes []string
	if test != nil {
		notes = append(notes, SPRT(*test))
	}
	if len(pairings) > mostPairings {
		notes = append(notes, fmt.Sprintf("--json gives all %s pairings.", units.Count(len(pairings))))
	} else {
		tables = append(tables, Pairings(pairings))
		for _, note := range PairingNotes(pairings) {
			notes = append(notes, "Note: "+note)
		}
	}
	if list != nil {
		tables = append(tables, CrossTable(*list, pairings))
		if list.Note != "" && !slices.Contains(notes, "Note: "+list.Note) {
			notes = append(notes, "Note: "+list.Note)
		}
	}
	for i, table := range tables {
		fmt.Fprint(w, table)
		if i < len(tables)-1 || len(notes) > 0 {
			fmt.Fprintln(w)
		}
	}
	for _, note := range notes {
		fmt.Fprintln(w, words.Printable(note))
	}
}

// PairingNotes returns the pairings' caveats, each with the pairings that it is about unless that is all.
func PairingNotes(pairings []rating.Pairing) (notes []string) {
	about := map[string][]string{}
	for _, p := range pairings {
		if p.Note != "" && about[p.Note] == nil {
			notes = append(notes, p.Note)
		}
		about[p.Note] = append(about[p.Note], p.A+" vs "+p.B)
	}
	for i, note := range notes {
		if len(about[note]) < len(pairings) {
			notes[i] = words.And(about[note]) + ": " + note
		}
	}
	return notes
}
