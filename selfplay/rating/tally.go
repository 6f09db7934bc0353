// Package rating turns game results into Elo estimates, sequential tests and
// rating lists.
//
// Games are counted in pairs, one opening played from both sides, because the
// two games of a pair are not independent. No function returns NaN, an
// infinity or an interval of zero width: a figure that the games cannot
// support is nil, and a note says why.
package rating

import (
	"math"
)

// Pentanomial counts pairs of games by the points that one player took from
// them: 0, ½, 1, 1½ and 2.
type Pentanomial [5]int

// Pairs returns the number of pairs counted.
func (p Pentanomial) Pairs() int {
	return p[0] + p[1] + p[2] + p[3] + p[4]
}

// Tally is one player's record against another. Wins, Draws and Losses count
// every game; Pentanomial counts those that form pairs.
type Tally struct {
	Wins        int         `json:"wins"`
	Draws       int         `json:"draws"`
	Losses      int         `json:"losses"`
	Pentanomial Pentanomial `json:"pentanomial"`
}

// AddGame counts a game that belongs to no pair. The score is 1, 0.5 or 0.
func (t *Tally) AddGame(score float64) {
	switch score {
	case 1:
		t.Wins++
	case 0:
		t.Losses++
	default:
		t.Draws++
	}
}

// AddPair counts the two games of one opening. Each score is 1, 0.5 or 0.
func (t *Tally) AddPair(first, second float64) {
	t.AddGame(first)
	t.AddGame(second)
	t.Pentanomial[int(math.Round(2*(first+second)))]++
}

// Games returns the number of games counted.
func (t Tally) Games() int {
	return max(t.Wins+t.Draws+t.Losses, 2*t.Pentanomial.Pairs())
}

// Points returns the wins plus half the draws.
func (t Tally) Points() float64 {
	return float64(t.Wins) + float64(t.Draws)/2
}

// Reversed returns the same record as the opponent sees it.
func (t Tally) Reversed() Tally {
	p := t.Pentanomial
	return Tally{
		Wins: t.Losses, Draws: t.Draws, Losses: t.Wins,
		Pentanomial: Pentanomial{p[4], p[3], p[2], p[1], p[0]},
	}
}

// Paired reports whether the statistics rest on pairs, as they do when at
// least half of the games are in one. Otherwise they rest on single games.
func (t Tally) Paired() bool {
	return 4*t.Pentanomial.Pairs() >= t.Games()
}
