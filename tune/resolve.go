package tune

import (
	"iter"
	"sync"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// A resolver plays out the captures of positions, on any number of goroutines.
// A nil one leaves them as they are.
type resolver struct{ pool sync.Pool }

func newResolver(weights *eval.Weights) *resolver {
	return &resolver{sync.Pool{New: func() any { return search.New(weights, search.Options{TableBytes: 1}) }}}
}

// positions yields each row that has a position to evaluate, with that position.
func (r *resolver) positions(rows iter.Seq[*datasets.Row]) iter.Seq2[*datasets.Row, *rules.Position] {
	return func(yield func(*datasets.Row, *rules.Position) bool) {
		if r == nil {
			rows(func(row *datasets.Row) bool { return yield(row, &row.Position) })
			return
		}
		quiescence := r.pool.Get().(*search.Searcher)
		defer r.pool.Put(quiescence)
		var leaf rules.Position
		for row := range rows {
			resolved, score, ok := quiescence.Resolve(&row.Position)
			leaf = resolved
			if ok && !score.IsDecisive() && !yield(row, &leaf) {
				return
			}
		}
	}
}
