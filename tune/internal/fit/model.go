package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Model maps the optimiser's parameters onto weights, which are flat, with a
// middlegame value and then an endgame value for each term. A parameter is the
// change from the starting weight, in logits; weights may share one.
type Model struct {
	Start  []float64 // in centipawns
	Free   []int     // the terms that have parameters
	Owners []int     // of those, the ones that brought their own

	parameter  [][2]int // by term: those of its two weights, or fixed
	parameters int
}

// fixed stands for the parameter of a weight that is not tuned.
const fixed = -1

// NewModel returns a model in which every term keeps its starting weights.
func NewModel(start []float64) *Model {
	return &Model{Start: start, parameter: slices.Repeat([][2]int{{fixed, fixed}}, len(start)/2)}
}

// Tunes reports whether a term has parameters.
func (m *Model) Tunes(term int) bool { return m.parameter[term][0] != fixed }

// Tune gives a term the next two parameters or, if it is not tapered, the next one.
func (m *Model) Tune(term int, tapered bool) {
	first := m.parameters
	m.parameters++
	if tapered {
		m.parameters++
	}
	m.parameter[term] = [2]int{first, m.parameters - 1}
	m.Free, m.Owners = append(m.Free, term), append(m.Owners, term)
}

// Tie makes a term share its owner's parameters, from the mean of their starts.
func (m *Model) Tie(term, owner int) {
	m.Free, m.parameter[term] = append(m.Free, term), m.parameter[owner]
	for half := range 2 {
		mean := (m.Start[2*term+half] + m.Start[2*owner+half]) / 2
		m.Start[2*term+half], m.Start[2*owner+half] = mean, mean
	}
}

// Parameters returns their number.
func (m *Model) Parameters() int { return m.parameters }

// weights returns the weights in logits: the start times slope, which is in
// logits a centipawn, plus the parameters.
func (m *Model) weights(slope float64, parameters []float64) []float64 {
	weights := floats.ScaleTo(make([]float64, len(m.Start)), slope, m.Start)
	for _, term := range m.Free {
		weights[2*term] += parameters[m.parameter[term][0]]
		weights[2*term+1] += parameters[m.parameter[term][1]]
	}
	return weights
}

// gather turns a gradient by weight into one by parameter.
func (m *Model) gather(byWeight []float64) []float64 {
	gradient := make([]float64, m.parameters)
	for _, term := range m.Free {
		gradient[m.parameter[term][0]] += byWeight[2*term]
		gradient[m.parameter[term][1]] += byWeight[2*term+1]
	}
	return gradient
}
