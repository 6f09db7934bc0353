package tune

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/tune/internal/rewrite"
	"github.com/sparchess/spar/tune/internal/sparse"
	"github.com/sparchess/spar/tune/internal/trace"
)

// A Change is one number of an engine's source that [TraceResult.Rewrite] has replaced.
type Change struct {
	File  string  `json:"file"`
	Line  int     `json:"line"`
	Term  string  `json:"term"`
	Phase string  `json:"phase,omitempty"` // middlegame or endgame, if the term is tapered
	Old   float64 `json:"old"`
	New   float64 `json:"new"`
}

// engineSource is the files that hold a tracer's weights. The zero value has none.
type engineSource struct {
	paths        []string
	start, tuned []trace.Term
	sought       func(term int) bool
	// unwritten has the sought terms whose zeros the files leave out, each with its array's place.
	unwritten map[int]string
}

// findInSource checks that the files hold the terms which a model tunes, and can be written.
func findInSource(paths []string, m *traceModel) (engineSource, error) {
	if len(paths) == 0 {
		return engineSource{}, nil
	}
	plan, err := rewrite.Read(paths, m.terms, m.Tunes)
	if err != nil {
		return engineSource{}, err
	}
	for _, path := range paths {
		if err := safefile.CheckWritable(path); err != nil {
			return engineSource{}, err
		}
	}
	return engineSource{paths: paths, start: m.terms, sought: m.Tunes, unwritten: plan.Unwritten()}, nil
}

// held lists the terms that must keep their weights, since the files have no number to replace.
func (s *engineSource) held() []int { return slices.Sorted(maps.Keys(s.unwritten)) }

// checkUsage refuses to hold a term that the games could tune.
func (s *engineSource) checkUsage(usage []sparse.Usage) error {
	for _, term := range s.held() {
		if positions := usage[term].Positions; positions > 0 {
			return fmt.Errorf("%s: %s counts in %d positions, but has no number there to replace; "+
				"write its zeros out, or --freeze it", s.unwritten[term], s.start[term].Name, positions)
		}
	}
	return nil
}

// adopt takes the new weights of the tuned terms. The others stay just as they are written.
func (s *engineSource) adopt(terms []trace.Term, isTuned func(term int) bool) {
	s.tuned = slices.Clone(s.start)
	for i := range s.tuned {
		if isTuned(i) {
			s.tuned[i] = terms[i]
		}
	}
}

// Rewrite puts the new weights into the files of [Tracer.Rewrite]: all of them, or on an error
// none. It reads them afresh, so that it keeps any edits that were made during the tuning.
func (r TraceResult) Rewrite() ([]Change, error) {
	changes := []Change{}
	if len(r.files.paths) == 0 || !r.Tuned {
		return changes, nil
	}
	plan, err := rewrite.Read(r.files.paths, r.files.start, r.files.sought)
	if err != nil {
		return nil, err
	}
	texts, replaced := plan.Apply(r.files.tuned)
	if err := safefile.ReplaceAll(texts); err != nil {
		return nil, err
	}
	for _, change := range replaced {
		changes = append(changes, Change(change))
	}
	return changes, nil
}
