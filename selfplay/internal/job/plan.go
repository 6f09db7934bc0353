// Package job is the seam between the commands that want games and the machines
// that play them. A job is a range of the games of a Plan. The local Pool and a
// cluster both hand jobs to a Worker, and both deliver records in index order,
// so what a command sees does not depend on who played.
package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Plan defines every game of a run. Without clocks or outside engines, game i
// is a pure function of the plan and i.
type Plan struct {
	Variant  *rules.Variant
	Seed     uint64
	Entrants []Entrant
	// Round lists the games that are played from each opening, as indices into
	// Entrants: the first player, then the second.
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

// Entrant describes a player.
type Entrant struct {
	Name  string
	Limit game.Limit
	// Weights makes the entrant a searcher in process, unless it has a Command.
	Weights *eval.Weights
	// Command is an outside UCI program and its arguments. It never leaves this
	// machine: a cluster's workers look Name up in their own lists.
	Command []string
	Dir     string // its working folder, or empty
	// Options are UCI options or, in process, search parameters and Hash in megabytes.
	Options map[string]string
	// FirstPlayerScores is set for a program whose scores are not the mover's.
	FirstPlayerScores bool
	// Unchanged, unless nil, fails if the program or a file of its is no longer the one that was entered.
	Unchanged func(context.Context) error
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
var Stop = errors.New("no more games are wanted") //nolint:errname,revive,staticcheck // A signal, named like fs.SkipAll.

// Searcher returns the entrant that searches in process, with the given
// parameters in place of their defaults.
func Searcher(weights *eval.Weights, limit game.Limit, params map[string]int) Entrant {
	return Entrant{Name: "spar", Limit: limit, Weights: weights, Options: SearchOptions(params)}
}

// SearchOptions returns search parameters as an entrant's Options.
func SearchOptions(params map[string]int) map[string]string {
	options := make(map[string]string, len(params))
	for name, value := range params {
		options[name] = strconv.Itoa(value)
	}
	return options
}

// SelfPlay returns the plan in which a searcher plays itself.
func SelfPlay(player Entrant, seed uint64, openings *opening.Spec, adjudication game.Adjudication) *Plan {
	return &Plan{
		Variant:      player.Weights.Variant,
		Seed:         seed,
		Entrants:     []Entrant{player},
		Round:        [][2]int{{0, 0}},
		Openings:     openings,
		Judge:        player.Weights,
		Adjudication: adjudication,
	}
}

// Schedule returns the opening number and the entrants, by side, of one game.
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
		if min(seats[0], seats[1]) < 0 || max(seats[0], seats[1]) >= len(p.Entrants) {
			return fmt.Errorf("the plan pairs entrants %v but has only %d", seats, len(p.Entrants))
		}
	}
	for _, entrant := range p.Entrants {
		if err := entrant.validate(p.Variant); err != nil {
			return fmt.Errorf("engine %s: %w", entrant.Name, err)
		}
	}
	return p.Adjudication.Validate()
}

// Outside reports whether the entrant is a program of its own.
func (e Entrant) Outside() bool { return len(e.Command) > 0 }

func (e Entrant) validate(variant *rules.Variant) error {
	switch {
	case !e.Limit.Bounded():
		return errors.New("no limit on nodes, depth or time")
	case e.Outside():
		return nil
	case e.Weights == nil:
		return errors.New("neither weights nor a command")
	case e.Weights.Variant != variant:
		return fmt.Errorf("its weights are for %v, not %v", e.Weights.Variant, variant)
	}
	_, err := e.SearchOptions()
	return err
}

// CheckMemory refuses tables that would not fit if so many workers, or for zero
// one a core, played the plan here.
func (p *Plan) CheckMemory(workers int) error {
	const trifle = 64 << 20
	var largest, second int64 // A worker holds the two players of its game.
	for _, entrant := range p.Entrants {
		if !entrant.Outside() {
			options, _ := entrant.SearchOptions() // Validate reports a bad option.
			size := int64(options.TableBytes)
			largest, second = max(largest, size), max(second, min(largest, size))
		}
	}
	each := largest + second
	workers = ordered.Workers(workers)
	if need := each * int64(workers); each > trifle && need > memory.Available() {
		return fmt.Errorf("option Hash: the tables take %d MB on each of %d workers, and %d MB of memory is free; lower Hash or --workers",
			each>>20, workers, memory.Available()>>20)
	}
	return nil
}

// maxHashMegabytes is the largest table that an entrant may ask for.
const maxHashMegabytes = 1 << 16

// SearchOptions returns the table size and parameters of an entrant that searches in process.
func (e Entrant) SearchOptions() (search.Options, error) {
	params := search.DefaultParams(e.Weights.Variant)
	options := search.Options{TableBytes: search.TableBytesFor(e.Limit.Search()), Params: &params}
	for _, name := range slices.Sorted(maps.Keys(e.Options)) {
		value, err := strconv.Atoi(e.Options[name])
		switch {
		case err != nil:
			err = fmt.Errorf("option %s: %q is not a whole number", name, e.Options[name])
		case !strings.EqualFold(name, "Hash"):
			err = params.Set(name, value)
		case value < 1 || value > maxHashMegabytes:
			err = fmt.Errorf("option Hash: %d is not between 1 and %d megabytes", value, maxHashMegabytes)
		default:
			options.TableBytes = value << 20
		}
		if err != nil {
			return search.Options{}, err
		}
	}
	return options, nil
}
