package analysis

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

// An Analyst is an engine that is asked about positions of one game. Any number of
// goroutines may ask at once, and each gets a search or a process of its own.
type Analyst struct {
	// Engine is ready to start, and its Limit bounds each search.
	Engine  engine.Spec
	Variant *rules.Variant
	// Lines is how many lines to find, if more than one.
	Lines int

	pool    engine.Pool
	trial   sync.Once // of the side that a program scores for
	misread error
}

// Close ends the engine's processes, once nobody is asking any more.
func (a *Analyst) Close() { a.pool.Close() }

// consult lends use an engine with empty tables, so that no answer depends on what came before.
func (a *Analyst) consult(ctx context.Context, game *rules.Game, use func(engine.Engine, engine.Query) error) error {
	a.trial.Do(func() {
		if a.Engine.Outside() {
			a.misread = a.Engine.TryScores(ctx, a.Variant)
		}
	})
	if a.misread != nil {
		return a.misread
	}
	borrowed, err := a.pool.Borrow(ctx, a.Variant, a.Engine)
	if err != nil {
		return err
	}
	defer borrowed.Close()
	err = borrowed.NewGame(ctx)
	if err == nil {
		err = use(borrowed, engine.Query{Game: game, Limit: a.Engine.Limit, Lines: a.Lines})
	}
	if fault, ok := errors.AsType[*engine.Fault](err); ok && ctx.Err() == nil {
		return fmt.Errorf("engine %s, asked about %s: %s", a.Engine.Label(), game.Position().FEN(), fault.Detail)
	}
	return err
}
