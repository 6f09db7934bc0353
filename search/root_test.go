package search

import (
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func chessPosition(t *testing.T, fen string) (rules.Position, *Searcher) {
	t.Helper()
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	p, err := chess.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p, New(eval.Material(chess), Options{TableBytes: 1 << 20})
}

func TestASearchOfSomeMovesLeavesNoScoreForThePosition(t *testing.T) {
	p, s := chessPosition(t, "4k3/8/8/3q4/4P3/8/P7/4K3 w - -")
	blunder, err := p.ParseMove("a2a3")
	if err != nil {
		t.Fatal(err)
	}
	found := s.Search(t.Context(), rules.NewGame(p), Limits{Depth: 6, Moves: []rules.Move{blunder}}, nil)
	if known := s.table.probe(p.Hash(), 0); found.Move != blunder || found.Score >= 0 || known != (record{}) {
		t.Errorf("%s scored %d, and the table holds %+v", found.Move, found.Score, known)
	}
	s.Search(t.Context(), rules.NewGame(p), Limits{Depth: 6, Moves: p.LegalMoves()}, nil)
	if known := s.table.probe(p.Hash(), 0); known.score <= 0 {
		t.Errorf("after a search of every move the table holds %+v", known)
	}
}

func TestANullMoveDoesNotEscapeTheFiftyMoveRule(t *testing.T) {
	p, s := chessPosition(t, "4k3/8/8/8/8/8/8/R3K3 w - - 99 80")
	s.begin(t.Context(), &p, nil, nil, Limits{})
	root := &s.stack[0]
	root.arrival = p.LegalMoves()[0] // any move but a pass
	if score, cut := s.tryNullMove(root, &visit{window: above(100), depth: 8}, 500); cut {
		t.Errorf("a Rook is worth %d one ply before the draw", score)
	}
}
