package search

// maxRank is the maximum of ranks, which must be followed by rankPadding zeros.
// It reads whole blocks, so that the end of the list costs no mispredicted branch.
//
//go:noescape
func maxRank(ranks []rank) rank
