//go:build !amd64

package search

import "slices"

func maxRank(ranks []rank) rank { return slices.Max(ranks) }
