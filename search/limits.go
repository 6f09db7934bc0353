package search

import (
	"math"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// MaxDepth is the deepest iteration that a search runs.
const MaxDepth = 100

// Limits says when a search stops. A zero field sets no limit.
type Limits struct {
	Depth     int
	SoftNodes int64 // start no new iteration after this many nodes
	HardNodes int64 // stop at this many nodes, even within an iteration
	MoveTime  time.Duration
	Clock     Clock

	MultiPV int          // how many lines to find; at least one
	Moves   []rules.Move // the only root moves to consider
}

// Clock is the mover's clock, from which the search budgets its own time.
type Clock struct {
	Remaining, Increment time.Duration
	Overhead             time.Duration // held back from each move for delays outside the search
	MovesToGo            int           // until more time is added; 0 for sudden death
}

// NodeBudget returns the limits for n nodes a move on average. Iterations are
// finished unless they run far over, and each takes about as many nodes as all
// before it, so the last one must start well short of n.
func NodeBudget(n int64) Limits {
	const overrun, firstIteration = 5, 4096
	return Limits{SoftNodes: n - n/2, HardNodes: max(n, n*overrun, firstIteration)}
}

func (l *Limits) unlimited() bool {
	return l.Depth == 0 && l.SoftNodes == 0 && l.HardNodes == 0 && l.MoveTime == 0 && l.Clock.Remaining == 0
}

// nodesAllowed estimates the most nodes that the limits other than depth allow.
func (l *Limits) nodesAllowed() int64 {
	const nodeTime = 500 * time.Nanosecond
	nodes := int64(math.MaxInt64)
	timedNodes := int64((l.timeBudget(defaultParams[movesToPlanFor].Value).deadline + nodeTime - 1) / nodeTime)
	for _, limit := range [...]int64{l.SoftNodes, l.HardNodes, timedNodes} {
		if limit > 0 {
			nodes = min(nodes, limit)
		}
	}
	return nodes
}

// timeBudget is how long a search may run. A zero field sets no limit.
type timeBudget struct {
	target   time.Duration // start no new iteration after about this long
	deadline time.Duration
}

const (
	maxClockShare = 0.75 // of the usable clock, on any one move
	maxStretch    = 5    // of the target, on any one move
)

func (l *Limits) timeBudget(planFor int) timeBudget {
	c := l.Clock
	if c.Remaining == 0 {
		return timeBudget{deadline: l.MoveTime}
	}
	moves := time.Duration(planFor)
	if c.MovesToGo > 0 {
		moves = min(moves, time.Duration(c.MovesToGo)+1)
	}
	usable := c.Remaining - c.Overhead
	// Each move to come pays the overhead too.
	target := max(usable/moves+(c.Increment-c.Overhead)*3/4, usable/(4*moves), 1)
	deadline := max(min(target*maxStretch, time.Duration(float64(usable)*maxClockShare)), 1)
	if l.MoveTime > 0 {
		deadline = min(deadline, l.MoveTime)
	}
	return timeBudget{target: min(target, deadline), deadline: deadline}
}

// timeIsUp reports whether to stop between iterations. A best move that took most of the effort
// and has stood for several iterations is played sooner, and one whose score has fallen later.
func (s *Searcher) timeIsUp(effortShare float64, stableIterations int, fall eval.Score) bool {
	values := &s.params.values
	stability := values[unstableTime] - values[stableTimeStep]*min(stableIterations, 6)
	scale := (float64(values[effortTime])/100 - effortShare) * float64(stability) / 100
	scale *= min(max(1+float64(fall)/80, 0.85), 1.6) // 4 ± 8 Elo
	return float64(time.Since(s.started)) >= float64(s.budget.target)*scale
}
