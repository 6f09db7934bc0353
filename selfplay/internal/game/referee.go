package game

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// referee follows one game and says when it is over. Games are played and
// checked by the same referee, so the two cannot disagree.
type referee struct {
	game         *rules.Game
	adjudication Adjudication
	openingPlies int

	leader     rules.Side
	winStreak  int // plies in a row that scored the leader as winning
	drawStreak int // plies in a row that scored the game as level
}

func newReferee(line opening.Line, adjudication Adjudication) (*referee, error) {
	game, err := line.Game()
	if err != nil {
		return nil, err
	}
	adjudication = adjudication.suitedTo(line.Start.Variant())
	return &referee{game: game, adjudication: adjudication, openingPlies: len(line.Moves)}, nil
}

// play makes the move if it is legal, and notes its score.
func (r *referee) play(ply engine.Ply) error {
	mover := r.game.Position().Turn()
	if err := r.game.Play(ply.Move); err != nil {
		return err
	}
	favoured, margin := mover, ply.Score
	if margin < 0 {
		favoured, margin = mover.Other(), -margin
	}
	switch {
	case !ply.Scored || margin < eval.Score(r.adjudication.WinScore):
		r.winStreak = 0
	case favoured == r.leader:
		r.winStreak++
	default:
		r.leader, r.winStreak = favoured, 1
	}
	if ply.Scored && margin <= eval.Score(r.adjudication.DrawScore) {
		r.drawStreak++
	} else {
		r.drawStreak = 0
	}
	return nil
}

// outcome judges by the game's rules first, and only then by adjudication,
// which never stops a game before its players have moved.
func (r *referee) outcome() rules.Outcome {
	outcome, plies := r.game.Outcome(), len(r.game.Moves())
	switch a := r.adjudication; {
	case outcome.Result != rules.InPlay, plies == r.openingPlies:
		return outcome
	case a.WinPlies > 0 && r.winStreak >= a.WinPlies:
		return rules.Outcome{Result: rules.WinFor(r.leader), Termination: rules.AdjudicatedWin}
	case a.DrawPlies > 0 && r.drawStreak >= a.DrawPlies && plies >= a.DrawAfter:
		return rules.Outcome{Result: rules.Draw, Termination: rules.AdjudicatedDraw}
	case a.MaxPlies > 0 && plies >= a.MaxPlies:
		return rules.Outcome{Result: rules.Draw, Termination: rules.MaxPlies}
	}
	return outcome
}
