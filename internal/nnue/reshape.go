package nnue

import "github.com/sparchess/spar/rules"

// Reshaped returns the network's parameters in another layout of its game, which has at least as many
// hidden neurons. Only the first few neurons are used, and the rest are all zero. Each bucket is a
// copy of one that it overlaps, so scores stay the same if neurons are added or buckets are split.
//
// A network that begins to mirror its views cannot score just as it did. If it has room, each neuron gains a
// mirror image, and it gives the mean of its old scores for a position and for the position's mirror image.
// Otherwise its scores stay the same while each royal piece is on the half that it starts on.
func (n *Network) Reshaped(to Layout) (parameters []int16, used int) {
	r := reshaping{from: &n.layout, to: &to, old: n.Parameters(), parameters: make([]int16, to.Parameters())}
	hidden := n.Hidden()
	r.copyNeurons(0, false)
	if len(r.from.Shape.RoyalBuckets) > 0 || len(to.Shape.RoyalBuckets) == 0 || to.Hidden < 2*hidden {
		return r.parameters, hidden
	}
	r.copyNeurons(hidden, true)
	for at := to.OutputWeights(0); at < to.OutputBias(0); at += to.Hidden {
		weights := r.parameters[at:]
		for i, weight := range weights[:hidden] {
			weights[i], weights[hidden+i] = weight-weight/2, weight/2
		}
	}
	return r.parameters, 2 * hidden
}

type reshaping struct {
	from, to        *Layout
	old, parameters []int16
}

// copyNeurons writes the old neurons, or their mirror images, from the first given on.
func (r *reshaping) copyNeurons(first int, mirrored bool) {
	from, to := r.from, r.to
	copyRow := func(at, oldAt int) { copy(r.parameters[first+at:], r.old[oldAt:][:from.Hidden]) }
	for bucket := range to.Buckets {
		royal := to.usualSquare(bucket)
		view, oldView := to.View(rules.First, royal), from.View(rules.First, royal)
		for input := range Input(to.Rows) {
			copyRow(to.Row(bucket, input), from.Row(oldView.Bucket, input))
		}
		if differ := view.Mirrored != oldView.Mirrored; differ == mirrored {
			continue
		}
		for _, fact := range to.Inputs.variant.Facts() {
			input, _ := to.Inputs.Of(rules.First, fact)
			opposite, _ := to.Inputs.Seen(rules.First, true, fact)
			copyRow(to.Row(bucket, input), from.Row(oldView.Bucket, opposite))
		}
	}
	copyRow(to.Biases(), from.Biases())
	for output := range to.Outputs {
		oldOutput := output
		if to.Outputs != from.Outputs {
			oldOutput = from.Output(2 + output*to.piecesEach() + to.piecesEach()/2)
		}
		copyRow(to.OutputWeights(output), from.OutputWeights(oldOutput))
		copyRow(to.OutputWeights(output)+to.Hidden, from.OutputWeights(oldOutput)+from.Hidden)
		r.parameters[to.OutputBias(output)] = r.old[from.OutputBias(oldOutput)]
	}
}

// usualSquare returns where the first player's royal piece starts, if that is in a bucket
// or the bucket has no square. Otherwise it returns the bucket's first square on the same half.
func (l *Layout) usualSquare(bucket int) rules.Square {
	start := l.royals[rules.First]
	want := l.View(rules.First, start)
	if want.Bucket == bucket {
		return start
	}
	want.Bucket = bucket
	for s := range l.Inputs.variant.Squares().All() {
		if l.View(rules.First, s) == want {
			return s
		}
	}
	return start
}
