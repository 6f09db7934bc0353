package rules

// The traits of Pawns. Both variants' Pawns can change file, but a Pawn that is
// passed in the sense of chess is still the one that is hardest to stop.

func (s *traitCounter) pawnTraits(side Side) {
	side &= 1
	pawns, them := s.pawns[side].low, side^1
	s.add(side, supportedPawn, s.pawns[side].and(s.attacks[side][Pawn]).count())
	if !s.pawns[side].any() {
		s.add(side, pawnlessLead, s.slimLead(side))
	}
	if s.p.design.size == large {
		s.largePawnTraits(side)
		return
	}
	s.add(side, pawnBeside, (pawns & pawns.east()).count())
	s.add(side, doubledPawn, (pawns & pawns.ahead(side)).count())
	s.add(side, isolatedPawn, (pawns &^ pawns.flanks().files()).count())
	s.add(side, stuckPawn, (pawns & s.occupied.forward(them).low).count())
	enemies := s.pawns[them].low
	for passed := pawns &^ (enemies | enemies.flanks()).ahead(them); passed != 0; passed = passed.rest() {
		s.passedPawn(side, passed.first(), passed.first()+pawnStride(side))
	}
}

// largePawnTraits counts the same on a board that is no bitboard, one Pawn at a time.
func (s *traitCounter) largePawnTraits(side Side) {
	pawns, d := s.pawns[side&1], s.p.design
	for each := pawns; each.any(); each = each.rest() {
		pawn := each.first()
		spans, stop := &d.spans[side&1][pawn&127], d.step(pawn, step{0, 1 - 2*int(side)})
		s.addIf(side, pawnBeside, pawns.has(d.step(pawn, step{-1, 0})))
		s.addIf(side, doubledPawn, pawns.meets(d.spans[side&1^1][pawn&127].ahead))
		s.addIf(side, isolatedPawn, !pawns.meets(spans.flanks))
		s.addIf(side, stuckPawn, s.occupied.has(stop))
		if !s.pawns[side&1^1].meets(spans.ahead.or(spans.flanksAhead)) {
			s.passedPawn(side, pawn, stop)
		}
	}
}

func (s *traitCounter) addIf(side Side, t trait, holds bool) {
	if holds {
		s.add(side, t, 1)
	}
}

// A span is the squares about a Pawn of one side.
type span struct{ ahead, flanksAhead, flanks SquareSet }

func newSpans(board *shape) *[2][128]span {
	spans := new([2][128]span)
	for s := range board.board.All() {
		lines := &linesThrough[s]
		spans[First][s].ahead, spans[Second][s].ahead = lines.up, lines.down
		for _, flank := range []Square{board.step(s, step{-1, 0}), board.step(s, step{1, 0})} {
			up, down := linesThrough[flank].up, linesThrough[flank].down
			for side, ahead := range [2]SquareSet{up, down} {
				spans[side][s].flanksAhead = spans[side][s].flanksAhead.or(ahead)
				spans[side][s].flanks = spans[side][s].flanks.or(up).or(down).or(only(flank))
			}
		}
	}
	return spans
}

// pawnCover returns the files that no Pawn of a side closes, and the squares
// that no Pawn of its opponent's can come to attack.
func (s *traitCounter) pawnCover(side Side) (open, unassailable SquareSet) {
	own, enemies, d := s.pawns[side&1], s.pawns[side&1^1], s.p.design
	if d.size != large {
		files := ^own.low.files()
		return SquareSet{files, files}, SquareSet{low: ^enemies.low.flanks().ahead(side ^ 1)}
	}
	open, unassailable = d.board.without(own), d.board
	for ; own.any(); own = own.rest() {
		lines := &linesThrough[own.first()&127]
		open = open.without(lines.up.or(lines.down))
	}
	for ; enemies.any(); enemies = enemies.rest() {
		unassailable = unassailable.without(d.spans[side&1^1][enemies.first()&127].flanksAhead)
	}
	return open, unassailable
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

// passedPawn counts a Pawn that is passed, and has stop as the square before it.
func (s *traitCounter) passedPawn(side Side, pawn, stop Square) {
	side &= 1
	p, them, d := s.p, side^1, s.p.design
	steps := min(abs((d.ranks-1)*int(them)-pawn.Rank()), passedSteps)
	s.add(side, passedByStep+trait(steps-1), 1)

	// What follows matters more the nearer the Pawn is.
	urgency := passedSteps - steps
	if urgency == 0 {
		return
	}
	if !s.occupied.has(stop) && !p.attackers(stop, them, s.occupied).any() {
		s.add(side, passedFree, urgency*urgency)
	}
	lines := &linesThrough[pawn&127]
	if d.goalKinds[side].has(Pawn) && d.goals[side].meets(lines.up.or(lines.down).or(only(pawn))) {
		s.add(side, passedGoalBound, urgency)
	}
	const usualDistance = 3
	if own := p.royal[side]; own != noSquare {
		s.add(side, passedOwnRoyal, urgency*(distance(own, stop)-usualDistance))
	}
	if foe := p.royal[them]; foe != noSquare {
		s.add(side, passedFoeRoyal, urgency*(distance(foe, stop)-usualDistance))
	}
}

// distance counts the steps of a chess King between two squares.
func distance(a, b Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files, ranks, -ranks)
}
