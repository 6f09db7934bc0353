package protocol

import (
	"sync"
	"time"

	"github.com/sparchess/spar/internal/stopwatch"
)

// A watchdog gives up on an engine when its time runs out. That time stands
// still while this process is stopped.
type watchdog struct {
	patience time.Duration
	giveUp   func()
	clock    *stopwatch.Watch

	mu       sync.Mutex
	timer    *time.Timer   // nil if the patience has no end
	deadline time.Duration // on clock
	extended bool
	stopped  bool
	expired  bool
}

// noticeableDelay is how late a timer must be to show that the machine, and so
// perhaps the engine, was held up.
const noticeableDelay = 10 * time.Millisecond

func newWatchdog(patience time.Duration, giveUp func()) *watchdog {
	w := &watchdog{patience: patience, giveUp: giveUp, clock: stopwatch.Start(), deadline: patience}
	if patience > 0 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.timer = time.AfterFunc(patience, w.wake)
	}
	return w
}

func (w *watchdog) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch late := w.clock.Elapsed() - w.deadline; {
	case w.stopped:
	case late < 0:
		w.timer.Reset(-late)
	case late > noticeableDelay && !w.extended:
		w.extended = true
		w.timer.Reset(min(late, w.patience))
	default:
		w.expired = true
		w.giveUp()
	}
}

// restart gives the engine its whole patience again.
func (w *watchdog) restart() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = w.clock.Elapsed() + w.patience
}

// stop ends the watch and reports whether the time had run out.
func (w *watchdog) stop() (expired bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.clock.Stop()
	if w.timer != nil {
		w.timer.Stop()
	}
	return w.expired
}
