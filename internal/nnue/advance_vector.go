//go:build amd64 || arm64

package nnue

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var hasVectors = cpu.X86.HasAVX2 || runtime.GOARCH == "arm64"

func advance(next, previous Accumulator, rows, outputs []int16, c *change) int64 {
	if !hasVectors {
		return advancePlain(next, previous, rows, outputs, c)
	}
	return advanceVector(&next[0], &previous[0], &rows[0], &outputs[0], c, len(next))
}

// advanceVector is advancePlain in AVX2 or NEON. The length of an Accumulator,
// count, is also the number of bytes in a row.
//
//go:noescape
func advanceVector(next, previous, rows, outputs *int16, c *change, count int) int64
