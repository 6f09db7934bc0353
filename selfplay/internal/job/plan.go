package job

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Plan defines every game of a run. Without clocks or outside engines, game i
// is a pure function of the plan and i.
type Plan struct {
	Variant *rules.Variant
	Seed    uint64
	Engines []engine.Spec
	// Round lists the games that are played from each opening, as indices into
	// Engines: the first player, then the second.
	Round    [][2]int
	Openings *opening.Spec
	// Judge screens random openings for balance; nil stands for material.
	Judge        *eval.Weights
	Adjudication game.Adjudication

	// Saved is for a caller that writes games to disk some time after their
	// delivery. It returns the index of the first game that a crash would lose,
	// and a runner that keeps copies holds them from there on. It may be nil.
	Saved func() int64
	// Pin is told what a worker ran as an outside engine, by a runner whose workers
	// have programs of their own, before it delivers that worker's games. An error
	// ends the run. It may be nil.
	Pin func(engine, program string) error
}

// Range is the games from First up to, but not including, End.
type Range struct{ First, End int64 }

// Endless is the End of a range that runs until it is stopped.
const Endless = math.MaxInt64

// Len returns the number of games in the range.
func (r Range) Len() int64 { return r.End - r.First }

// Runner plays a range of a plan's games.
type Runner interface {
	// Run calls deliver for each game in index order, from one goroutine, and
	// plays only a bounded number of games ahead of it. If deliver returns Stop,
	// the games in flight are abandoned and Run returns nil.
	Run(ctx context.Context, plan *Plan, games Range, deliver func(*game.Record) error) error
}

// Stop is returned by a deliver function that wants no more games.
//
//nolint:errname,revive,staticcheck // A signal, named like fs.SkipAll.
var Stop = errors.New("no more games are wanted")

// Schedule returns the opening number and the engines, by side, of one game.
func (p *Plan) Schedule(index int64) (openingNumber int64, seats [2]int) {
	games := int64(len(p.Round))
	return index / games, p.Round[index%games]
}

// Validate reports what would stop the plan's games from being played.
func (p *Plan) Validate() error {
	if len(p.Round) == 0 {
		return errors.New("the plan has no games")
	}
	for _, seats := range p.Round {
		if min(seats[0], seats[1]) < 0 || max(seats[0], seats[1]) >= len(p.Engines) {
			return fmt.Errorf("the plan pairs engines %v but has only %d", seats, len(p.Engines))
		}
	}
	for _, spec := range p.Engines {
		if spec.Limit == (engine.Limit{}) {
			return fmt.Errorf("engine %s: no limit on nodes, depth or time", spec.Name)
		}
		if err := spec.Check(p.Variant); err != nil {
			return fmt.Errorf("engine %s: %w", spec.Name, err)
		}
	}
	return p.Adjudication.Validate()
}

// gamesAtOnce returns how many games fit on some cores, or for zero on all.
func (p *Plan) gamesAtOnce(cores int) int {
	threads := 1
	for _, spec := range p.Engines {
		threads = max(threads, spec.Threads())
	}
	return max(ordered.Workers(cores)/threads, 1)
}

// checkMemory refuses tables that would not fit if so many workers, or for zero
// one a core, played the plan here.
func (p *Plan) checkMemory(workers int) error {
	const trifle = 64 << 20
	var largest, second int64 // A worker holds the two players of its game.
	for _, spec := range p.Engines {
		if !spec.Outside() {
			options, _ := spec.SearchOptions() // Validate reports a bad option.
			size := int64(options.TableBytes)
			largest, second = max(largest, size), max(second, min(largest, size))
		}
	}
	each := largest + second
	workers = p.gamesAtOnce(workers)
	if each > trifle && each*int64(workers) > memory.Available() {
		return fmt.Errorf("option Hash: the tables take %d MB on each of %d workers, and %d MB of memory is free; "+
			"lower Hash or --workers", each>>20, workers, memory.Available()>>20)
	}
	return nil
}
