package tune

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/trace"
)

// misreadings test a tracer's answers for the two usual ways of misreading the protocol.
type misreadings struct{ mover, phase residuals }

// residuals sum the squares of the rest as it is, and as it would be if the tracer meant something else.
type residuals struct{ given, otherwise float64 }

func (r *residuals) add(other residuals) {
	r.given += other.given
	r.otherwise += other.otherwise
}

// fitsOtherwise reports whether the other meaning explains most of the rest.
func (r residuals) fitsOtherwise() bool { return r.otherwise < r.given/4 }

func (m *misreadings) add(turn rules.Side, a *trace.Answer) {
	// Rounding leaves about this much under any reading.
	const noise = 1
	m.phase.add(residuals{square(a.Rest), noise + square(a.Rest-(1-2*a.Phase)*a.PhaseGap)})
	if turn == rules.Second {
		m.mover.add(residuals{square(a.Rest), noise + square(a.Rest-2*a.Score)})
	}
}

func (m *misreadings) merge(other misreadings) {
	m.mover.add(other.mover)
	m.phase.add(other.phase)
}

// lead says who is ahead by an answer. Without weights to tell, it is who counts more.
func (m *traceModel) lead(answer *trace.Answer) float64 {
	lead := answer.Score
	if m.blank {
		for _, count := range answer.Counts {
			lead += count.Times
		}
	}
	return lead
}

// review acts on what the load has shown of the tracer.
func (l *traceLoad) review() error {
	const cure = "print the score and the counts for White, or the first player"
	switch {
	case l.misreadings.mover.fitsOtherwise():
		return errors.New("the tracer scores for the side to move: when the second player is to move, " +
			"its score is the negative of what its terms add up to; " + cure)
	case l.sides.splits():
		return errors.New("the tracer's answers run against the results whenever the second player is to move, " +
			"so it scores for the side to move; " + cure +
			". If it does, it is the results that are the side to move's (--side-to-move)")
	case l.misreadings.phase.fitsOtherwise():
		return errors.New("the tracer's phase runs the wrong way, or its terms give the endgame weight first; " +
			"the phase is 1 in the middlegame and 0 in the endgame")
	}
	// A rest as large as this is an evaluation in itself, to which K can be fitted.
	const tellingRest = 50
	if l.in.settings.K == 0 && l.blank && l.result.Rest.RMS < tellingRest {
		l.in.settings.K = 1
		l.in.warn("the starting weights are all zero, so K is taken as 1; --k sets another scale")
	}
	return l.holdSuspects(l.audit.Suspects())
}

// holdSuspects freezes the terms that seem to be traced wrongly. The rest makes up for a
// wrong count as long as its weight stays, so the other terms are still tuned rightly.
func (l *traceLoad) holdSuspects(suspects []trace.Suspect) error {
	const named = 3
	l.result.Rest.MovesWith = []string{}
	var held []int
	var slopes []string
	for _, s := range suspects {
		name := l.terms[s.Term].Name
		l.result.Rest.MovesWith = append(l.result.Rest.MovesWith, name)
		if l.Tunes(s.Term) {
			held = append(held, s.Term)
			slopes = append(slopes, fmt.Sprintf("%s (%+.1f a count)", name, s.Slope))
		}
	}
	if len(held) == 0 {
		return nil
	}
	if len(slopes) > named {
		slopes = append(slopes[:named], fmt.Sprintf("%d more", len(slopes)-named))
	}
	finding := "the rest of the score moves with the count of " + strings.Join(slopes, ", ") +
		", as if the trace were wrong in a sign, an index or a weight, or lacked a scale="
	if len(held) == len(l.Free) {
		return errors.New(finding + "; that leaves nothing to tune")
	}
	l.in.warn(finding + "; such terms keep their starting weights")
	held = append(held, l.result.files.held()...)
	var err error
	l.traceModel, err = newTraceModel(l.terms, l.in.settings, held...)
	return err
}
