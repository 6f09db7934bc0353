package rules

import (
	"cmp"

	"github.com/sparchess/spar/internal/gamefile"
)

// A Diagram shows one entry of a piece's moves: all that it could let the first
// player's piece do from one square.
type Diagram struct {
	Betza string // the entry, as a game file has it
	Words string
	From  Square

	Moves    SquareSet // where it can land, if that is empty
	Captures SquareSet // where it can land on an enemy
	Jumps    SquareSet // where it can take an enemy, and land elsewhere
	Swaps    SquareSet // where it can change places with a friend
	Hops     SquareSet // those of the above that it reaches only over a piece
}

// Diagrams returns the diagrams of a kind of piece, each from a square that shows much of it.
func (v *Variant) Diagrams(kind Kind) (diagrams []Diagram) {
	rules := v.definition()
	piece := rules.Piece(v.Piece(kind).Name)
	if piece == nil {
		return nil
	}
	diagrams = make([]Diagram, len(piece.Moves))
	w := newWalker(v, rules, piece, First)
	for from := range v.design.board.All() {
		routes, _ := w.routesFrom(from) // it has been compiled, so it is within the limits
		for i := range diagrams {
			if d := w.diagram(from, uint8(i), routes); from == 0 || v.compareDiagrams(kind, &d, &diagrams[i]) > 0 {
				diagrams[i] = d
			}
		}
	}
	for i, entry := range piece.Moves {
		diagrams[i].Betza, diagrams[i].Words = entry.String(), entry.Words()
	}
	return diagrams
}

// definition returns the game as its file has it.
func (v *Variant) definition() *gamefile.Game {
	if v.game == custom {
		return v.design.custom.rules
	}
	if v.isChess960() {
		v = v.Base()
	}
	rules, err := gamefile.Load(v.name)
	if err != nil {
		panic(err) // every built-in game's file is tested
	}
	return rules
}

func (w *walker) diagram(from Square, entry uint8, routes []route) Diagram {
	d := Diagram{From: from}
	var plain SquareSet
	w.entry = &w.piece.Moves[entry]
	asked, _ := w.begin(route{from: from})
	for _, r := range routes {
		shown := only(r.to)
		switch {
		case r.entry != entry || r.mode == enPassantRoute:
			continue
		case r.mode == swapRoute:
			d.Swaps = d.Swaps.or(shown)
		case r.victim == r.to:
			d.Captures = d.Captures.or(shown)
		case r.mode == captureRoute:
			shown = only(r.victim)
			d.Jumps = d.Jumps.or(shown)
		default:
			d.Moves = d.Moves.or(shown)
		}
		if r.full.without(asked.full).without(shown).any() {
			d.Hops = d.Hops.or(shown)
		} else {
			plain = plain.or(shown)
		}
	}
	d.Hops = d.Hops.without(plain)
	return d
}

// compareDiagrams prefers a square where the piece can stand, then more marks, then the centre.
func (v *Variant) compareDiagrams(kind Kind, a, b *Diagram) int {
	marks := func(d *Diagram) int {
		if !v.CanStand(kind, d.From) {
			return -1
		}
		return d.Moves.or(d.Captures).or(d.Jumps).or(d.Swaps).count()
	}
	offCentre := func(s Square) int { return abs(2*s.File()-v.Files()+1) + abs(2*s.Rank()-v.Ranks()+1) }
	return cmp.Or(marks(a)-marks(b), offCentre(b.From)-offCentre(a.From))
}
