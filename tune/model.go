package tune

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// A model is Spar's own evaluation, as the fitter sees it.
type model struct {
	*fit.Model
	variant *rules.Variant
	terms   []eval.Term
	groups  []eval.Group
	frozen  []bool // by term

	extractor *linear.Extractor
	resolver  *resolver // nil unless Settings.Resolve
}

func newModel(start *eval.Weights, s Settings, warn func(string)) (*model, error) {
	if start.Network != nil {
		return nil, errors.New("linear weights cannot start from a network; add --network, or name linear --weights")
	}
	m := &model{variant: start.Variant, terms: eval.Terms(start.Variant)}
	var err error
	if m.groups, err = s.groups(start); err != nil {
		return nil, err
	}
	if m.frozen, err = s.frozen(m.terms); err != nil {
		return nil, err
	}
	for _, group := range start.Groups() {
		if !slices.Contains(m.groups, group) {
			warn(fmt.Sprintf("the starting weights' %s terms are not among the chosen ones, "+
				"so the new weights lack them", group))
		}
	}
	m.Model = fit.NewModel(m.flatten(start))
	if floats.Norm(m.Start, 1) == 0 {
		warn("the starting weights are all zero, so the tuning starts from material instead")
		m.Start = m.flatten(eval.Material(m.variant))
	}
	m.assignParameters(s.Symmetric && !m.variant.Info().Asymmetric)
	if len(m.Free) == 0 {
		return nil, setting.Invalid("freeze", "leaves nothing to tune")
	}
	m.extractor = linear.NewExtractor(m.variant, m.groups)
	if s.Resolve {
		m.resolver = newResolver(m.round(m.Start, 1))
	}
	return m, nil
}

// plain returns the model that piece values are read from. It starts from material, and
// lacks the groups, such as mobility, that would take a share of a piece's worth.
func (m *model) plain() *model {
	p := &model{variant: m.variant, terms: m.terms, frozen: make([]bool, len(m.terms))}
	for _, group := range m.groups {
		if slices.Contains(plainGroups, group) {
			p.groups = append(p.groups, group)
		}
	}
	p.Model = fit.NewModel(p.flatten(eval.Material(m.variant)))
	p.assignParameters(!m.variant.Info().Asymmetric)
	return p
}

// flatten returns the weights of the model's groups, and zero for the others.
func (m *model) flatten(w *eval.Weights) []float64 {
	flat := make([]float64, 2*len(m.terms))
	for i, t := range m.terms {
		if slices.Contains(m.groups, t.Group) {
			flat[2*i], flat[2*i+1] = float64(w.Values[i].Middlegame), float64(w.Values[i].Endgame)
		}
	}
	return flat
}

func (m *model) assignParameters(symmetric bool) {
	for i, t := range m.terms {
		if m.frozen[i] || !slices.Contains(m.groups, t.Group) || !canCount(m.variant, t) {
			continue
		}
		mirror := i - int(t.Square) + int(rules.SquareAt(m.variant.Files()-1-t.Square.File(), t.Square.Rank()))
		if symmetric && t.Group == eval.Squares && m.Tunes(mirror) {
			m.Tie(i, mirror)
		} else {
			m.Tune(i, true)
		}
	}
}

// freezesScale reports whether rescaling would change a frozen weight.
func (m *model) freezesScale() bool {
	for term, frozen := range m.frozen {
		if frozen && (m.Start[2*term] != 0 || m.Start[2*term+1] != 0) {
			return true
		}
	}
	return false
}

// problem gives room for the counts that each term usually has.
func (m *model) problem() (fit.Problem, error) {
	const squareReach, otherReach = 1, 8
	reach := make([]int16, len(m.terms))
	for i, t := range m.terms {
		switch {
		case !slices.Contains(m.groups, t.Group):
		case t.Group == eval.Squares:
			reach[i] = squareReach
		default:
			reach[i] = otherReach
		}
	}
	layout, err := sparse.NewLayout(reach)
	return fit.Problem{Model: m.Model, Layout: layout, Prior: m.families}, err
}

func (m *model) load(ctx context.Context, in *loader) (fit.Problem, error) {
	problem, err := m.problem()
	if err != nil {
		return problem, err
	}
	batches := sync.Pool{New: func() any { return fit.NewBatch(problem.Layout) }}
	pack := func(rows iter.Seq[*datasets.Row]) (*fit.Batch, error) {
		b := batches.Get().(*fit.Batch)
		m.pack(in.tuning, rows, b)
		return b, nil
	}
	_, err = datasets.Scan(ctx, in.source, in.scan, pack, func(b *fit.Batch) error {
		defer batches.Put(b)
		return in.merge(b)
	})
	return problem, err
}

func (m *model) pack(t *tuning, rows iter.Seq[*datasets.Row], b *fit.Batch) {
	var features []linear.Feature
	for row, position := range m.resolver.positions(rows) {
		var phase taper.Phase
		features, phase = m.extractor.Features(position, features[:0])
		b.Begin(t.label(row))
		for _, f := range features {
			b.Count(sparse.Feature(f))
		}
		b.EndPosition(uint8(int(phase)*sparse.FullPhase/int(taper.FullPhase)), row.Result)
	}
}
