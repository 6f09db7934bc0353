package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search/uci"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// Launch is a job.Launcher whose engines end when they are closed. An engine that
// lacks the variant or an option is an error.
func Launch(ctx context.Context, variant *rules.Variant, entrant job.Entrant) (game.Player, error) {
	return NewBench(nil).launch(ctx, variant, entrant)
}

func (b *Bench) launch(ctx context.Context, variant *rules.Variant, entrant job.Entrant) (*player, error) {
	p := &player{variant: variant, entrant: entrant}
	if b.log != nil {
		number := b.started.Add(1)
		p.log = func(stream uci.Stream, line string) { b.log.Printf("%s(%d) %s %s", entrant.Name, number, stream, line) }
	}
	if err := p.start(ctx); err != nil {
		if home := filepath.Dir(entrant.Command[0]); errors.Is(err, uci.ErrExited) && entrant.Dir == "" && home != "." {
			err = fmt.Errorf("%w; if it needs files beside it, add dir=%s", err, home)
		}
		return nil, fmt.Errorf("engine %s: %w", entrant.Name, err)
	}
	return p, nil
}

// Start builds an outside engine if need be, as Ready does, and returns it
// running and ready for a game of the variant. The caller closes it.
func (s Spec) Start(ctx context.Context, variant *rules.Variant, patience time.Duration, notice func(string)) (*uci.Engine, error) {
	s, err := s.Ready(ctx, notice)
	if err != nil {
		return nil, err
	}
	if len(s.Command) == 0 {
		return nil, fmt.Errorf("engine %s is no outside program", s.Label())
	}
	entrant, err := newEntrant(s, Limit{}, Conditions{Timeout: Duration(patience)})
	if err != nil {
		return nil, err
	}
	p, err := NewBench(nil).launch(ctx, variant, entrant)
	if err != nil {
		return nil, err
	}
	return p.engine, nil
}

// A Bench keeps outside engines running while no worker needs them, so that a
// check before the first game, or a run of many short matches, starts each once.
// It never runs more than were in use at one time, however many take turns.
// A name must always stand for one program, and never lose an option.
type Bench struct {
	log     *log.Logger // nil if the dialogue is not kept
	started atomic.Int64

	mu       sync.Mutex
	idle     []*player // the longest idle first
	lent     int
	mostLent int
}

// NewBench returns an empty bench. The dialogue goes to out, which may be nil.
func NewBench(out io.Writer) *Bench {
	b := &Bench{mostLent: 2} // A game needs two.
	if out != nil {
		b.log = log.New(out, "", log.Lmicroseconds)
	}
	return b
}

// Launch is a job.Launcher whose players return to the bench when closed.
func (b *Bench) Launch(ctx context.Context, variant *rules.Variant, entrant job.Entrant) (game.Player, error) {
	return b.borrow(ctx, variant, entrant)
}

func (b *Bench) borrow(ctx context.Context, variant *rules.Variant, entrant job.Entrant) (borrowed, error) {
	p, surplus := b.take(entrant.Name)
	if surplus != nil {
		surplus.Close()
	}
	if p == nil {
		p, err := b.launch(ctx, variant, entrant)
		if err != nil {
			b.giveBack()
		}
		return borrowed{p, b}, err
	}
	changed := !maps.Equal(p.entrant.Options, entrant.Options)
	p.entrant = entrant
	if changed && p.alive() {
		_ = p.vouch(ctx, p.configure(ctx)) // Its next game starts it afresh, and reports what is wrong.
	}
	return borrowed{p, b}, nil
}

// take returns an idle engine of that name. If there is none, it may return
// another as surplus, which the caller ends to make room for a new one.
func (b *Bench) take(name string) (found, surplus *player) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lent++
	b.mostLent = max(b.mostLent, b.lent)
	at := slices.IndexFunc(b.idle, func(p *player) bool { return p.entrant.Name == name })
	switch {
	case at >= 0:
		found = b.idle[at]
		b.idle = slices.Delete(b.idle, at, at+1)
	case b.lent+len(b.idle) > b.mostLent:
		surplus = b.idle[0]
		b.idle = slices.Delete(b.idle, 0, 1)
	}
	return found, surplus
}

// giveBack ends a loan, with the engine that was lent if it could be started.
func (b *Bench) giveBack(lent ...*player) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lent--
	b.idle = append(b.idle, lent...)
}

// Check starts every outside entrant of the plan, and reports the first that
// cannot play it on so many workers.
func (b *Bench) Check(ctx context.Context, plan *job.Plan, workers int) error {
	if err := plan.CheckMemory(workers); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * ordered.Workers(workers))
	for _, entrant := range plan.Entrants {
		if entrant.Outside() {
			group.Go(func() error {
				p, err := b.Launch(ctx, plan.Variant, entrant)
				if err == nil {
					p.Close()
				}
				return err
			})
		}
	}
	return group.Wait()
}

// Option returns one of the options that an outside entrant offers.
func (b *Bench) Option(ctx context.Context, variant *rules.Variant, entrant job.Entrant, name string) (uci.Option, error) {
	p, err := b.borrow(ctx, variant, entrant)
	if err != nil {
		return uci.Option{}, err
	}
	defer p.Close()
	option, err := p.engine.Option(name)
	if err != nil {
		return uci.Option{}, fmt.Errorf("engine %s: %w", entrant.Name, err)
	}
	return option, nil
}

// Close ends the engines on the bench.
func (b *Bench) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	var closing sync.WaitGroup
	for _, p := range b.idle {
		closing.Go(p.Close)
	}
	closing.Wait()
	b.idle = nil
}

type borrowed struct {
	*player
	bench *Bench
}

func (p borrowed) Close() { p.bench.giveBack(p.player) }
