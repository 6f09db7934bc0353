package eval

import "github.com/sparchess/spar/internal/nnue"

// Score is a position's value in centipawns, or a distance to a forced result.
type Score int32

const (
	// Mate is the score of a game that is won now.
	Mate Score = 32000
	// maxWinPlies is the longest distance that a score can state.
	maxWinPlies = 1000
	// maxStatic bounds an evaluation, so that no weights can fake a forced win.
	maxStatic Score = nnue.MaxScore
)

// WinIn returns the score of a forced win in the given number of plies.
func WinIn(plies int) Score { return Mate - Score(plies) }

// LossIn returns the score of a forced loss in the given number of plies.
func LossIn(plies int) Score { return Score(plies) - Mate }

// IsDecisive reports whether the score is a forced win or loss.
func (s Score) IsDecisive() bool { return s >= Mate-maxWinPlies || s <= maxWinPlies-Mate }

// Plies returns how far off the end of the game is, for a decisive score.
func (s Score) Plies() int { return int(Mate - max(s, -s)) }
