package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/tune"
)

// rewrite puts the new weights into the engine's source. If that fails, they are still kept in some file.
func (t *tuneCommand) rewrite(result tune.TraceResult) ([]tune.Change, error) {
	changes, err := result.Rewrite()
	if err == nil {
		return changes, nil
	}
	kept := t.out
	if kept == "" {
		file, createErr := os.CreateTemp("", "spar-terms-*.txt")
		if createErr != nil {
			return nil, err
		}
		_ = file.Close() // It is empty.
		kept = file.Name()
		if safefile.WriteFile(kept, result.Source) != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w\nThe new weights are in %s", err, kept)
}

// printChanges gives a row to each array or single term.
func printChanges(w io.Writer, changes []tune.Change) {
	if len(changes) == 0 {
		fmt.Fprintln(w, "No number changed.")
		return
	}
	arrayOf := func(c tune.Change) string {
		name, _, _ := strings.Cut(c.Term, "[")
		return name
	}
	table := report.NewTable("Rewrote", "Name", "Numbers", "Largest change")
	for len(changes) > 0 {
		first := changes[0]
		count := slices.IndexFunc(changes, func(c tune.Change) bool {
			return c.File != first.File || arrayOf(c) != arrayOf(first)
		})
		if count < 0 {
			count = len(changes)
		}
		largest := slices.MaxFunc(changes[:count], func(a, b tune.Change) int {
			return cmp.Compare(math.Abs(a.New-a.Old), math.Abs(b.New-b.Old))
		})
		subject := strings.TrimSpace(strings.TrimPrefix(largest.Term, arrayOf(first)) + " " + largest.Phase)
		change := strings.TrimSpace(fmt.Sprintf("%v to %v  %s", largest.Old, largest.New, subject))
		table.Add(fmt.Sprintf("%s:%d", first.File, first.Line), arrayOf(first), fmt.Sprint(count), change)
		changes = changes[count:]
	}
	fmt.Fprint(w, table)
}
