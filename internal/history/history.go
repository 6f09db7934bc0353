// Package history keeps an evenly spaced sample of a series of any length.
package history

import "slices"

// Append adds the latest point of a series if it falls on the sample's spacing.
// The spacing is the first step above zero, and doubles whenever the sample
// reaches full points.
func Append[T any](sample []T, point T, full int, step func(T) int64) []T {
	first := slices.IndexFunc(sample, func(p T) bool { return step(p) > 0 })
	if first < 0 {
		return append(sample, point)
	}
	spacing := step(sample[first])
	if step(point)%spacing != 0 {
		return sample
	}
	sample = append(sample, point)
	if len(sample) < full {
		return sample
	}
	return slices.DeleteFunc(sample, func(p T) bool { return step(p)%(2*spacing) != 0 })
}
