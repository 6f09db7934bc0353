package neural

import "math"

// A kernelSet holds the loops that take nearly all of training's time. The first
// slice of each sets the length, which is a multiple of Width.
type kernelSet struct {
	// sumRows sets each half of sums to the sum of that view's rows.
	sumRows func(sums, rows []float32, features []Feature)
	// addToRows adds each half of sums to that view's rows.
	addToRows func(sums, rows []float32, features []Feature)
	// weigh returns the sum of each output weight times its clipped sum squared.
	weigh func(sums, outputs []float32) float32
	// unweigh takes the slope of the loss in weigh's result. It adds to the output
	// weights' gradient, and replaces the sums by the slope in each of them.
	unweigh func(sums, outputs, gradient []float32, slope float32)
	add     func(to, from []float32)
	// adam takes one step of AdamW.
	adam func(parameters, gradient, mean, square []float32, step *adamStep)
}

var (
	plainKernels = kernelSet{sumRowsPlain, addToRowsPlain, weighPlain, unweighPlain, addPlain, adamPlain}
	kernels      = fastestKernels()
)

// adamStep holds the numbers of one step, in the order that the assembly reads them.
type adamStep struct {
	meanShare, squareShare float32 // how far each average moves toward the new gradient
	rate, epsilon          float32
	kept                   float32 // of each parameter, after its decay
	limit                  float32 // on a parameter's size
	floor                  float32 // added to the gradient, since averages that decay into denormals are slow
}

func sumRowsPlain(sums, rows []float32, features []Feature) {
	hidden := len(sums) / 2
	clear(sums)
	for _, feature := range features {
		addPlain(sums[:hidden], rows[int(feature[0])*hidden:])
		addPlain(sums[hidden:], rows[int(feature[1])*hidden:])
	}
}

func addToRowsPlain(sums, rows []float32, features []Feature) {
	hidden := len(sums) / 2
	for _, feature := range features {
		addPlain(rows[int(feature[0])*hidden:][:hidden], sums)
		addPlain(rows[int(feature[1])*hidden:][:hidden], sums[hidden:])
	}
}

func weighPlain(sums, outputs []float32) (total float32) {
	for i, sum := range sums {
		clipped := min(max(sum, 0), 1)
		total += clipped * clipped * outputs[i]
	}
	return total
}

func unweighPlain(sums, outputs, gradient []float32, slope float32) {
	for i, sum := range sums {
		clipped := min(max(sum, 0), 1)
		gradient[i] += slope * clipped * clipped
		if sums[i] = 2 * slope * clipped * outputs[i]; sum >= 1 {
			sums[i] = 0
		}
	}
}

func addPlain(to, from []float32) {
	for i, x := range from[:len(to)] {
		to[i] += x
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
