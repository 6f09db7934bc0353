package game

import (
	"cmp"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

// Adjudication says when a game is stopped before its rules end it. A rule
// whose count of plies is zero is off.
type Adjudication struct {
	// A game is won once WinPlies moves in a row, of both players, score one
	// side at least WinScore centipawns ahead.
	WinScore int `toml:"win_score" json:"win_score"`
	WinPlies int `toml:"win_plies" json:"win_plies"`
	// A game of at least DrawAfter plies is drawn once DrawPlies moves in a row
	// score it within DrawScore centipawns of level.
	DrawScore int `toml:"draw_score" json:"draw_score"`
	DrawPlies int `toml:"draw_plies" json:"draw_plies"`
	DrawAfter int `toml:"draw_after" json:"draw_after"`
	// MaxPlies draws a game of that length, opening included.
	MaxPlies int `toml:"max_plies" json:"max_plies"`
}

// DefaultAdjudication returns rules that stop only games whose result is plain.
func DefaultAdjudication() Adjudication {
	return Adjudication{WinScore: 1000, WinPlies: 6, DrawScore: 10, DrawPlies: 24, DrawAfter: 120, MaxPlies: 400}
}

// farthestWinPlies is the distance of the forced win with the lowest score.
const farthestWinPlies = 1000

// suitedTo returns the rules as they hold in a game whose scores say less than those of chess.
func (a Adjudication) suitedTo(variant *rules.Variant) Adjudication {
	forcedWin := max(a.WinScore, int(eval.WinIn(farthestWinPlies)))
	switch info := variant.Info(); {
	case info.BuiltIn:
	case info.Misere || hasOneRoyalSide(variant):
		// Material says little of who wins, so only a forced win counts.
		a.WinScore, a.DrawPlies = forcedWin, 0
	case info.Hands:
		// A capture counts twice, and a level game never runs out of pieces.
		a.WinScore, a.DrawPlies = min(2*a.WinScore, forcedWin), 0
	}
	return a
}

// hasOneRoyalSide reports a game, such as horde, in which only one side can be mated.
func hasOneRoyalSide(variant *rules.Variant) bool {
	var isRoyal [2]bool
	start := variant.Start()
	for square := range start.Occupied().All() {
		if piece := start.At(square); piece.Kind() == rules.Royal {
			isRoyal[piece.Side()] = true
		}
	}
	return isRoyal[rules.First] != isRoyal[rules.Second]
}

// Validate reports the first impossible value.
func (a Adjudication) Validate() error {
	const mostPlies = 1_000_000
	err := cmp.Or(
		setting.Between("win_score", a.WinScore, 0, int(eval.Mate)),
		setting.Between("win_plies", a.WinPlies, 0, mostPlies),
		setting.Between("draw_score", a.DrawScore, 0, int(eval.Mate)),
		setting.Between("draw_plies", a.DrawPlies, 0, mostPlies),
		setting.Between("draw_after", a.DrawAfter, 0, mostPlies),
		setting.Between("max_plies", a.MaxPlies, 0, mostPlies),
	)
	switch {
	case err != nil:
		return err
	case a.WinPlies > 0 && a.WinScore == 0:
		return setting.Invalid("win_score", "must be at least 1; set win_plies to 0 to adjudicate no wins")
	case a.WinPlies > 0 && a.DrawPlies > 0 && a.DrawScore >= a.WinScore:
		return setting.Invalid("draw_score", "must be below win_score (%d), not %d", a.WinScore, a.DrawScore)
	}
	return nil
}
