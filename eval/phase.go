package eval

import "github.com/sparchess/spar/rules"

// Phase is the middlegame's share of a score, out of FullPhase. It follows the
// nominal value of the officers on the board: everything but Pawns and royals.
type Phase uint8

// FullPhase is the phase of the start position.
const FullPhase Phase = 128

// phaseUnit is the material that counts as one unit of force.
const phaseUnit rules.Centipawns = 50

// phaser turns the force on the board into a Phase.
type phaser struct {
	force  [8]int32 // by kind
	phases [256]Phase
}

func newPhaser(v *rules.Variant) (ph phaser) {
	for kind := rules.Knight; kind < rules.Royal; kind++ {
		ph.force[kind] = int32(v.Piece(kind).Value / phaseUnit)
	}
	var full int32
	start := v.Start()
	for s := range squareCount(v) {
		full += ph.force[start.At(s).Kind()]
	}
	for force := range ph.phases {
		ph.phases[force] = Phase(min(int32(force), full) * int32(FullPhase) / full)
	}
	return ph
}

func (ph *phaser) phase(force int32) Phase { return ph.phases[uint8(min(force, 255))] }
