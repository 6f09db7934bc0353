package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search/uci"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// MaxFailuresInARow ends a run. An engine that fails in one game of ten comes to
// it once in ten billion games.
const MaxFailuresInARow = 10

// leastStartupPatience lets an engine load its networks however short the timeout.
const leastStartupPatience = 10 * time.Second

// player is an outside program in the game loop. It starts the program again
// whenever that has died.
type player struct {
	variant *rules.Variant
	entrant job.Entrant
	log     func(uci.Stream, string)
	engine  *uci.Engine
	fresh   bool // the engine has been readied for a game and has not moved since
}

// start replaces the process with a new one that is ready for a game.
func (p *player) start(ctx context.Context) error {
	p.Close()
	return p.vouch(ctx, p.open(ctx))
}

// vouch follows whatever makes the engine read its files, and closes it if that
// failed with err or read other files than were entered. A changed file is the
// likelier cause of a failure, and ends the run where a failure only loses a game.
func (p *player) vouch(ctx context.Context, err error) error {
	if p.entrant.Unchanged != nil {
		err = cmp.Or(p.entrant.Unchanged(ctx), err)
	}
	if err != nil {
		p.Close()
	}
	return err
}

func (p *player) open(ctx context.Context) (err error) {
	if dir := p.entrant.Dir; dir != "" && !isFolder(dir) {
		return fmt.Errorf("dir=%s is not a folder", dir)
	}
	program := uci.Program{Command: p.entrant.Command, Dir: p.entrant.Dir, Log: p.log}
	program.FirstPlayerScores = p.entrant.FirstPlayerScores
	if p.engine, err = uci.Start(ctx, program, p.startupPatience()); err != nil {
		return err
	}
	if err := p.loadVariants(ctx); err != nil {
		return err
	}
	if err := p.engine.SetVariant(p.variant); err != nil {
		return err
	}
	return p.configure(ctx)
}

// variantPathOption names a file of games, which Fairy-Stockfish offers only once it has read it.
const variantPathOption = "VariantPath"

func (p *player) loadVariants(ctx context.Context) error {
	for name, value := range p.entrant.Options {
		if strings.EqualFold(name, variantPathOption) {
			if err := p.engine.SetOption(name, value); err != nil {
				return err
			}
			return p.engine.LearnOptions(ctx, p.startupPatience())
		}
	}
	return nil
}

// configure gives the engine the entrant's options and readies it for a game.
func (p *player) configure(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(p.entrant.Options)) {
		value := p.entrant.Options[name]
		if strings.EqualFold(name, variantPathOption) {
			continue
		}
		if strings.EqualFold(name, "UCI_Variant") && !strings.EqualFold(value, p.variant.String()) ||
			strings.EqualFold(name, "VariantFile") && !p.variant.IsBuiltIn() ||
			strings.EqualFold(name, "UCI_Chess960") && strings.EqualFold(value, "true") != p.variant.IsChess960() {
			return fmt.Errorf("option %s is %s but the games are %s; use --variant", name, value, p.variant)
		}
		if err := p.engine.SetOption(name, value); err != nil {
			return err
		}
	}
	err := p.engine.NewGame(ctx, p.startupPatience())
	p.fresh = err == nil
	return err
}

func (p *player) startupPatience() time.Duration {
	return max(p.entrant.Limit.Timeout, leastStartupPatience)
}

func (p *player) alive() bool { return p.engine != nil && p.engine.Alive() }

// NewGame restarts an engine that failed between games, which costs it nothing.
// Only one that cannot be started again forfeits.
func (p *player) NewGame(ctx context.Context) error {
	if p.alive() && (p.fresh || p.engine.NewGame(ctx, p.entrant.Limit.Timeout) == nil) {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault(p.start(ctx), game.Stall)
}

func (p *player) Move(ctx context.Context, turn *game.Turn) (game.Ply, error) {
	if p.engine == nil {
		if err := p.start(ctx); err != nil {
			return game.Ply{}, fault(err, game.Stall)
		}
	}
	p.fresh = false
	limit, silence := turn.Limit, game.Stall
	if limit.Timed() {
		silence = game.TimeLoss
	}
	request := uci.Request{Clocks: turn.Clocks, MoveTime: limit.MoveTime, Nodes: limit.Nodes, Depth: limit.Depth}
	reply, err := p.engine.Go(ctx, turn.Game, request, turn.Patience)
	if err != nil {
		p.Close()
		return game.Ply{}, fault(err, silence)
	}
	if reply.Killed {
		p.Close()
	}
	move, err := turn.Game.Position().ParseMove(reply.Move)
	if err != nil {
		p.Close() // It has lost track of the game, and may not recover.
		return game.Ply{}, &game.Fault{Cause: game.IllegalMove, Detail: fmt.Sprintf("played %.20q in %s", reply.Move, turn.Game.Position().FEN())}
	}
	if limit.Timed() {
		// The engine was never seen silent past its time, so any excess is this
		// process's delay in reading the answer.
		reply.Elapsed = min(reply.Elapsed, turn.Patience)
	}
	return game.Ply{
		Move: move, Score: reply.Score, Scored: reply.Scored,
		Depth: reply.Depth, Nodes: reply.Nodes, Elapsed: reply.Elapsed,
	}, nil
}

func (p *player) Close() {
	if p.engine != nil {
		p.engine.Close()
		p.engine = nil
	}
}

// fault turns an engine's failure into a forfeit, and leaves other errors be.
func fault(err error, silence game.Cause) error {
	switch {
	case errors.Is(err, uci.ErrExited):
		return &game.Fault{Cause: game.Crash, Detail: err.Error()}
	case errors.Is(err, uci.ErrFlooded):
		return &game.Fault{Cause: game.Flood, Detail: err.Error()}
	case errors.Is(err, uci.ErrOverNodes):
		return &game.Fault{Cause: game.OverNodes, Detail: err.Error()}
	case errors.Is(err, uci.ErrOverDepth):
		return &game.Fault{Cause: game.OverDepth, Detail: err.Error()}
	case errors.Is(err, uci.ErrSilent):
		return &game.Fault{Cause: silence, Detail: err.Error()}
	}
	return err
}
