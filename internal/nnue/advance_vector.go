//go:build amd64 || arm64

package nnue

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var hasVectors = cpu.X86.HasAVX2 || runtime.GOARCH == "arm64"

func advance(next, previous, rows, outputs []int16, s *step) int64 {
	if !hasVectors {
		return advancePlain(next, previous, rows, outputs, s)
	}
	return advanceVector(&next[0], &previous[0], &rows[0], &outputs[0], s, len(next))
}

func exchange(sums, interleaved, add, remove []int16) {
	if !hasVectors {
		exchangePlain(sums, interleaved, add, remove)
		return
	}
	exchangeVector(&sums[0], &interleaved[0], &add[0], &remove[0], len(sums))
}

// advanceVector is advancePlain in AVX2 or NEON. The number of sums for both
// sides, count, is also the number of bytes in a row.
//
//go:noescape
func advanceVector(next, previous, rows, outputs *int16, s *step, count int) int64

// exchangeVector is exchangePlain in AVX2 or NEON, for count sums.
//
//go:noescape
func exchangeVector(sums, interleaved, add, remove *int16, count int)
