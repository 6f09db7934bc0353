// Package rules knows Spar's games: Quang Trung Chess, The Prince's Game, orthodox
// chess, and the custom games that [LoadVariant] reads from game files.
//
// A [Variant] names a game with its options. A [Position] is a plain value that
// comes only from [Variant.Start], [Variant.ParseFEN] or a move played on
// another position, so it is always valid. A [Game] adds the history that
// repetition needs, and checks each move that it is given.
//
// Generating and playing moves allocates nothing, and a variant never
// changes, so goroutines may share anything that they do not change.
package rules
