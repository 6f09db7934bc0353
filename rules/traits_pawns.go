package rules

// The traits of Pawns. Both variants' Pawns can change file, but a Pawn that is
// passed in the sense of chess is still the one that is hardest to stop.

func (s *survey) pawnStructure(side Side) {
	side &= 1
	pawns := s.pawns[side]
	s.add(side, supportedPawn, (pawns & s.attacks[side][Pawn].low).count())
	s.add(side, pawnBeside, (pawns & pawns.east()).count())
	s.add(side, doubledPawn, (pawns & pawns.ahead(side)).count())
	s.add(side, isolatedPawn, (pawns &^ pawns.flanks().files()).count())
	s.add(side, stuckPawn, (pawns & s.occupied.forward(side^1).low).count())
}

func (s *survey) passedPawns(side Side) {
	side &= 1
	p, them, d := s.p, side^1, designs[s.p.game]
	enemies, lastRank := s.pawns[them], (d.ranks-1)*int(them)
	for passed := s.pawns[side] &^ (enemies | enemies.flanks()).ahead(them); passed != 0; passed = passed.rest() {
		pawn := passed.first()
		steps := min(max(lastRank-pawn.Rank(), pawn.Rank()-lastRank), passedSteps)
		s.add(side, passedByStep+trait(steps-1), 1)

		// What follows matters more the nearer the Pawn is.
		urgency, stop := passedSteps-steps, pawn+pawnStride(side)
		if !s.occupied.or(s.attacks[them][NoKind]).has(stop) {
			s.add(side, passedFree, urgency*urgency)
		}
		if d.goals[side].low.files().has(pawn) {
			s.add(side, passedGoalBound, urgency)
		}
		const usualDistance = 3
		s.add(side, passedOwnRoyal, urgency*(distance(p.royal[side], stop)-usualDistance))
		s.add(side, passedFoeRoyal, urgency*(distance(p.royal[them], stop)-usualDistance))
	}
}

// distance counts the steps of a chess King between two squares.
func distance(a, b Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files, ranks, -ranks)
}
