package testkit

import (
	"cmp"
	"slices"
)

// Median is the middle one of a benchmark's samples.
func Median[T cmp.Ordered](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
