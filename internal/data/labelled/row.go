// Package labelled has the one row that every reader and writer of positions shares,
// and the checks that its labels are for the right player.
package labelled

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// Row is one labelled position.
type Row struct {
	// Input counts the datasets and files that are read together, from 0.
	Input int
	// Game is the same for the rows of one game of one input. In a dataset it
	// is the game's index.
	Game int64
	// Ply counts the plies since the game's start position, opening included.
	Ply int
	// Position is the position before Move.
	Position rules.Position
	// Move is the move played, or rules.NoMove if unknown.
	Move rules.Move
	// Score is the search's score for the first player, if HasScore.
	Score    eval.Score
	HasScore bool
	// Result is the first player's share of the point, from 0 to 1.
	Result float32
	// Termination is why the game ended.
	Termination rules.Termination
	// Quiet says that the side to move is not forced, that Move neither captures
	// nor promotes, and that Score is no forced win, as far as they are known.
	Quiet bool
}

// GameKey is a hash that the rows of one game share, and no others. Its bits are
// well mixed, so it serves to sample or hold out whole games.
func (r *Row) GameKey() uint64 { return splitmix.Mix(splitmix.Mix(uint64(r.Input)) + uint64(r.Game)) }

// LooksQuiet works out what Quiet means from the other fields.
func LooksQuiet(r *Row) bool {
	noisy := r.Move != rules.NoMove && (r.Move.IsCapture() || r.Move.IsPromotion())
	return !r.Position.Forced() && !noisy && !r.Score.IsDecisive()
}

// Follows reports whether the move of previous leads to r, in one game.
func Follows(r, previous *Row) bool {
	if !claimsToFollow(r, previous) {
		return false
	}
	next := previous.Position
	next.Play(previous.Move)
	return next.Hash() == r.Position.Hash()
}

// StartsGame also parts rows that bear one game's number but cannot be one game.
func StartsGame(r, previous *Row) bool {
	return !shareGame(r, previous) || claimsToFollow(r, previous) && !Follows(r, previous)
}

// claimsToFollow reports whether r stands one known move after previous, by their numbers.
func claimsToFollow(r, previous *Row) bool {
	return shareGame(r, previous) && r.Ply == previous.Ply+1 && previous.Move != rules.NoMove
}

func shareGame(r, other *Row) bool { return r.Game == other.Game && r.Input == other.Input }

// Outcome gives a label as a game's result, unless it lies between two.
func Outcome(label float32) (result rules.Result, ok bool) {
	for _, result := range [...]rules.Result{rules.FirstWins, rules.Draw, rules.SecondWins} {
		if float64(label) == result.Score() {
			return result, true
		}
	}
	return rules.InPlay, false
}

// ForMover turns the first player's score into that of the side to move, and back.
func ForMover(score eval.Score, position *rules.Position) eval.Score {
	return eval.Score(Favoured(position.Turn())) * score
}

// Favoured gives the sign of a first player's score that favours a side.
func Favoured(side rules.Side) int { return 1 - 2*int(side) }

// MaterialLead is the first player's material minus the second's, in centipawns, hands included.
func MaterialLead(position *rules.Position) (lead int) {
	variant := position.Variant()
	for square := range position.Occupied().All() {
		piece := position.At(square)
		lead += Favoured(piece.Side()) * int(variant.Piece(piece.Kind()).Value)
	}
	if variant.Info().Hands {
		for _, piece := range variant.Pieces() {
			first, second := rules.PieceOf(rules.First, piece.Kind), rules.PieceOf(rules.Second, piece.Kind)
			lead += (position.Held(first) - position.Held(second)) * int(piece.Value)
		}
	}
	return lead
}

// leader gives the sign of a clear lead in material, or 0 in a game where pieces are a burden.
func leader(position *rules.Position) int {
	if position.Variant().Info().Misere {
		return 0
	}
	return signBeyond(MaterialLead(position), clearLead)
}
