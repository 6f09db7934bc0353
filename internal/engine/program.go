package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// leastStartupPatience lets an engine load its networks however short the timeout.
const leastStartupPatience = 10 * time.Second

// program is an outside UCI engine. It starts its process again whenever that has died.
type program struct {
	variant *rules.Variant
	spec    Spec
	log     func(protocol.Stream, string)
	engine  *protocol.Engine
	fresh   bool // the engine has been readied for a game and has not moved since
	lines   int  // that it has been asked for, if more than one
}

func (p *program) serves(variant *rules.Variant, spec Spec) bool {
	return spec.Outside() && variant == p.variant && spec.Label() == p.spec.Label()
}

// adopt gives a running program another spec's options.
func (p *program) adopt(ctx context.Context, spec Spec) {
	changed := !maps.Equal(p.spec.Options, spec.Options)
	p.spec = spec
	if changed && p.alive() {
		_ = p.vouch(ctx, p.configure(ctx)) // Its next game starts it afresh, and reports what is wrong.
	}
}

// start replaces the process with a new one that is ready for a game.
func (p *program) start(ctx context.Context) error {
	p.Close()
	return p.vouch(ctx, p.open(ctx))
}

// vouch follows whatever makes the engine read its files, and closes it if that
// failed with err or read other files than were entered. A changed file is the
// likelier cause of a failure, and ends the run where a failure only loses a game.
func (p *program) vouch(ctx context.Context, err error) error {
	if p.spec.pins != nil {
		err = cmp.Or(p.spec.pins.check(ctx), err)
	}
	if err != nil {
		p.Close()
	}
	return err
}

func (p *program) open(ctx context.Context) (err error) {
	if dir := p.spec.Dir; dir != "" && !isFolder(dir) {
		return fmt.Errorf("dir=%s is not a folder", dir)
	}
	p.lines = 0
	p.engine, err = protocol.Start(ctx, protocol.Program{
		Command: p.spec.Command, Dir: p.spec.Dir, Log: p.log, FirstPlayerScores: p.spec.Scores == FirstPlayer,
	}, p.startupPatience())
	if err != nil {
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

func (p *program) loadVariants(ctx context.Context) error {
	for name, value := range p.spec.Options {
		if strings.EqualFold(name, variantPathOption) {
			if err := p.engine.SetOption(name, value); err != nil {
				return err
			}
			return p.engine.LearnOptions(ctx, p.startupPatience())
		}
	}
	return nil
}

// configure gives the engine the spec's options and readies it for a game.
func (p *program) configure(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(p.spec.Options)) {
		value := p.spec.Options[name]
		if strings.EqualFold(name, variantPathOption) {
			continue
		}
		if contradicts(p.variant, name, value) {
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

// contradicts reports whether an option would make the engine play another game.
func contradicts(variant *rules.Variant, option, value string) bool {
	switch {
	case strings.EqualFold(option, protocol.VariantOption):
		return !strings.EqualFold(value, variant.String())
	case strings.EqualFold(option, protocol.RulesOption):
		return !variant.Info().BuiltIn
	case strings.EqualFold(option, protocol.Chess960Option):
		return strings.EqualFold(value, "true") != variant.Info().Chess960
	}
	return false
}

func (p *program) startupPatience() time.Duration {
	return max(p.spec.Timeout, leastStartupPatience)
}

func (p *program) alive() bool { return p.engine != nil && p.engine.Alive() }

// NewGame restarts an engine that failed between games, which costs it nothing.
// Only one that cannot be started again forfeits.
func (p *program) NewGame(ctx context.Context) error {
	if p.alive() && p.fresh {
		return nil
	}
	if p.alive() && !p.spec.Restart {
		if err := p.engine.NewGame(ctx, p.spec.Timeout); err == nil {
			return nil
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault(p.start(ctx), Stall)
}

func (p *program) Search(ctx context.Context, query *Query) (Answer, error) {
	if query.Only != rules.NoMove {
		return p.scoreMove(ctx, *query)
	}
	if p.engine == nil {
		if err := p.start(ctx); err != nil {
			return Answer{}, fault(err, Stall)
		}
	}
	p.fresh = false
	if query.Lines > 1 && query.Lines != p.lines {
		p.lines = query.Lines
		_ = p.engine.SetOption("MultiPV", strconv.Itoa(p.lines)) // An engine that cannot gives one line.
	}
	limit, patience, silence := query.Limit, p.spec.Timeout, Stall
	if limit.Timed() {
		patience, silence = limit.Allowance(query.moversClock())+p.spec.Margin, TimeLoss
	}
	request := protocol.Request{
		Clocks: query.Clocks, MoveTime: time.Duration(limit.MoveTime), Nodes: limit.Nodes, Depth: limit.Depth,
	}
	reply, err := p.engine.Search(ctx, query.Game, request, patience, query.Report)
	if err != nil || reply.Killed {
		p.Close()
	}
	if err != nil {
		return Answer{}, fault(err, silence, reply.Commands...)
	}
	position := query.Game.Position()
	move, err := position.ParseMove(reply.Move)
	if err != nil {
		p.Close() // It has lost track of the game, and may not recover.
		detail := fmt.Sprintf("played %.20q in %s", reply.Move, position.FEN())
		return Answer{}, &Fault{IllegalMove, detail, reply.Commands}
	}
	if limit.Timed() {
		// The engine was never seen silent past its time, so any excess is this
		// process's delay in reading the answer.
		reply.Elapsed = min(reply.Elapsed, patience)
	}
	ply := Ply{
		Move: move, Score: reply.Score, Scored: reply.Scored,
		Depth: reply.Depth, Nodes: reply.Nodes, Elapsed: reply.Elapsed,
	}
	answer := Answer{Ply: ply, Lines: reply.Lines, Commands: reply.Commands}
	for _, lapse := range reply.Lapses {
		answer.Faults = append(answer.Faults, Fault{causeOf(lapse, ""), lapse.Error(), reply.Commands})
	}
	return answer, nil
}

// scoreMove searches the position after the move, since many engines ignore "searchmoves".
func (p *program) scoreMove(ctx context.Context, query Query) (Answer, error) {
	move := query.Only
	if err := query.Game.Play(move); err != nil {
		return Answer{}, err
	}
	defer query.Game.Undo()
	score := EndScore(query.Game)
	if query.Game.Outcome().Result == rules.InPlay {
		query.Only, query.Limit.Depth = rules.NoMove, max(query.Limit.Depth-1, 1)
		reply, err := p.Search(ctx, &query)
		if err != nil || !reply.Scored {
			return Answer{Ply: Ply{Move: move}}, err
		}
		score = reply.Lines[0].Score
	}
	score = onePlyEarlier(score)
	line := search.Line{Score: score, Moves: []rules.Move{move}}
	return Answer{Ply: Ply{Move: move, Score: score, Scored: true}, Lines: []search.Line{line}}, nil
}

// onePlyEarlier turns the score after a move into the mover's.
func onePlyEarlier(score eval.Score) eval.Score {
	switch {
	case !score.IsDecisive():
		return -score
	case score > 0:
		return eval.LossIn(score.Plies() + 1)
	}
	return eval.WinIn(score.Plies() + 1)
}

func (p *program) Close() {
	if p.engine != nil {
		p.engine.Close()
		p.engine = nil
	}
}
