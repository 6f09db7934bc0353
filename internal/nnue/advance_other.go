//go:build !amd64 && !arm64

package nnue

func advance(next, previous, rows, outputs []int16, s *step) int64 {
	return advancePlain(next, previous, rows, outputs, s)
}

func exchange(sums, interleaved, add, remove []int16) { exchangePlain(sums, interleaved, add, remove) }
