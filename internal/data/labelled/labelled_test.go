package labelled

import (
	"errors"
	"slices"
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

func TestMatesForTheWrongPlayer(t *testing.T) {
	countdown := func(ply int) eval.Score { return eval.WinIn(12 - ply) }
	for name, c := range map[string]struct {
		mate func(*Row) eval.Score
		want error
	}{
		"sound":             {func(r *Row) eval.Score { return countdown(r.Ply) }, nil},
		"for the mover":     {func(r *Row) eval.Score { return ForMover(countdown(r.Ply), &r.Position) }, ErrMateView},
		"missed by both":    {func(r *Row) eval.Score { return ForMover(eval.WinIn(1), &r.Position) }, nil},
		"against the Queen": {func(r *Row) eval.Score { return -countdown(r.Ply) }, nil},
	} {
		var view ViewCheck
		for game := range int64(6) {
			for _, row := range queenUp(t, game) {
				if row.Ply >= 8 {
					row.Score = c.mate(&row)
				}
				view.Add(&row)
			}
		}
		if !errors.Is(view.Err(), c.want) {
			t.Errorf("%s: got %v, want %v", name, view.Err(), c.want)
		}
	}
}

func TestLoneRows(t *testing.T) {
	for name, c := range map[string]struct {
		score func(*Row) eval.Score
		want  error
	}{
		"negated": {func(r *Row) eval.Score { return -r.Score }, ErrInverted},
		// As in a suite of sacrifices, the side to move wins even where it is behind.
		"sacrifices": {func(r *Row) eval.Score {
			r.Result = float32(1 - r.Position.Turn())
			return ForMover(r.Score, &r.Position)
		}, nil},
		"mates for the mover": {func(r *Row) eval.Score {
			if r.Ply < 10 {
				return r.Score
			}
			return ForMover(eval.WinIn(3), &r.Position)
		}, ErrMateView},
	} {
		var view ViewCheck
		for i, row := range slices.Repeat(queenUp(t, 0), 20) {
			row.Game = int64(i)
			row.Score = c.score(&row)
			view.Add(&row)
		}
		if !errors.Is(view.Err(), c.want) {
			t.Errorf("%s: got %v, want %v", name, view.Err(), c.want)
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
		"negated":       {func(r *Row) eval.Score { return -r.Score }, ErrInverted, Inverted},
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

func TestMaterialCountsHandsAndIsNoEvidenceWhereItIsABurden(t *testing.T) {
	for name, c := range map[string]struct {
		fen  string
		want int
	}{
		"crazyhouse": {"4k3/8/8/8/8/8/4P3/4K3[q] w - -", -1},
		"antichess":  {"4k3/8/8/8/8/8/4Q3/4K3 w - -", 0},
	} {
		variant, _ := rules.ParseVariant(name)
		if position, err := variant.ParseFEN(c.fen); err != nil || leader(&position) != c.want {
			t.Errorf("%s: want %d, got %v", name, c.want, err)
		}
	}
}
