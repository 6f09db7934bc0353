package datasets

import (
	"errors"
	"fmt"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

// referee replays the rows of a shard. The decoder has already found each
// position valid and each move legal in it.
type referee struct {
	// imported rows may lack moves and scores, skip plies, and end anyhow.
	imported bool
	// An outside engine may give no score, and forfeit games, which have no rows.
	outside            bool
	forfeits, nextGame int64

	rows int64
	last Row
	// game has been played up to the position of last. It is nil between games.
	game *rules.Game
}

// see takes the next row.
func (r *referee) see(row *Row) error {
	if r.rows == 0 || row.Game != r.last.Game {
		if err := r.endGame(); err != nil {
			return err
		}
		if row.Game < r.nextGame || row.Game > r.nextGame+r.forfeits {
			return fmt.Errorf("game %d stands where game %d should", row.Game, r.nextGame)
		}
		r.forfeits, r.nextGame = r.forfeits-(row.Game-r.nextGame), row.Game+1
		if !r.imported {
			r.game = rules.NewGame(row.Position)
		}
	} else if err := r.checkStep(row); err != nil {
		return faultAt(row, err)
	}
	if err := r.checkLabels(row); err != nil {
		return faultAt(row, err)
	}
	r.rows++
	r.last = *row
	return nil
}

func faultAt(row *Row, err error) error {
	return fmt.Errorf("game %d, ply %d: %w", row.Game, row.Ply, err)
}

func (r *referee) checkLabels(row *Row) error {
	_, isResult := labelled.Outcome(row.Result)
	switch {
	case row.Ply < 0:
		return errors.New("the ply is negative")
	case !(row.Result >= 0 && row.Result <= 1), !isResult && !r.imported:
		return fmt.Errorf("%v is not a result", row.Result)
	case row.Score < -eval.Mate || row.Score > eval.Mate:
		return fmt.Errorf("%d is not a score", row.Score)
	case record.ParseTermination(string(row.Termination), row.Position.Variant()) != row.Termination:
		return fmt.Errorf("%q is not a termination", row.Termination)
	case row.Quiet != labelled.LooksQuiet(row) && (row.Quiet || !r.imported):
		return fmt.Errorf("quiet should be %t", !row.Quiet)
	case !r.imported && (row.Move == rules.NoMove || !row.HasScore && !r.outside):
		return errors.New("the move or the score is missing")
	}
	return nil
}

// checkStep checks a row against the one before it in its game.
func (r *referee) checkStep(row *Row) error {
	last := &r.last
	if r.imported {
		if labelled.StartsGame(row, last) {
			return fmt.Errorf("the position does not follow from %s", last.Move)
		}
		return nil
	}
	if err := r.game.Play(last.Move); err != nil {
		return err
	}
	switch next, ruled := r.game.Position(), r.game.Outcome(); {
	case row.Ply != last.Ply+1:
		return fmt.Errorf("it comes after ply %d", last.Ply)
	case *next != row.Position && next.FEN() != row.Position.FEN(): // a FEN's counters stop at a limit
		return fmt.Errorf("the position does not follow from %s, which gives %s", last.Move, next.FEN())
	case row.Result != last.Result || row.Termination != last.Termination:
		return errors.New("the result or the termination changes within the game")
	case ruled.Result == rules.Draw:
		return fmt.Errorf("play goes on after a draw by %s", ruled.Termination)
	case ruled.Result != rules.InPlay:
		return fmt.Errorf("play goes on after a win by %s", ruled.Termination)
	}
	return nil
}

// endGame checks that the game so far ends as its rows say.
func (r *referee) endGame() error {
	if r.game == nil {
		return nil
	}
	defer func() { r.game = nil }()
	if err := r.game.Play(r.last.Move); err != nil {
		return faultAt(&r.last, err)
	}
	ruled := r.game.Outcome()
	result, _ := labelled.Outcome(r.last.Result)
	stated := rules.Outcome{Result: result, Termination: r.last.Termination}
	if stated == ruled || ruled.Result == rules.InPlay && r.mayStop(stated) {
		return nil
	}
	recorded := fmt.Sprintf("game %d is recorded as %s by %s", r.last.Game, result, stated.Termination)
	if ruled.Result == rules.InPlay {
		return fmt.Errorf("%s, but by the rules it is still in play", recorded)
	}
	return fmt.Errorf("%s, but by the rules it ends %s by %s", recorded, ruled.Result, ruled.Termination)
}

// mayStop reports whether a game that its rows leave in play can have ended so.
func (r *referee) mayStop(stated rules.Outcome) bool {
	drawn := stated.Result == rules.Draw
	switch stated.Termination {
	case rules.AdjudicatedWin:
		return !drawn
	case rules.AdjudicatedDraw, rules.MaxPlies:
		return drawn
	case rules.Repetition, rules.PerpetualCheck:
		return r.mayRepeatOpening(stated)
	default:
		return false
	}
}

// mayRepeatOpening reports whether the game can have ended so by a position that
// first stood in its opening, which has no rows.
func (r *referee) mayRepeatOpening(stated rules.Outcome) bool {
	final, rows := r.game.Position(), len(r.game.Moves())
	if r.last.Ply < rows || final.RepetitionWindow() <= rows || final.RepetitionLimit() == 0 {
		return false
	}
	// Either player may have checked throughout, or neither.
	for _, checks := range [][]bool{{true, false}, {false, true}, {false, false}} {
		if final.Repeated(checks) == stated {
			return true
		}
	}
	return false
}
