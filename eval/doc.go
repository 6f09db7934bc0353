// Package eval holds evaluation weights and scores positions with them.
//
// The evaluation is linear in its weights. A position has a count for each
// [Term], the first player's minus the second's, and a [Phase]; its score is the
// sum of count × weight, blended between middlegame and endgame by the phase. An
// [Extractor] lists those counts with the code that an [Evaluator] scores them
// by, so what is tuned is what plays.
package eval
