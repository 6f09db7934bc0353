// Package taper tells how far a game has gone from middlegame to endgame.
package taper

import "github.com/sparchess/spar/rules"

// Phase is the middlegame's share of a score, out of FullPhase. It follows the
// nominal value of the officers on the board and in hand: everything but Pawns and royals.
type Phase uint8

// FullPhase is the phase of the start position, if that has officers.
const FullPhase Phase = 128

// phaseUnit is the material that counts as one unit of force.
const phaseUnit rules.Centipawns = 50

// A Table turns the force on the board into a Phase.
type Table struct {
	Force  [32]int32 // by kind
	phases [256]Phase
}

// NewTable returns a game's table.
func NewTable(v *rules.Variant) (t Table) {
	var officers []rules.PieceInfo
	start, total := v.Start(), rules.Centipawns(0)
	for _, fact := range start.AppendFacts(nil) {
		if piece := v.Piece(fact.Piece.Kind()); piece.Kind != rules.Pawn {
			officers, total = append(officers, piece), total+piece.Value
		}
	}
	// A vast army is counted in larger units, so that it fits the table.
	unit := phaseUnit * (1 + total/(phaseUnit*rules.Centipawns(len(t.phases))))
	for _, piece := range v.Pieces() {
		if piece.Kind != rules.Pawn {
			t.Force[piece.Kind] = int32(piece.Value / unit)
		}
	}
	var full int32
	for _, piece := range officers {
		full += t.Force[piece.Kind]
	}
	for force := range t.phases {
		t.phases[force] = Phase(min(int32(force), full) * int32(FullPhase) / max(full, 1))
	}
	return t
}

// Phase returns the phase for the sum of Force over a position's facts.
func (t *Table) Phase(force int32) Phase { return t.phases[uint8(min(force, 255))] }
