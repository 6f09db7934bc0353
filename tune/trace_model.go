package tune

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
	"github.com/sparchess/spar/tune/internal/trace"
)

// How far a tracer's weights are expected to lie from their start at a ridge of 1:
// standard deviations of the score, in logits, at a term's usual count.
const (
	singleSpread = 0.5  // for a term of no table
	entrySpread  = 0.1  // an entry's own
	tableSpread  = 0.05 // shared by the entries of a table
	// startShare of a single term's weight, or of a table's mean, is added. So a
	// piece's value may move far, whichever of the two holds it.
	startShare = 0.25
	// blankSpread is added instead if every weight starts from zero.
	blankSpread = 3
)

// A table is a row of an array, of more than longestList terms. Shorter ones
// hold such things as piece values.
const longestList = 8

// A traceModel is a tracer's terms, as the fitter sees them. After them comes
// one more, of weight 1, which counts the rest of the score.
type traceModel struct {
	*fit.Model
	terms  []trace.Term
	groups [][]int // the tuned terms: first the single ones, then the tables
	layout *sparse.Layout
	blank  bool // every weight starts from zero
}

// newTraceModel freezes the held terms besides those that the settings name.
func newTraceModel(terms []trace.Term, s Settings, held ...int) (*traceModel, error) {
	chosen, err := named("terms", s.Terms, terms)
	if err != nil {
		return nil, err
	}
	frozen, err := named("freeze", s.Freeze, terms)
	if err != nil {
		return nil, err
	}
	for _, term := range held {
		frozen[term] = true
	}
	var start []float64
	for _, t := range terms {
		start = append(start, t.Weights[:]...)
	}
	m := &traceModel{Model: fit.NewModel(append(start, 1, 1)), terms: terms}
	m.blank = floats.Norm(start, 1) == 0
	stays := func(term int) bool { return frozen[term] || len(s.Terms) > 0 && !chosen[term] }
	singles, tables := groupTerms(terms)
	for _, group := range slices.Concat(slices.Collect(slices.Chunk(singles, 1)), tables) {
		group = slices.DeleteFunc(slices.Clone(group), stays)
		for _, term := range group {
			m.Tune(term, terms[term].Tapered)
		}
		if len(group) > 0 {
			m.groups = append(m.groups, group)
		}
	}
	switch {
	case len(m.Free) == 0:
		return nil, setting.Invalid("freeze", "leaves nothing to tune")
	case s.Method == BFGS && m.Parameters() > fit.MaxDense:
		return nil, setting.Invalid("method", "cannot be %s for %d weights, but only up to %d",
			BFGS, m.Parameters(), fit.MaxDense)
	}
	m.layout, err = sparse.NewLayout(reaches(singles, slices.Concat(tables...)))
	return m, err
}

// pack adds a position. Its scale applies to whatever is packed, so the counts that it must
// not touch, those of the rest and of terms that are not tapered, are first divided by its effect.
func (m *traceModel) pack(b *sparse.Builder, answer *trace.Answer, target float32) {
	const negligible = 1e-6
	phase, scale := uint8(math.Round(answer.Phase*sparse.FullPhase)), float32(answer.Scale)
	share := float64(phase) / sparse.FullPhase
	effect := share + (1-share)*float64(scale)
	erased := effect < negligible // as in a drawn ending, where no tapered term counts
	if erased {
		scale, effect = 1, 1
	}
	for _, count := range answer.Counts {
		if !m.terms[count.Term].Tapered {
			b.Set(uint16(count.Term), count.Times/effect)
		} else if !erased {
			b.Set(uint16(count.Term), count.Times)
		}
	}
	b.Set(uint16(len(m.terms)), math.Round(answer.Rest)/effect)
	b.Scale(scale)
	b.EndPosition(phase, target)
}

// named tells for each term whether a setting's names cover it.
func named(key string, names []string, terms []trace.Term) ([]bool, error) {
	covered := make([]bool, len(terms))
	for _, name := range names {
		name = strings.TrimSpace(name)
		found := false
		for i, t := range terms {
			if t.Within(name) || key == "terms" && name == "all" {
				covered[i], found = true, true
			}
		}
		if !found {
			var known []string
			for _, t := range terms {
				known = append(known, t.Row(), t.Name)
			}
			nearest := setting.Nearest(name, known)
			return nil, setting.Invalid(key, "has %q, which is no term of the tracer's; the nearest is %q",
				name, nearest)
		}
	}
	return covered, nil
}

func groupTerms(terms []trace.Term) (singles []int, tables [][]int) {
	// A table's cost grows with the cube of its length, so long ones are cut up.
	longestTable := 128
	if len(terms) > fit.MaxDense {
		longestTable = 16
	}
	var names []string
	rows := map[string][]int{}
	for i, t := range terms {
		name := t.Row()
		if rows[name] == nil {
			names = append(names, name)
		}
		rows[name] = append(rows[name], i)
	}
	for _, name := range names {
		if row := rows[name]; len(row) <= longestList {
			singles = append(singles, row...)
		} else {
			tables = slices.AppendSeq(tables, slices.Chunk(row, longestTable))
		}
	}
	return singles, tables
}

// reaches shares out a layout's room. A term that gets none only takes more memory.
func reaches(singles, entries []int) []int16 {
	const restReach, singleReach, mostWide = 128, 16, 256
	reach, room := make([]int16, len(singles)+len(entries)+1), sparse.MaxReach-restReach
	for i, term := range slices.Concat(singles, entries) {
		reach[term] = int16(min(1, room))
		if i < min(len(singles), mostWide) {
			reach[term] = singleReach
		}
		room -= int(reach[term])
	}
	reach[len(reach)-1] = restReach
	return reach
}

func (m *traceModel) families(usage []sparse.Usage, slope float64) (families []fit.Family) {
	for _, group := range m.groups {
		families = append(families, fit.Family{Covariance: m.covariance(group, usage, slope), Scalar: len(group) == 1})
	}
	return families
}

func (m *traceModel) covariance(group []int, usage []sparse.Usage, slope float64) *mat.SymDense {
	type parameter struct{ term, half int }
	var parameters []parameter
	var size, seen, mean float64
	for _, term := range group {
		parameters = append(parameters, parameter{term, 0})
		if m.terms[term].Tapered {
			parameters = append(parameters, parameter{term, 1})
		}
		size = size + usage[term].Middlegame + usage[term].Endgame
		seen += float64(usage[term].Positions)
		mean += slope * (m.Start[2*term] + m.Start[2*term+1]) / float64(2*len(group))
	}
	usual := (size + 1) / (seen + 1)
	own, shared, correlation := entrySpread/usual, tableSpread/usual, termCorrelation
	if len(group) == 1 {
		own, shared, correlation = 0, singleSpread/usual, pieceCorrelation
	}
	if m.blank {
		shared = math.Hypot(shared, blankSpread/usual/math.Sqrt(float64(len(group))))
	} else {
		shared = math.Hypot(shared, startShare*mean)
	}

	covariance := mat.NewSymDense(len(parameters), nil)
	for i, a := range parameters {
		for j, b := range parameters[:i+1] {
			value := square(shared)
			if a.term == b.term {
				value += square(own)
			}
			if a.half != b.half {
				value *= correlation
			}
			covariance.SetSym(j, i, value)
		}
	}
	return covariance
}
