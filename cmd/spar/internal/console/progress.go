package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/sparchess/spar/internal/units"
)

const (
	// barInterval is the least time between two drawings of a bar.
	barInterval = 100 * time.Millisecond
	// lineInterval is the least time between two plain lines in a log.
	lineInterval = 10 * time.Second
)

// A Bar shows on stderr how far one piece of work has come: as a bar with
// rate and time left on a terminal, and as an occasional plain line elsewhere.
type Bar struct {
	con         *Console
	label, unit string
	detail      string
	done, total int64

	began       time.Time // of the first update
	doneAtFirst int64     // work that was resumed does not count toward the rate
	shown       time.Time
	rows        int // of the standings that stand above the bar
	rowsShown   time.Time
	bar         *progressbar.ProgressBar // nil until drawn, and in a log
}

// Start begins to show a piece of work, such as ("Playing", "games"),
// and ends the one before it, or goes on with that if it has the same label.
// Nothing appears before the first update.
func (c *Console) Start(label, unit string) *Bar {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running == nil || c.running.label != label {
		c.running.hide()
		c.running = &Bar{con: c, label: label, unit: unit}
	}
	return c.running
}

// Update records that done of total units are finished; a total of 0 is unknown.
// It is cheap enough to call for every game.
func (p *Bar) Update(done, total int64) {
	p.con.mu.Lock()
	defer p.con.mu.Unlock()
	p.advance(done, total, time.Now())
}

// Describe sets a short text, such as a running score, shown beside the count.
func (p *Bar) Describe(detail string) {
	p.con.mu.Lock()
	defer p.con.mu.Unlock()
	p.detail = detail
}

// EndProgress takes any bar off the screen, as the end of every command does.
func (c *Console) EndProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	c.running = nil
}

func (p *Bar) advance(done, total int64, now time.Time) {
	if p.con.running != p {
		return
	}
	if p.began.IsZero() {
		p.began, p.shown, p.doneAtFirst = now, now, done
	}
	if total != p.total {
		p.hide()
		p.bar = nil
	}
	p.done, p.total = done, total

	switch waited := now.Sub(p.shown); {
	case waited < barInterval:
		return
	case IsTerminal(p.con.Stderr):
		p.draw(now)
	case waited >= lineInterval:
		fmt.Fprintf(p.con.Stderr, "%s: %s\n", p.label, p.status(now))
	default:
		return
	}
	p.shown = now
}

// status returns the count, rate and time left. They are worked out here, as
// the bar's own figures would count resumed work as done in no time.
func (p *Bar) status(now time.Time) string {
	count := units.Count(p.done)
	if p.total > 0 {
		count += "/" + units.Count(p.total)
	}
	parts := []string{count + " " + p.unit}
	rate := float64(p.done-p.doneAtFirst) / now.Sub(p.began).Seconds()
	if rate > 0 {
		parts = append(parts, units.Rate(rate)+"/s")
		left := float64(p.total-p.done) / rate
		if left > 0 {
			parts = append(parts, units.Seconds(left)+" left")
		}
	}
	if p.detail != "" {
		parts = append(parts, p.detail)
	}
	return strings.Join(parts, ", ")
}

// draw repaints the bar. A bar that cannot be drawn is no reason to stop the
// work, so its errors are dropped.
func (p *Bar) draw(now time.Time) {
	const barWidth, decoration = 20, 10 // columns
	if p.bar == nil {
		size := p.total
		if size <= 0 {
			size = -1 // a spinner
		}
		p.bar = progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(p.con.Stderr),
			progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionShowDescriptionAtLineEnd(),
		)
	}
	// A line that wraps could not be erased again.
	text := []rune(p.label + ": " + p.status(now))
	room := max(terminalWidth(p.con.Stderr)-barWidth-decoration, 0)
	p.bar.Describe(string(text[:min(len(text), room)]))
	if p.total > 0 {
		// A bar that reaches its end stops drawing for good.
		_ = p.bar.Set64(min(p.done, p.total-1))
	} else {
		_ = p.bar.Add(1)
	}
}

// hide erases the bar and its standings until its next update. The caller holds the console's lock.
func (p *Bar) hide() {
	if p == nil {
		return
	}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	if p.rows > 0 {
		fmt.Fprintf(p.con.Stderr, "\r\x1b[%dA\x1b[J", p.rows)
		p.rows, p.rowsShown = 0, time.Time{}
	}
}
