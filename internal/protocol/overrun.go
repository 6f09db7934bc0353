package protocol

import (
	"errors"
	"fmt"
)

// The ways in which an engine ignores its limit. Such an engine is still running.
var (
	ErrOverNodes = errors.New("ignored the limit on nodes")
	ErrOverDepth = errors.New("ignored the limit on depth")
)

// Sound engines overshoot. They finish an iteration, look at their count only
// now and then, and leave helper threads running until the main one wakes.
const (
	nodesFactor    = 3
	nodesSlack     = 1500
	nodesPerHelper = 50_000
	// No engine stops before it has a move, and in a wild position the captures
	// of the first iterations alone can take this many nodes.
	firstDepths, firstDepthsSlack = 2, 200_000
	// An engine may announce the iteration that it does not go on to search.
	depthSlack = 1

	// One search so many times over its allowance is no accident.
	flagrantFactor = 100
	// Otherwise the searches that overshoot must outnumber those that do not by this many.
	mostStrikes = 3
)

// overruns tells an engine that ignores its limits from one that overshoots them.
type overruns struct {
	helpers int64 // threads beyond the first
	strikes int
}

// judge takes the next search. It returns any overshoot as a lapse, and fails with it
// once the engine is known to ignore its limit.
func (o *overruns) judge(request Request, reply Reply) (lapse, err error) {
	// Floats do not overflow.
	allowed := nodesFactor*float64(request.Nodes) + nodesSlack + nodesPerHelper*float64(o.helpers)
	shallow := 0 < reply.Depth && reply.Depth <= firstDepths
	if shallow {
		allowed += firstDepthsSlack
	}
	flagrant := false
	switch {
	case request.Nodes > 0 && float64(reply.Nodes) > allowed:
		lapse = fmt.Errorf("%w: it searched %d when asked for %d", ErrOverNodes, reply.Nodes, request.Nodes)
		flagrant = !shallow && float64(reply.Nodes) > flagrantFactor*allowed
	// Some engines give a solved position any depth.
	case request.Depth > 0 && reply.Depth > request.Depth+depthSlack && !reply.Score.IsDecisive():
		lapse = fmt.Errorf("%w: it reached %d when asked for %d", ErrOverDepth, reply.Depth, request.Depth)
	default:
		o.strikes = max(o.strikes-1, 0)
		return nil, nil
	}
	o.strikes++
	if o.strikes < mostStrikes && !flagrant {
		return lapse, nil
	}
	return nil, fmt.Errorf("%w; %s", lapse, overrunAdvice)
}

// overrunError is the silence of an engine that is still searching.
type overrunError struct {
	command string
	reached Reply
}

func (e overrunError) Error() string {
	return fmt.Sprintf("ignored the limit in %q, and was still searching at depth %d after %d nodes; %s",
		e.command, e.reached.Depth, e.reached.Nodes, overrunAdvice)
}

func (overrunError) Unwrap() error { return ErrSilent }

// covers reports whether the work reported so far is within the request.
func (r Request) covers(reply Reply) bool {
	return (r.Depth == 0 || reply.Depth <= r.Depth) && (r.Nodes == 0 || reply.Nodes <= r.Nodes)
}

const overrunAdvice = "give it another kind of limit, such as a time"
