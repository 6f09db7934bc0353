//go:build !linux

package memory

// NewTable returns n zeroed elements.
func NewTable[T any](n int) []T { return make([]T, n) }
