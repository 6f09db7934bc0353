package rules

// The Prince's Game (Andy Maxson, 2007): its declaration, attacks and endings.

const (
	cannon  Kind = 3
	boat    Kind = 4
	chariot Kind = 5
)

const (
	doubleStep options = 1 << iota
	shortBoat
	sixPoint
)

const (
	riverRank   = 4
	winningLead = 6 // points, under +sixpoint
)

var capturePoints = [8]int16{Pawn: 1, Knight: 2, cannon: 2, boat: 3, chariot: 6}

var princesDesign = design{
	name:      "princes",
	title:     "The Prince's Game",
	sideNames: [2]string{"Red", "Black"},
	shape:     newShape(NarrowFiles, narrowRanks),
	officers:  builtInOfficers,
	start:     "b1nkcn1b/1g4g1/pppppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B w - - 0 1",
	pieces: &pieceTable{
		Pawn: {Kind: Pawn, Name: "pawn", Letter: "P", Value: 100, BestPromotion: chariot,
			Moves: "Moves or captures one step diagonally forward, and from the river on also straight forward. " +
				"It promotes on the last rank."},
		Knight: {Kind: Knight, Name: "knight", Letter: "N", Value: 300, usualReach: 3, Moves: knightMovesText},
		cannon: {Kind: cannon, Name: "cannon", Letter: "G", Value: 300, usualReach: 3,
			Moves: "Skips the first square of a diagonal, whatever is there, and slides on from the second, " +
				"at most one rank past the river."},
		boat: {Kind: boat, Name: "boat", Letter: "B", Value: 400, usualReach: 6,
			Moves: "Steps diagonally to an empty square and then slides outward, orthogonally, " +
				"at least two squares (one under +shortboat)."},
		chariot: {Kind: chariot, Name: "chariot", Letter: "C", Value: 800, usualReach: 10, jumps: true,
			Moves: "Slides along any line, at most one rank past the river, " +
				"and captures only by jumping over its victim to any empty square that runs on beyond."},
		Royal: {Kind: Royal, Name: "prince", Letter: "K", jumps: true,
			Moves: "Leaps as a knight to an empty square or, when not in check, swaps with a friend there. " +
				"It captures only along a line, never across the river, " +
				"by jumping to the empty square just beyond its victim."},
	},
	options: []option{
		{doubleStep, "doublestep", "A Pawn on its own third rank may go two empty squares straight forward."},
		{shortBoat, "shortboat", "A Boat's straight leg may be one square."},
		{sixPoint, "sixpoint", "Captures score: Pawn 1, Cannon 2, Knight 2, Boat 3, Chariot 6. " +
			"A lead of six wins unless the reply cuts it."},
	},
	summary: "A player with no legal move loses, stalemate included.\n" +
		"Rank 5 is the river. A Chariot's or Cannon's move or a Prince's capture that starts on a bank " +
		"ends at most one rank past it.\n" +
		"A position that stands for the third time is drawn.",
	halfTurn:    true,
	pawnSquares: rankSpan(0, 7),
	river:       rankSpan(riverRank, riverRank),
	winningLead: winningLead,
	leadName:    SixPoint,
}

var (
	// riverLimit holds where a move that obeys the river may end, by its start.
	riverLimit = func() (table squareTable) {
		for from := range Square(narrowSquares) {
			lowest, highest := 0, narrowRanks-1
			if from.Rank() < riverRank {
				highest = riverRank + 1
			} else if from.Rank() > riverRank {
				lowest = riverRank - 1
			}
			table[from] = rankSpan(lowest, highest)
		}
		return table
	}()

	// pastRiver holds the squares from which a side's Pawns also go straight.
	pastRiver = [2]SquareSet{rankSpan(riverRank, narrowRanks-1), rankSpan(0, riverRank)}

	cannonSkips = lineCaptures(diagonals, 1, 0, riverLimit.at)
	// A Chariot and a Prince threaten the same victims; only their landings differ.
	riverJumps = lineCaptures(compass, 0, 1, riverLimit.at)

	longBoats, shortBoats = boatCaptures(2), boatCaptures(1)

	// boatLegs[corner] holds, by the corner that a Boat steps to, the two lines that lead outward.
	boatLegs = func() (tables [4]squareTable) {
		for i, d := range diagonals {
			tables[i] = rays(step{d.files, 0}, step{0, d.ranks})
		}
		return tables
	}()
)

func boatCaptures(shortestLeg int) *captureTable {
	table := new(captureTable)
	for from := range Square(narrowSquares) {
		for _, d := range diagonals {
			corner := from.shifted(d)
			for _, outward := range []step{{d.files, 0}, {0, d.ranks}} {
				leg := corner.ray(outward)
				for i := shortestLeg - 1; i < len(leg); i++ {
					table.add(from, leg[i], append(leg[:i:i], corner)...)
				}
			}
		}
	}
	return table
}

func (p *Position) boats() *captureTable {
	if p.options&shortBoat != 0 {
		return shortBoats
	}
	return longBoats
}

