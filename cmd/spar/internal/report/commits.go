package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/standings"
	"github.com/sparchess/spar/cmd/spar/internal/words"
)

// PrintConditions writes what each group of tournaments was played under.
func PrintConditions(w io.Writer, groups []standings.Conditions) {
	for _, group := range groups {
		if len(groups) > 1 {
			fmt.Fprintf(w, "%s, in %s\n", words.Printable(words.And(group.Folders)), group.Variant)
		}
		PrintTerms(w, group.Terms)
	}
}

// Commits returns an engine's history, a commit to a row.
func Commits(commits []standings.Commit) *Table {
	table := NewTable("Commit", "Date", "Elo", "Step", "Subject")
	for i, c := range commits {
		date, step := unknown, Elo(c.Step, c.Step95)
		if !c.Time.IsZero() {
			date = c.Time.Format(time.DateOnly)
		}
		if c.Base != "" && c.Base != commits[i-1].Hash {
			step += " over " + ShortHash(c.Base)
		}
		if c.Fell {
			step += " (fell)"
		}
		table.Add(ShortHash(c.Hash), date, Elo(c.Elo, c.Elo95), step, shortened(c.Subject))
	}
	return table
}

// ShortHash names a commit as git's log does.
func ShortHash(hash string) string { return fmt.Sprintf("%.7s", hash) }

func shortened(subject string) string {
	const mostLetters = 60
	if letters := []rune(subject); len(letters) > mostLetters {
		return string(letters[:mostLetters-1]) + "…"
	}
	return subject
}

// Falls says in sentences where an engine's strength fell.
func Falls(commits []standings.Commit) string {
	var sentences []string
	for _, c := range commits {
		if !c.Fell {
			continue
		}
		loss := "it lost every game"
		if c.Step != nil {
			loss = Elo(c.Step, c.Step95) + " Elo"
		}
		name := ShortHash(c.Hash)
		if c.Subject != "" {
			name += " (“" + c.Subject + "”)"
		}
		sentences = append(sentences, fmt.Sprintf("Strength fell from %s to %s: %s.",
			ShortHash(c.Base), name, loss))
	}
	return cmp.Or(strings.Join(sentences, " "), "No step is a clear loss of strength.")
}

// PrintCommits writes an engine's history, if there is one.
func PrintCommits(w io.Writer, commits []standings.Commit) {
	if len(commits) > 0 {
		fmt.Fprintf(w, "\n%s\n%s\n", Commits(commits), words.Printable(Falls(commits)))
	}
}
