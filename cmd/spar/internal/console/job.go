package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/selfplay"
)

// Show shows a job's progress. A match's standings stand above the bar on a
// terminal, and elsewhere give the progress lines a score.
func (c *Console) Show(progress selfplay.Progress) {
	bar := c.Start(progress.Task, progress.Unit)
	switch {
	case len(progress.Pairings) == 0:
		bar.Describe(progress.Detail)
	case IsTerminal(c.Stderr):
		bar.drawStandings(progress)
	default:
		bar.Describe(runningScore(progress))
	}
	bar.Update(progress.Done, progress.Total)
}

func runningScore(result selfplay.Progress) string {
	if result.Ratings != nil {
		leader := result.Ratings.Standings[0]
		switch {
		case len(report.Leaders(*result.Ratings)) != 1:
			return "no one leads"
		case leader.Elo == nil:
			return words.Printable(leader.Name) + " has won every game"
		}
		return words.Printable(leader.Name) + " leads with " + report.Elo(leader.Elo, leader.Elo95) + " Elo"
	}
	pairing := result.Pairings[0]
	score := "Elo " + report.Elo(pairing.Elo, pairing.Elo95)
	if pairing.LLR != nil {
		score += fmt.Sprintf(", LLR %.2f", *pairing.LLR)
	}
	return score
}

func (p *Bar) drawStandings(progress selfplay.Progress) {
	const (
		redrawInterval = 500 * time.Millisecond
		maxRows        = 16 // Rows that scroll off the screen could not be erased.
		noWrap, wrap   = "\x1b[?7l", "\x1b[?7h"
	)
	p.con.mu.Lock()
	defer p.con.mu.Unlock()
	if time.Since(p.rowsShown) < redrawInterval {
		return
	}
	table := report.Pairings(progress.Pairings[:min(len(progress.Pairings), maxRows)])
	if progress.Ratings != nil && progress.Pairings[0].LLR == nil {
		table = report.CrossTable(*progress.Ratings, progress.Pairings)
	}
	rows := strings.Split(strings.TrimSuffix(table.String(), "\n"), "\n")
	rows = rows[:min(len(rows), maxRows)]
	p.hide()
	fmt.Fprint(p.con.Stderr, noWrap+strings.Join(rows, "\n")+"\n"+wrap)
	p.rows, p.rowsShown = len(rows), time.Now()
}