func princesPawnReach(pawns SquareSet, side Side) SquareSet {
	front := pawns.forward(side)
	return pawns.and(pastRiver[side&1]).forward(side).or(front.east()).or(front.west())
}

func cannonReach(from Square, occupied SquareSet) SquareSet {
	return tallDiagonalSlides(from, occupied.without(adjacent.at(from))).and(cannonSkips.victims.at(from))
}

func chariotReach(from Square, occupied SquareSet) SquareSet {
	return tallDiagonalSlides(from, occupied).or(tallOrthogonalSlides(from, occupied)).and(riverLimit.at(from))
}

func (p *Position) boatReach(from Square, occupied SquareSet) (reach SquareSet) {
	open := diagonalSteps.at(from).without(occupied)
	for i, by := range [4]stride{9, 7, 256 - 9, 256 - 7} { // in the order of diagonals
		if corner := from + by; open.has(corner) {
			reach = reach.or(tallOrthogonalSlides(corner, occupied).and(boatLegs[i].at(corner)))
		}
	}
	return reach.and(p.boats().victims.at(from))
}

func (p *Position) princesAttackers(victim Square, by Side, occupied SquareSet) SquareSet {
	army := p.side(by)
	pawns := pawnDiagonals[by&1^1].at(victim).or(only(victim).forward(by.Other()).and(pastRiver[by&1]))
	found := pawns.and(p.kind(Pawn)).or(knightLeaps.at(victim).and(p.kind(Knight))).and(army)
	if cannons := army.and(p.kind(cannon)); cannons.meets(cannonSkips.origins.at(victim)) {
		found = found.or(cannonSkips.attackers(victim, cannons, occupied))
	}
	if boats := army.and(p.kind(boat)); boats.meets(shortBoats.origins.at(victim)) {
		found = found.or(p.boats().attackers(victim, boats, occupied))
	}
	if jumpers := army.and(p.kind(chariot).or(p.kind(Royal))); jumpers.meets(riverJumps.origins.at(victim)) {
		found = found.or(riverJumps.attackers(victim, jumpers, occupied))
	}
	return found
}

func (p *Position) princesAttacksOf(kind Kind, from Square, occupied SquareSet) SquareSet {
	switch kind {
	case Knight:
		return knightLeaps.at(from)
	case cannon:
		return cannonReach(from, occupied)
	case boat:
		return p.boatReach(from, occupied)
	default:
		return jumpAttacks(from, chariotReach(from, occupied), occupied, riverJumps)
	}
}

// princesCritical returns the critical squares; see keepSafe.
func (p *Position) princesCritical() SquareSet {
	prince, them := p.royal[p.Turn()], p.turn.Other()
	army, occupied := p.side(them), p.occupied()
	paths := cannonSkips.thinPaths(prince, army.and(p.kind(cannon)), occupied).
		or(p.boats().thinPaths(prince, army.and(p.kind(boat)), occupied)).
		or(riverJumps.thinPaths(prince, army.and(p.kind(chariot).or(p.kind(Royal))), occupied))
	if p.inCheck {
		return paths.or(p.princesAttackers(prince, them, occupied))
	}
	return paths.and(occupied)
}

// ownLead returns the lead of the side to move.
func (p *Position) ownLead() int16 { return p.lead * (1 - 2*int16(p.turn)) }

// leadAfter returns the mover's lead after m, under +sixpoint.
func (p *Position) leadAfter(m Move) int16 {
	if !m.IsCapture() {
		return p.ownLead()
	}
	return p.ownLead() + capturePoints[p.board[m.Victim()].Kind()]
}

func (p *Position) finishPrincesMove(m Move, victim Kind) {
	// A swap can undo a Pawn's move, so only a promotion restarts the halfmove clock.
	if m.IsPromotion() {
		p.halfmoveClock = 0
	}
	if p.options&sixPoint != 0 {
		p.setLead(p.lead + capturePoints[victim&7]*(2*int16(p.turn)-1))
	}
	p.inCheck = p.princesAttackers(p.royal[p.Turn()], p.turn.Other(), p.occupied()).any()
	p.forced = p.inCheck || p.lead >= winningLead || p.lead <= -winningLead
}

func (p *Position) admitPrinces() error {
	p.finishPrincesMove(NoMove, NoKind)
	return nil
}

// canCutLead reports whether a legal capture brings the deficit under six.
func (p *Position) canCutLead() bool {
	var buffer [64]Move
	for _, m := range p.princesSafeMoves(buffer[:0], Noisy) {
		if p.leadAfter(m) > -winningLead {
			return true
		}
	}
	return false
}

func (p *Position) princesEnding() Outcome {
	var buffer [128]Move
	switch lead := p.ownLead(); {
	case lead >= winningLead:
		return Outcome{WinFor(p.turn), SixPoint}
	case lead <= -winningLead && len(p.princesSafeMoves(buffer[:0], All)) > 0:
		return p.lossBy(SixPoint)
	default:
		return p.lossWithoutMoves()
	}
}
