package labelled

import (
	"errors"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// queenUp returns the rows of a game that the first player, a Queen ahead, wins.
func queenUp(t *testing.T, game int64) (rows []Row) {
	t.Helper()
	chess, _ := rules.ParseVariant("chess")
	position, err := chess.ParseFEN("7k/6pp/8/8/8/8/8/KQ6 w - -")
	if err != nil {
		t.Fatal(err)
	}
	for ply := range 12 {
		move, err := position.ParseMove([]string{"a1a2", "h8g8", "a2a1", "g8h8"}[ply%4])
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, Row{Game: game, Ply: ply, Position: position, Move: move, Score: 700, HasScore: true, Result: 1})
		position.Play(move)
	}
	return rows
}

func TestGamesAreToldApart(t *testing.T) {
	rows, other := queenUp(t, 0), queenUp(t, 1)
	impostor := rows[3]
	impostor.Ply = 1
	for name, c := range map[string]struct {
		next            Row
		follows, starts bool
	}{
		"the next ply":     {rows[1], true, false},
		"after a gap":      {rows[2], false, false},
		"another game":     {other[1], false, true},
		"another position": {impostor, false, true},
	} {
		if Follows(&c.next, &rows[0]) != c.follows || StartsGame(&c.next, &rows[0]) != c.starts {
			t.Errorf("%s: want Follows %t and StartsGame %t", name, c.follows, c.starts)
		}
	}
}

func TestChecksNameTheWrongPlayer(t *testing.T) {
	for name, c := range map[string]struct {
		score func(*Row) eval.Score
		view  error
		doubt Doubt
	}{
		"sound":         {func(r *Row) eval.Score { return r.Score }, nil, NoDoubt},
		"for the mover": {func(r *Row) eval.Score { return ForMover(r.Score, &r.Position) }, ErrWrongView, PerhapsForMover},
		"negated":       {func(r *Row) eval.Score { return -r.Score }, nil, Inverted},
	} {
		var view ViewCheck
		var batch, material MaterialCheck
		for game := range int64(8) {
			for _, row := range queenUp(t, game) {
				row.Score = c.score(&row)
				view.Add(&row)
				batch.Add(&row)
			}
		}
		material.Merge(&batch)
		if !errors.Is(view.Err(), c.view) || material.Scores() != c.doubt || material.Results() != NoDoubt {
			t.Errorf("%s: got %v, and the doubts %d and %d", name, view.Err(), material.Scores(), material.Results())
		}
	}
}
