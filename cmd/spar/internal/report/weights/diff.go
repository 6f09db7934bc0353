package weights

import (
	"fmt"
	"io"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
)

// A Diff is one set of weights minus another.
type Diff struct {
	// Changed counts the terms that differ, and Largest names the one that
	// differs most; it is empty if none does.
	Changed int    `json:"changed"`
	Largest string `json:"largest"`
	// Approximate is set if either is a network, which counts by what it values on average.
	Approximate bool `json:"sketched,omitempty"`
	// Difference is the new weights minus the old.
	Difference *Sheet `json:"difference"`
}

// NewDiff compares two sets of weights of one game, and networks by their linear approximations.
func NewDiff(before, after *eval.Weights) (*Diff, error) {
	approximate := before.Network != nil || after.Network != nil
	before = linear.Approximate(before)
	change, err := linear.Approximate(after).For(before.Variant)
	if err != nil {
		return nil, err
	}
	change.Note = ""
	d := Diff{Approximate: approximate}
	var most eval.Score
	for i, t := range eval.Terms(change.Variant) {
		pair := &change.Values[i]
		pair.Middlegame -= before.Values[i].Middlegame
		pair.Endgame -= before.Values[i].Endgame
		size := max(pair.Middlegame, -pair.Middlegame, pair.Endgame, -pair.Endgame)
		if size > 0 {
			d.Changed++
		}
		if size > most {
			most, d.Largest = size, t.Key()
		}
	}
	d.Difference = NewSheet(change)
	return &d, nil
}

// Print writes the differences as a sheet.
func (d *Diff) Print(w io.Writer) {
	if d.Approximate {
		fmt.Fprintln(w, "A network is compared by what it values on average; only a match tells which is stronger.")
	}
	if d.Changed == 0 {
		fmt.Fprintln(w, "The weights are the same.")
		return
	}
	fmt.Fprintf(w, "New minus old. Terms that differ: %d, most of all %s.\n", d.Changed, d.Largest)
	d.Difference.print(w, "%+d")
}
