package search

import (
	"context"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
)

// Options configures a Searcher. The zero value is a good default.
type Options struct {
	TableBytes int     // the transposition table's size; 16 MiB if 0
	params     *params // the defaults if nil
}

// Line is a sequence of best moves with its score for the side to move.
type Line struct {
	Score eval.Score
	Moves []rules.Move
}

// Result is what a search has found.
type Result struct {
	Move     rules.Move // NoMove only if there is no legal move
	Score    eval.Score // for the side to move
	Depth    int        // of the last finished iteration
	SelDepth int        // the farthest that any line went
	Nodes    int64
	Elapsed  time.Duration
	Lines    []Line // best first; valid until the Searcher goes on
}

const (
	// maxGameHistory is how many plies of the game are checked for repetition.
	maxGameHistory = 1024
	// pollNodes is the number of nodes between looks at the clock and the context.
	pollNodes = 256
)

// Searcher finds the best moves in positions of one game. It keeps what it
// learns from one search to the next.
type Searcher struct {
	scores     *eval.Stack
	params     params
	reductions reductionTable
	table      table
	history    *history
	slots      slots
	replies    []historyScore // by the slot of an earlier move, then of this one
	// movesHelp tells whether a move is seldom worse than a pass. It is not where it can force a
	// capture, or a mate that loses.
	movesHelp bool
	stack     []node

	// path holds the hashes of the game's recent positions and then, from
	// rootIndex, those of the line being searched.
	path      [maxGameHistory + maxHeight + 1]rules.Hash
	checks    [maxGameHistory + maxHeight + 1]bool // whether each is in check
	rootIndex int
	passIndex int // of the position after the line's last null move, across which nothing repeats

	limits          Limits
	budget          timeBudget
	started         time.Time
	cancelled       <-chan struct{}
	nodes, nextPoll int64
	selDepth        int
	stopped         bool
	verifyingNull   bool

	rootState
}

// New returns a Searcher that evaluates by the given weights.
func New(weights *eval.Weights, options Options) *Searcher {
	if options.TableBytes <= 0 {
		options.TableBytes = defaultTableBytes
	}
	s := &Searcher{
		scores:    eval.NewStack(weights, maxHeight),
		params:    newParams(),
		table:     newTable(options.TableBytes),
		history:   &memory.NewTable[history](1)[0],
		slots:     newSlots(weights.Variant),
		stack:     newStack(),
		rootState: newRootState(),
	}
	s.replies = memory.NewTable[historyScore](s.slots.count * s.slots.count)
	s.movesHelp = !weights.Variant.Info().Compulsory && !weights.Variant.Info().Misere
	if options.params != nil {
		s.params = *options.params
	}
	s.reductions = newReductionTable(&s.params)
	return s
}

// Reset forgets every earlier search, as for a new game.
func (s *Searcher) Reset() {
	s.table.clear()
	*s.history = history{}
	clear(s.replies)
	for i := range s.stack {
		s.stack[i].killers = [2]rules.Move{}
	}
}

// Search looks for the best move in the game's current position until a limit is
// met or ctx ends; even then it returns a legal move if there is one. If report
// is not nil, it is called after each iteration.
func (s *Searcher) Search(ctx context.Context, game *rules.Game, limits Limits, report func(Result)) Result {
	s.begin(ctx, game.Position(), game.History(), game.Checks(), limits)
	s.table.generation += generationStep
	return s.deepen(report)
}

func (s *Searcher) begin(ctx context.Context, p *rules.Position, earlier []rules.Hash, checks []bool, limits Limits) {
	s.limits, s.budget, s.started, s.cancelled = limits, limits.timeBudget(), time.Now(), ctx.Done()
	s.nodes, s.selDepth, s.stopped = 0, 0, false
	s.schedulePoll()

	oldest := len(earlier) - min(len(earlier), p.RepetitionWindow(), maxGameHistory)
	s.rootIndex = copy(s.path[:], earlier[oldest:])
	copy(s.checks[:], checks[oldest:])
	root := &s.stack[0]
	root.position, root.replies = *p, s.repliesTo(0)
	s.scores.Begin(p)
	s.arrive(root, rules.NoMove, 0)
}

func (s *Searcher) schedulePoll() {
	s.nextPoll = s.nodes + pollNodes
	if s.limits.HardNodes > 0 {
		s.nextPoll = min(s.nextPoll, s.limits.HardNodes)
	}
}

// poll stops the search if a hard limit is met or its context has ended.
func (s *Searcher) poll() {
	select {
	case <-s.cancelled:
		s.stopped = true
	default:
		s.stopped = s.stopped || s.limits.HardNodes > 0 && s.nodes >= s.limits.HardNodes ||
			s.budget.deadline > 0 && time.Since(s.started) >= s.budget.deadline
	}
	s.schedulePoll()
}
