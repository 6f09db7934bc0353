package rules

// The traits of officers and royal pieces.

// officers counts mobility and siege, and records what side attacks.
func (s *traitCounter) officers(side Side) {
	side &= 1
	p, them, pieces := s.p, side^1, s.p.design.pieces
	own := p.side(side)
	useful := p.design.board.without(own.or(s.attacks[them][Pawn]))
	zone := p.design.around.at(p.royal[them])
	open, unassailable := s.pawnCover(side)
	outposts := s.attacks[side][Pawn].and(p.design.inner).and(unassailable)

	all := s.attacks[side][Pawn]
	for _, kind := range p.design.officers {
		officers := own.and(p.kind(kind))
		if !officers.any() {
			s.attacks[side][kind%32] = SquareSet{}
			continue
		}
		var attacks SquareSet
		var reach, cramped, siege int
		usual := pieces[kind].usualReach
		for o := officers; o.any(); o = o.rest() {
			from := o.first()
			squares := p.attacksOf(kind, from, s.occupied)
			attacks = attacks.or(squares)
			n := squares.and(useful).count() - usual
			reach, cramped = reach+n, cramped-min(n+usual/3, 0)
			siege += squares.and(zone).count()
		}
		s.attacks[side][kind%32], all = attacks, all.or(attacks)
		s.siege[side] += siege
		s.add(side, reachByOfficer.by(kind), reach)
		s.add(side, crampedByOfficer.by(kind), cramped)
		s.add(side, siegeByOfficer.by(kind), siege)
		s.add(side, openFileByOfficer.by(kind), officers.and(open).count())
		s.add(side, outpostByOfficer.by(kind), officers.and(outposts).count())
		if officers.rest().any() {
			s.add(side, pairByOfficer.by(kind), 1)
		}
	}
	if royal := p.royal[side]; royal != noSquare {
		all = all.or(p.attacksOf(Royal, royal, s.occupied))
	}
	s.attacks[side][NoKind] = all
}

func (s *traitCounter) threats(side Side) {
	p, attacks := s.p, &s.attacks[side&1]
	enemies := p.side(side.Other()).without(p.kind(Royal))
	officers := enemies.without(p.kind(Pawn))
	s.add(side, threatByPawn, officers.and(attacks[Pawn]).count())

	// The first two kinds of officer are worth about the same in most games.
	minor := attacks[Knight].or(attacks[Knight+1])
	middling := p.kind(Knight + 2)
	major := officers.without(p.kind(Knight).or(p.kind(Knight + 1)).or(middling))
	cheaper := minor.and(middling).or(minor.or(attacks[Knight+2]).and(major))
	s.add(side, threatByCheaper, officers.and(cheaper).count())

	hanging := enemies.and(attacks[NoKind]).without(s.attacks[side&1^1][NoKind])
	s.add(side, hangingOfficer, hanging.and(officers).count())
	s.add(side, hangingPawn, hanging.without(officers).count())
}

// royal counts side's attack on the enemy's royal piece, and the state of its own.
func (s *traitCounter) royal(side Side) {
	side &= 1
	p, them, d := s.p, side^1, s.p.design
	own, guarded := p.side(side), s.attacks[them][NoKind]
	royal, target := p.royal[side], p.royal[them]
	for _, kind := range p.design.officers {
		safe := s.attacks[side][kind%32].without(guarded.or(own))
		if safe.any() && target != noSquare && p.checksFromAny(kind, safe, target, s.occupied) {
			s.add(side, checkByOfficer.by(kind), 1)
		}
	}
	s.add(side, siegeSquared, min(s.siege[side]*s.siege[side]/4, 40))
	s.add(side, sameBank, own.without(p.kind(Pawn).or(p.kind(Royal))).and(d.banks.at(target)).count())

	if royal == noSquare {
		return
	}
	board, near := d.board, d.around.at(royal)
	s.add(side, flights, p.royalSteps(royal, s.occupied).and(board).without(own.or(guarded)).count())
	before := near.forward(side)
	if d.size == large {
		before = d.around.at(d.step(royal, step{0, 1 - 2*int(side)}))
	}
	s.add(side, shelter, near.and(s.pawns[side]).count()+before.and(s.pawns[side]).count())
	lines := d.size.slides(royal, s.occupied, true, true)
	s.add(side, openLines, lines.and(board).without(s.occupied).count())
	// A jumper lands on an empty neighbour, having come by the opposite one.
	s.add(side, openLandings, near.and(d.landings.at(royal)).without(s.occupied).count())
}

// hunt counts how near side is to trapping a royal piece that has no officer left.
// A short search cannot see that far, and without these counts it draws won games.
func (s *traitCounter) hunt(side Side) {
	p := s.p
	officers := s.occupied.without(p.kind(Pawn).or(p.kind(Royal)))
	hunter, prey := p.royal[side&1], p.royal[side&1^1]
	if !officers.any() || officers.meets(p.side(side^1)) || hunter == noSquare || prey == noSquare {
		return
	}
	const usualGap, usualOffCentre = 4, 3
	s.add(side, chase, usualGap-abs(hunter.File()-prey.File())-abs(hunter.Rank()-prey.Rank()))
	offCentre := abs(2*prey.File()-(p.design.files-1))/2 + abs(2*prey.Rank()-(p.design.ranks-1))/2
	s.add(side, cornered, offCentre-usualOffCentre)
}

func abs(n int) int { return max(n, -n) }

// jumpAttacks drops from reach the squares on which a jumper could not capture:
// those with no landing on the board, and pieces whose landing is taken.
func jumpAttacks(from Square, reach, occupied SquareSet, jumps *captureTable) SquareSet {
	reach = reach.without(occupied.without(jumps.victims.at(from)))
	for victims := reach.and(occupied); victims.any(); victims = victims.rest() {
		if victim := victims.first(); occupied.has(beyond[from][victim]) {
			reach = reach.without(only(victim))
		}
	}
	return reach
}
