//go:build !amd64 && !arm64

package nnue

func advance(next, previous Accumulator, rows, outputs []int16, c *change) int64 {
	return advancePlain(next, previous, rows, outputs, c)
}
