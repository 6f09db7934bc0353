package game

import (
	"fmt"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

// An announcement is a ply at which an outside engine said that it mates.
type announcement struct {
	ply      int
	commands []string
}

const (
	// provablePlies is the longest mate that is tried by brute force.
	provablePlies = 5
	// doubtingScore is one that no engine gives to a position in which it mates.
	doubtingScore = 100
)

// checkMates notes each side's first announced mate that never came. A sound engine may lose
// sight of a long mate and win later, so a mate that is only late is no fault.
func (r *Record) checkMates(announced []announcement) {
	var caught [2]bool
	for _, a := range announced {
		side := r.Mover(a.ply)
		if caught[side] {
			continue
		}
		if why := r.refute(a.ply); why != "" {
			caught[side] = true
			moves := (r.Plies[a.ply].Score.Plies() + 1) / 2
			detail := fmt.Sprintf("announced a mate in %d, but %s", moves, why)
			r.addLapse(a.ply, engine.Fault{Cause: engine.FalseMate, Detail: detail, Commands: a.commands})
		}
	}
}

// refute says what shows a ply's mate to be false, or returns "".
func (r *Record) refute(ply int) string {
	side, distance := r.Mover(ply), r.Plies[ply].Score.Plies()
	due, won := ply+distance, r.Outcome.Result == rules.WinFor(side)
	// The protocol counts the winner's moves, and in a custom game the loser may make the last.
	lastReply := 0
	if !r.Opening.Start.Variant().Info().BuiltIn {
		lastReply = 1
	}
	switch stopped := r.Outcome.Termination == rules.MaxPlies; {
	case won && len(r.Plies) <= due+lastReply && r.Outcome.Termination != rules.AdjudicatedWin:
		return ""
	case r.Outcome.Termination == rules.Repetition && r.Opening.Start.Variant().Info().PerpetualCheckLoses:
		return "" // Such games may forbid more repetitions than Spar knows, as xiangqi does a chase.
	case distance <= provablePlies && !winsWithin(r.gameAfter(ply), side, distance-1+lastReply):
		return "its move forces none so soon"
	case !won && (!stopped || len(r.Plies) > due+lastReply):
		return fmt.Sprintf("the game ended %s by %s", r.Outcome.Result, r.Outcome.Termination)
	}
	for later := due + 1; later < len(r.Plies); later += 2 {
		if said := r.Plies[later]; said.Scored && said.Score < doubtingScore {
			return fmt.Sprintf("%d moves later it scored the game %d", (later-ply)/2, said.Score)
		}
	}
	return ""
}

func (r *Record) gameAfter(ply int) *rules.Game {
	game, _ := r.Opening.Game() // The referee has played all these moves.
	for _, played := range r.Plies[:ply+1] {
		_ = game.Play(played.Move)
	}
	return game
}

// winsWithin reports whether a side can force a win in so many plies.
func winsWithin(game *rules.Game, side rules.Side, plies int) bool {
	result := game.Outcome().Result
	if result != rules.InPlay || plies <= 0 {
		return result == rules.WinFor(side)
	}
	attacks := game.Position().Turn() == side
	for _, move := range game.Position().LegalMoves() {
		_ = game.Play(move) // It is legal.
		wins := winsWithin(game, side, plies-1)
		game.Undo()
		if wins == attacks {
			return wins
		}
	}
	return !attacks
}
