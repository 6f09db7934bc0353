package main

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/selfplay/tournament"
)

// A scoreboard shows a running tournament: on a terminal as a table that is
// redrawn above the progress bar, and elsewhere as a score in the progress lines.
type scoreboard struct {
	con *console
	bar *progress

	mu    sync.Mutex // A warning may come from any goroutine.
	drawn time.Time
	rows  int // of the table now on the screen
}

func (b *scoreboard) show(result tournament.Result) {
	b.mu.Lock()
	defer b.mu.Unlock()
	const redrawInterval = 500 * time.Millisecond
	switch {
	case !isTerminal(b.con.stderr):
		b.bar.describe(runningScore(result))
	case time.Since(b.drawn) >= redrawInterval:
		b.draw(result)
	}
	b.bar.update(result.Games, result.Planned)
}

func runningScore(result tournament.Result) string {
	if result.Ratings != nil {
		leader := result.Ratings.Standings[0]
		switch {
		case len(report.Leaders(*result.Ratings)) != 1:
			return "no one leads"
		case leader.Elo == nil:
			return report.Printable(leader.Name) + " has won every game"
		}
		return fmt.Sprintf("%s leads with %s Elo", report.Printable(leader.Name), report.Elo(leader.Elo, leader.Elo95))
	}
	pairing := result.Pairings[0]
	score := "Elo " + report.Elo(pairing.Elo, pairing.Elo95)
	if pairing.LLR != nil {
		score += fmt.Sprintf(", LLR %.2f", *pairing.LLR)
	}
	return score
}

func (b *scoreboard) draw(result tournament.Result) {
	const maxRows = 16 // Rows that scroll off the screen could not be erased.
	table := report.Pairings(result.Pairings[:min(len(result.Pairings), maxRows)])
	if result.Ratings != nil && result.Pairings[0].LLR == nil {
		table = report.CrossTable(*result.Ratings, result.Pairings)
	}
	rows := strings.Split(strings.TrimSuffix(table.String(), "\n"), "\n")
	rows = rows[:min(len(rows), maxRows)]

	const noWrap, wrap = "\x1b[?7l", "\x1b[?7h"
	b.replace(noWrap + strings.Join(rows, "\n") + "\n" + wrap)
	b.rows, b.drawn = len(rows), time.Now()
}

// replace writes text where the table was.
func (b *scoreboard) replace(text string) {
	b.con.mu.Lock()
	defer b.con.mu.Unlock()
	b.bar.hide()
	if b.rows > 0 {
		text = fmt.Sprintf("\r\x1b[%dA\x1b[J%s", b.rows, text)
	}
	fmt.Fprint(b.con.stderr, text)
	b.rows, b.drawn = 0, time.Time{}
}

// warn writes a warning above the table.
func (b *scoreboard) warn(message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replace("")
	b.con.warn(report.Printable(message))
}

func (b *scoreboard) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replace("")
}
