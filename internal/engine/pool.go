package engine

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
)

// A Pool keeps engines running while nobody needs them, so that a check before the
// first game, or a run of many short matches, starts each once. It never runs more
// than were in use at one time, however many take turns. A name must always stand
// for one program, and never lose an option.
//
// The zero value is ready for use, from any goroutine.
type Pool struct {
	// Log, unless nil, receives the dialogue with programs.
	Log *log.Logger

	started atomic.Int64

	mu       sync.Mutex
	idle     []pooled // the longest idle first
	lent     int
	mostLent int
}

type pooled interface {
	Engine
	serves(variant *rules.Variant, spec Spec) bool
}

// Borrow returns an engine for a spec that is [Spec.Ready]. Closing it gives it
// back. A program that lacks the variant or an option is an error.
func (p *Pool) Borrow(ctx context.Context, variant *rules.Variant, spec Spec) (Engine, error) {
	return p.borrow(ctx, variant, spec)
}

func (p *Pool) borrow(ctx context.Context, variant *rules.Variant, spec Spec) (loan, error) {
	found, surplus := p.take(variant, spec)
	if surplus != nil {
		surplus.Close()
	}
	if running, ok := found.(*program); ok {
		running.adopt(ctx, spec)
	}
	if found != nil {
		return loan{found, p}, nil
	}
	started, err := p.start(ctx, variant, spec)
	if err != nil {
		p.giveBack()
		return loan{}, fmt.Errorf("engine %s: %w", spec.Label(), err)
	}
	return loan{started, p}, nil
}

func (p *Pool) start(ctx context.Context, variant *rules.Variant, spec Spec) (pooled, error) {
	if !spec.Outside() {
		return newSearcher(spec)
	}
	started := &program{variant: variant, spec: spec}
	if p.Log != nil {
		name := fmt.Sprintf("%s(%d)", spec.Label(), p.started.Add(1))
		started.log = func(stream protocol.Stream, line string) { p.Log.Printf("%s %s %s", name, stream, line) }
	}
	err := started.start(ctx)
	home := filepath.Dir(spec.Command[0])
	if errors.Is(err, protocol.ErrExited) && spec.Dir == "" && home != "." {
		err = fmt.Errorf("%w; if it needs files beside it, add dir=%s", err, home)
	}
	return started, err
}

// take returns an idle engine that serves. If there is none, it may return
// another as surplus, which the caller ends to make room for a new one.
func (p *Pool) take(variant *rules.Variant, spec Spec) (found, surplus pooled) {
	const seats = 2 // of one game
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent++
	p.mostLent = max(p.mostLent, p.lent, seats)
	at := slices.IndexFunc(p.idle, func(idle pooled) bool { return idle.serves(variant, spec) })
	switch {
	case at >= 0:
		found = p.idle[at]
		p.idle = slices.Delete(p.idle, at, at+1)
	case p.lent+len(p.idle) > p.mostLent:
		surplus = p.idle[0]
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	return found, surplus
}

// giveBack ends a loan, with the engine that was lent if it could be started.
func (p *Pool) giveBack(lent ...pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent--
	p.idle = append(p.idle, lent...)
}

// Option returns one of the options that a program offers.
func (p *Pool) Option(ctx context.Context, variant *rules.Variant, spec Spec, name string) (protocol.Option, error) {
	lent, err := p.borrow(ctx, variant, spec)
	if err != nil {
		return protocol.Option{}, err
	}
	defer lent.Close()
	option, err := lent.pooled.(*program).engine.Option(name)
	if err != nil {
		return protocol.Option{}, fmt.Errorf("engine %s: %w", spec.Label(), err)
	}
	return option, nil
}

// Close ends the engines that are not lent.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, idle := range p.idle {
		closing.Go(idle.Close)
	}
	closing.Wait()
	p.idle = nil
}

type loan struct {
	pooled
	pool *Pool
}

func (l loan) Close() { l.pool.giveBack(l.pooled) }
