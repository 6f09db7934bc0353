package rules

import (
	"math"

	"github.com/sparchess/spar/internal/gamefile"
)

func (p *Position) repetition() gamefile.Repetition {
	if p.game == custom {
		return p.design.custom.rules.Repetition
	}
	return gamefile.UsualRepetition
}

// RepetitionLimit returns how often a position must stand to end the game, or 0 if none does.
func (p *Position) RepetitionLimit() int { return p.repetition().Times }

// RepetitionWindow returns how many plies back the position may have stood before.
func (p *Position) RepetitionWindow() int {
	if p.design.recycles {
		return math.MaxInt32
	}
	return int(p.halfmoveClock)
}

// Repeated judges the position as one that has reached the RepetitionLimit. The list tells,
// from its first time to the ply before this one, whether each position was in check.
func (p *Position) Repeated(checks []bool) Outcome {
	rule := p.repetition()
	if rule.PerpetualCheckLoses {
		alwaysChecked := [2]bool{p.inCheck, true} // the side to move, and its opponent
		for i, inCheck := range checks {
			alwaysChecked[i%2] = alwaysChecked[i%2] && inCheck
		}
		switch alwaysChecked {
		case [2]bool{true, false}:
			return Outcome{WinFor(p.turn), PerpetualCheck}
		case [2]bool{false, true}:
			return p.lossBy(PerpetualCheck)
		case [2]bool{true, true}:
			return Outcome{Draw, Repetition}
		}
	}
	return Outcome{resultFor(p.turn, rule.Result), Repetition}
}

// resultFor returns the result that a game file's word names for a side.
func resultFor(side Side, word string) Result {
	switch word {
	case gamefile.Win:
		return WinFor(side)
	case gamefile.Loss:
		return WinFor(side.Other())
	case gamefile.FirstLoses:
		return SecondWins
	case gamefile.SecondLoses:
		return FirstWins
	default:
		return Draw
	}
}
