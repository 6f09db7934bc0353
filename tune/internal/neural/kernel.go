package neural

import "math"

// A kernelSet holds the loops that take nearly all of training's time.
type kernelSet struct {
	// forward sets each view's sums to the sum of its rows in the table, and its term to
	// the sum of each output weight times its clipped sum squared.
	forward func(p *pass)
	// backward takes the slope of the loss in each view's term. It adds to the gradient of the
	// view's output weights, and to that of its rows, which stands in for the table.
	backward func(p *pass)

	// In these two the first slice sets the length, which is a multiple of Width.
	add func(to, a, b []float32)
	// adam takes one step of AdamW.
	adam func(parameters, gradient, mean, square []float32, step *adamStep)
}

var (
	plainKernels = kernelSet{forwardPlain, backwardPlain, addPlain, adamPlain}
	kernels      = usableKernels()[0]
)

// A pass takes some views through one table.
type pass struct {
	views    []view
	features []Feature
	table    []float32
	sums     []float32 // Width for each view
	outputs  []float32 // from the block's first neuron on
	terms    []float32 // by view

	slopes         []float32 // by example
	outputGradient []float32 // laid out as outputs is
}

// adamStep holds the numbers of one step, in the order that the assembly reads them.
type adamStep struct {
	meanShare, squareShare float32 // how far each average moves toward the new gradient
	rate, epsilon          float32
	kept                   float32 // of each parameter, after its decay
	limit                  float32 // on a parameter's size
	floor                  float32 // added to the gradient, since averages that decay into denormals are slow
}

func (p *pass) row(feature uint32) []float32 {
	return p.table[int(p.features[feature/2][feature%2])*Width:][:Width]
}

func forwardPlain(p *pass) {
	for i, v := range p.views {
		sums := p.sums[i*Width:][:Width]
		clear(sums)
		for feature := v.first; feature < v.end; feature += 2 {
			addPlain(sums, sums, p.row(feature))
		}
		p.terms[i] = 0
		for j, sum := range sums {
			clipped := min(max(sum, 0), 1)
			p.terms[i] += clipped * clipped * p.outputs[int(v.output)+j]
		}
	}
}

func backwardPlain(p *pass) {
	for i, v := range p.views {
		var slopes [Width]float32
		for j, sum := range p.sums[i*Width:][:Width] {
			clipped, slope := min(max(sum, 0), 1), p.slopes[v.example]
			p.outputGradient[int(v.output)+j] += slope * clipped * clipped
			if sum < 1 {
				slopes[j] = 2 * slope * clipped * p.outputs[int(v.output)+j]
			}
		}
		for feature := v.first; feature < v.end; feature += 2 {
			addPlain(p.row(feature), p.row(feature), slopes[:])
		}
	}
}

func addPlain(to, a, b []float32) {
	a, b = a[:len(to)], b[:len(to)]
	for i := range to {
		to[i] = a[i] + b[i]
	}
}

func adamPlain(parameters, gradient, mean, square []float32, step *adamStep) {
	for i, parameter := range parameters {
		slope := gradient[i] + step.floor
		mean[i] += (slope - mean[i]) * step.meanShare
		square[i] += (slope*slope - square[i]) * step.squareShare
		move := mean[i] / (float32(math.Sqrt(float64(square[i]))) + step.epsilon)
		parameters[i] = min(max(parameter*step.kept-move*step.rate, -step.limit), step.limit)
	}
}
