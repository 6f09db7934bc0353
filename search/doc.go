// Package search is the alpha-beta search that every game and command uses.
//
// A [Searcher] runs on one goroutine and allocates nothing while it searches.
// Unless a limit depends on the clock, its results are a pure function of its
// weights, its options and the searches that it has run since its last Reset.
// A node is a move made, in the main search or in quiescence.
package search
