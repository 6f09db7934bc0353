//go:build !purego

package sparse

import (
	"math"

	"golang.org/x/sys/cpu"
)

func fastestKernels() kernels {
	if !cpu.X86.HasAVX2 {
		return portableKernels()
	}
	return kernels{forwardAVX2, squaredErrorVector, backwardAVX2}
}

// vectorConstants are the numbers of Sigmoid and middlegameShare, each in every
// lane, in the order that the assembly names them.
var vectorConstants = func() (vectors [17][lanes]float64) {
	for i, c := range [len(vectors)]float64{
		1.0 / FullPhase, -maxLogit, maxLogit, -math.Log2E, rounder, math.Ln2, 1,
		1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
	} {
		vectors[i] = [lanes]float64{c, c, c, c}
	}
	return vectors
}()

func squaredErrorVector(pairs []pair, phases []uint8, targets []float32) [lanes]float64 {
	whole := len(pairs) - len(pairs)%lanes
	loss := squaredErrorGo(pairs[whole:], phases[whole:], targets[whole:])
	squaredErrorAVX2(pairs[:whole], phases, targets, &vectorConstants, &loss)
	return loss
}

//go:noescape
func forwardAVX2(pairs []pair, table Table, quads []quad, marks []mark)

//go:noescape
func backwardAVX2(pairs []pair, gradient Table, quads []quad, marks []mark)

// squaredErrorAVX2 takes a multiple of four pairs, and adds to loss.
//
//go:noescape
func squaredErrorAVX2(
	pairs []pair, phases []uint8, targets []float32, constants *[17][lanes]float64, loss *[lanes]float64,
)
