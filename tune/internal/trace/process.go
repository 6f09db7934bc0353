package trace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/internal/subprocess"
)

// A process is fed FENs on one goroutine, and read on another.
type process struct {
	*subprocess.Process
	kill   context.CancelCauseFunc
	killed func() error // the cause, if any

	sent   chan *task
	lines  *bufio.Scanner
	number int // of the latest line

	idleTicks atomic.Int32 // since it last read or printed
	starved   atomic.Bool  // it has been sent all that there is so far
}

var errStalled = errors.New("stalled")

// serve has one process answer tasks until there are no more.
func (r Run) serve(ctx context.Context, tasks <-chan *task, ready func([]Term) error) error {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	life, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	program, err := subprocess.Start(life, r.Dir, r.Command, io.Discard)
	if err != nil {
		return fmt.Errorf("cannot start the tracer: %w", err)
	}
	defer program.Stdout.Close()
	killed := func() error { return context.Cause(life) }
	p := &process{Process: program, kill: kill, killed: killed, sent: make(chan *task, maxUnanswered)}
	p.lines = bufio.NewScanner(p.Stdout)
	p.lines.Buffer(make([]byte, 1<<16), maxLineBytes)
	p.lines.Split(p.splitLine)
	helpers.Go(func() { p.Wait() })
	// A child that has left its group could keep the pipe open for ever.
	context.AfterFunc(life, func() { _ = p.Stdout.Close() })
	helpers.Go(func() { p.feed(ctx, tasks) })
	helpers.Go(func() { p.watch(life, r.Patience) })
	return p.read(ready, r.Patience)
}

func (p *process) splitLine(data []byte, atEOF bool) (int, []byte, error) {
	// What a program that dies has left of its last line is no line.
	if atEOF && len(data) > 0 && bytes.IndexByte(data, '\n') < 0 && p.fate() != nil {
		return len(data), nil, nil
	}
	return bufio.ScanLines(data, atEOF)
}

// feed does not wait for "ready", which a program that never flushes would not show.
func (p *process) feed(ctx context.Context, tasks <-chan *task) {
	const pieceBytes = 16 << 10
	defer close(p.sent)
	defer p.Stdin.Close()
	for {
		var t *task
		p.starved.Store(true)
		select {
		case <-ctx.Done():
		case t = <-tasks:
		}
		p.starved.Store(false)
		if t == nil {
			return
		}
		fens := t.FENs()
		p.sent <- t
		for piece := range slices.Chunk(fens, pieceBytes) {
			if _, err := p.Stdin.Write(piece); err != nil {
				return // The reader will find the answers missing, and say why.
			}
			p.idleTicks.Store(0)
		}
	}
}

// watch counts ticks, so that a pause of Spar's own is not held against the program.
func (p *process) watch(life context.Context, patience time.Duration) {
	const ticks = 10
	for tick := time.Tick(patience / ticks); ; {
		select {
		case <-life.Done():
			return
		case <-tick:
		}
		if p.starved.Load() {
			p.idleTicks.Store(0)
		} else if p.idleTicks.Add(1) > ticks {
			p.kill(errStalled)
		}
	}
}

func (p *process) scan() bool {
	p.number++
	p.idleTicks.Store(0)
	return p.lines.Scan()
}

func (p *process) read(ready func([]Term) error, patience time.Duration) error {
	var h header
	for done := false; !done; {
		if !p.scan() {
			return p.silence(`before "ready"`, patience)
		}
		var err error
		done, err = h.read(strings.TrimPrefix(p.lines.Text(), "\uFEFF"))
		if err != nil {
			return p.badLine("", err)
		}
	}
	if err := ready(h.terms); err != nil {
		return err
	}
	answer := newAnswerReader(h.terms)
	for t := range p.sent {
		for fen := range bytes.Lines(t.FENs()) {
			fen = fen[:len(fen)-1]
			if !p.scan() {
				return p.silence(fmt.Sprintf("for the FEN %q", fen), patience)
			}
			if err := answer.read(p.lines.Bytes()); err != nil {
				return p.badLine(fmt.Sprintf(", for the FEN %q,", fen), err)
			}
			t.Take(&answer.Answer)
		}
		close(t.answered)
	}
	return p.finish()
}

// finish is content with a program that has answered all and does not exit.
func (p *process) finish() error {
	errLingered := errors.New("lingered")
	defer time.AfterFunc(subprocess.LingerGrace, func() { p.kill(errLingered) }).Stop()
	for p.scan() {
		if len(bytes.TrimSpace(p.lines.Bytes())) > 0 {
			return p.badLine("", errors.New("every FEN has been answered; print one line for each"))
		}
	}
	if err := p.fate(); err != nil && p.killed() == nil {
		return fmt.Errorf("the tracer failed after its last answer: %w", err)
	}
	return nil
}

func (p *process) badLine(subject string, err error) error {
	const shownBytes = 80
	line := p.lines.Text()
	if len(line) > shownBytes {
		line = line[:shownBytes] + "..."
	}
	return fmt.Errorf("line %d of the tracer's output%s is %q: %w", p.number, subject, line, err)
}

// silence explains a line that did not come.
func (p *process) silence(subject string, patience time.Duration) error {
	place := fmt.Sprintf("line %d of its output, %s", p.number, subject)
	switch cause := p.killed(); {
	case errors.Is(p.lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("the tracer printed over %d bytes as %s", maxLineBytes, place)
	case errors.Is(cause, errStalled):
		return fmt.Errorf("the tracer stalled for %v at %s; if it buffers its output, a later FEN may be the cause",
			patience, place)
	case cause != nil:
		return cause
	}
	if err := p.fate(); err != nil {
		return fmt.Errorf("the tracer died at %s (or, if it buffers its output, for a later one): %w", place, err)
	}
	return fmt.Errorf("the tracer exited at %s%s", place, p.lastWords())
}

// fate waits for a program that has closed its output, and returns how it failed.
func (p *process) fate() error {
	defer time.AfterFunc(subprocess.LingerGrace, func() { p.kill(errors.New("the tracer closed its output")) }).Stop()
	if state, _ := p.Wait(); !state.Success() {
		return fmt.Errorf("%s%s", state, p.lastWords())
	}
	return nil
}

func (p *process) lastWords() string {
	_, stderr := p.Wait()
	if text := bytes.TrimSpace(stderr); len(text) > 0 {
		return fmt.Sprintf("; its stderr ends %q", text)
	}
	return ""
}
