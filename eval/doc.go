// Package eval holds evaluation weights and scores positions with them.
//
// Weights are linear or a network. For linear ones, a position has a count for each
// [Term]: the first player's minus the second's. Its score is the sum of count × weight,
// blended from middlegame to endgame as the officers leave the board.
//
// A network gives the same whole numbers on every processor. An [Evaluator] scores
// single positions by either kind, and a [Stack] follows a line from move to move.
package eval
