package search

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
)

// Options configures a Searcher. The zero value is a good default.
type Options struct {
	TableBytes int     // the transposition table's size; 16 MiB if 0
	Threads    int     // that search together, which makes the result depend on their timing; one if 0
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
	resolving       bool // in Resolve, which uses no table

	helpers   []*Searcher
	published atomic.Int64 // a helper's nodes, for the first thread to read

	rootState
}

// New returns a Searcher that evaluates by the given weights.
func New(weights *eval.Weights, options Options) *Searcher {
	if options.TableBytes <= 0 {
		options.TableBytes = defaultTableBytes
	}
	s := newThread(weights, options)
	s.table = newTable(options.TableBytes)
	for range options.Threads - 1 {
		s.helpers, s.table.shared = append(s.helpers, newThread(weights, options)), true
	}
	return s
}

// newThread returns a Searcher without a table.
func newThread(weights *eval.Weights, options Options) *Searcher {
	s := &Searcher{
		scores:    eval.NewStack(weights, maxHeight),
		params:    newParams(),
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
	s.forget()
	for _, helper := range s.helpers {
		helper.forget()
	}
}

func (s *Searcher) forget() {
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
	for _, helper := range s.helpers {
		helper.published.Store(0)
	}
	if s.helpers == nil || limits.nodesAllowed() < leastSharedNodes {
		return s.deepen(report)
	}
	stop := s.startHelpers(ctx, game)
	result := s.deepen(report)
	stop()
	result.Nodes = s.allNodes()
	return result
}

func (s *Searcher) begin(ctx context.Context, p *rules.Position, earlier []rules.Hash, checks []bool, limits Limits) {
	s.limits, s.started, s.cancelled = limits, time.Now(), ctx.Done()
	s.budget = limits.timeBudget(s.params.values[movesToPlanFor])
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
	s.published.Store(s.nodes)
	select {
	case <-s.cancelled:
		s.stopped = true
	default:
		s.stopped = s.stopped || s.limits.HardNodes > 0 && s.allNodes() >= s.limits.HardNodes ||
			s.budget.deadline > 0 && time.Since(s.started) >= s.budget.deadline
	}
	s.schedulePoll()
}
