package rules

// The traits of Pawns. Both variants' Pawns can change file, but a Pawn that is
// passed in the sense of chess is still the one that is hardest to stop.

func (s *traitCounter) pawnStructure(side Side) {
	side &= 1
	pawns := s.pawns[side]
	s.add(side, supportedPawn, (pawns & s.attacks[side][Pawn].low).count())
	s.add(side, pawnBeside, (pawns & pawns.east()).count())
	s.add(side, doubledPawn, (pawns & pawns.ahead(side)).count())
	s.add(side, isolatedPawn, (pawns &^ pawns.flanks().files()).count())
	s.add(side, stuckPawn, (pawns & s.occupied.forward(side^1).low).count())
	if pawns == 0 {
		s.add(side, pawnlessLead, s.slimLead(side))
	}
}

// slimLead returns side's lead in nominal Pawns if that is positive but, with no
// Pawn of its own to advance, seldom enough to win; and otherwise 0.
func (s *traitCounter) slimLead(side Side) int {
	const enough = 4
	p, pieces := s.p, s.p.design.pieces
	var lead Centipawns
	for _, kind := range p.design.officers {
		surplus := p.kind(kind).and(p.side(side)).count() - p.kind(kind).and(p.side(side^1)).count()
		lead += Centipawns(surplus) * pieces[kind].Value
	}
	if pawns := int(lead / pieces[Pawn].Value); pawns < enough {
		return max(pawns-s.pawns[side&1^1].count(), 0)
	}
	return 0
}

func (s *traitCounter) passedPawns(side Side) {
	side &= 1
	p, them, d := s.p, side^1, s.p.design
	enemies, lastRank := s.pawns[them], (d.ranks-1)*int(them)
	for passed := s.pawns[side] &^ (enemies | enemies.flanks()).ahead(them); passed != 0; passed = passed.rest() {
		pawn := passed.first()
		steps := min(max(lastRank-pawn.Rank(), pawn.Rank()-lastRank), passedSteps)
		s.add(side, passedByStep+trait(steps-1), 1)

		// What follows matters more the nearer the Pawn is.
		urgency, stop := passedSteps-steps, pawn+pawnStride(side)
		if urgency == 0 {
			continue
		}
		if !s.occupied.has(stop) && !p.attackers(stop, them, s.occupied).any() {
			s.add(side, passedFree, urgency*urgency)
		}
		if d.goalKind == Pawn && d.goals[side].low.files().has(pawn) {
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
