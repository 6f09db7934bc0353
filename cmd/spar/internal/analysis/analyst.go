package analysis

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/search/uci"
	"github.com/sparchess/spar/selfplay/tournament"
)

// An Analyst is an engine, in this process or outside it, that is asked about
// positions of one game. Any number of goroutines may ask at once, and each
// gets a search or a process of its own. Close ends the processes.
type Analyst struct {
	// Engine is ready to start, and its Limit bounds each search.
	Engine  tournament.Engine
	Variant *rules.Variant
	// Lines is how many lines to find, if more than one.
	Lines int
	// Timeout bounds an outside engine's silence.
	Timeout time.Duration

	mu   sync.Mutex
	idle []thinker
}

// A thinker searches for one goroutine.
type thinker interface {
	// think searches from empty tables, so that no answer depends on what came before.
	think(ctx context.Context, game *rules.Game, progress func(search.Result)) (search.Result, error)
	// weigh scores another move, at the depth that think has just reached.
	weigh(ctx context.Context, game *rules.Game, move rules.Move, depth int) (search.Result, error)
	close()
}

// consult lends use a thinker. One that fails is not used again.
func (a *Analyst) consult(ctx context.Context, use func(thinker) error) (err error) {
	t := a.takeIdle()
	if t == nil {
		t, err = a.start(ctx)
	}
	if err != nil {
		return err
	}
	if err := use(t); err != nil {
		t.close()
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.idle = append(a.idle, t)
	return nil
}

// checkView refuses an outside engine whose scores have proved to be for the wrong player.
func (a *Analyst) checkView(view *datasets.ViewCheck) error {
	if err := view.Err(); err != nil && len(a.Engine.Command) > 0 {
		return fmt.Errorf("engine %s: %w; an engine needs scores=first-player if, and only if, it scores for White",
			a.Engine.Label(), err)
	}
	return nil
}

func (a *Analyst) takeIdle() (t thinker) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if last := len(a.idle) - 1; last >= 0 {
		t, a.idle = a.idle[last], a.idle[:last]
	}
	return t
}

// Close ends the engine's processes, once nobody is asking any more.
func (a *Analyst) Close() {
	for t := a.takeIdle(); t != nil; t = a.takeIdle() {
		t.close()
	}
}

func (a *Analyst) start(ctx context.Context) (thinker, error) {
	limit := a.Engine.Limit
	if len(a.Engine.Command) > 0 {
		engine, err := a.Engine.Start(ctx, a.Variant, a.Timeout, nil)
		if err != nil {
			return nil, err
		}
		if a.Lines > 1 {
			_ = engine.SetOption("MultiPV", strconv.Itoa(a.Lines)) // An engine that cannot gives one line.
		}
		request := uci.Request{Nodes: limit.Nodes, Depth: limit.Depth, MoveTime: time.Duration(limit.MoveTime)}
		return &program{name: a.Engine.Label(), engine: engine, request: request, patience: a.Timeout + request.MoveTime}, nil
	}

	var limits search.Limits
	if limit.Nodes > 0 {
		limits = search.NodeBudget(limit.Nodes)
	}
	limits.Depth, limits.MoveTime = limit.Depth, time.Duration(limit.MoveTime)
	options, err := a.searchOptions(limits)
	if err != nil {
		return nil, fmt.Errorf("engine %s: %w", a.Engine.Label(), err)
	}
	limits.MultiPV = a.Lines
	return &builtIn{search.New(a.Engine.Weights, options), limits}, nil
}

func (a *Analyst) searchOptions(limits search.Limits) (search.Options, error) {
	options := search.Options{TableBytes: search.TableBytesFor(limits), Params: new(search.DefaultParams(a.Variant))}
	for name, text := range a.Engine.Options {
		const mostMegabytes = 4096
		switch value, err := strconv.Atoi(text); {
		case err != nil:
			return options, fmt.Errorf("option %s must be a whole number, not %q", name, text)
		case !strings.EqualFold(name, "Hash"):
			if err := options.Params.Set(name, value); err != nil {
				return options, err
			}
		case value < 1 || value > mostMegabytes:
			return options, fmt.Errorf("option Hash must be from 1 to %d, not %d", mostMegabytes, value)
		default:
			options.TableBytes = value << 20
		}
	}
	return options, nil
}

// builtIn is Spar's own search.
type builtIn struct {
	searcher *search.Searcher
	limits   search.Limits
}

func (b *builtIn) think(ctx context.Context, game *rules.Game, progress func(search.Result)) (search.Result, error) {
	b.searcher.Reset()
	return b.searcher.Search(ctx, game, b.limits, progress), ctx.Err()
}

func (b *builtIn) weigh(ctx context.Context, game *rules.Game, move rules.Move, depth int) (search.Result, error) {
	limits := b.limits
	limits.Moves, limits.Depth = []rules.Move{move}, depth
	return b.searcher.Search(ctx, game, limits, nil), ctx.Err()
}

func (*builtIn) close() {}
