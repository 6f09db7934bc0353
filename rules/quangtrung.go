package rules

import "fmt"

// Quang Trung Chess, 4th edition (Vu Q. Vo, 2000). Its Bishop, Rook and Queen
// share their kinds with those of chess, and nothing else.

const (
	firstGoal  bitboard = 0x3c << 56 // c8 to f8
	secondGoal bitboard = 0x3c       // c1 to f1
)

var quangTrungDesign = design{
	name:      "quangtrung",
	title:     "Quang Trung Chess",
	sideNames: [2]string{"Black", "White"},
	shape:     newShape(NarrowFiles, 8),
	officers:  builtInOfficers,
	start:     "rqbnkbqr/8/pppppppp/8/8/PPPPPPPP/8/RQBKNBQR w - - 0 1",
	pieces: &pieceTable{
		Pawn: {Kind: Pawn, Name: "pawn", Letter: "P", Value: 100,
			Moves: "Moves or captures one step diagonally forward, " +
				"or one step straight forward instead if any piece stands directly behind it."},
		Knight: {Kind: Knight, Name: "knight", Letter: "N", Value: 300, usualReach: 3, Moves: knightMovesText},
		bishop: {Kind: bishop, Name: "bishop", Letter: "B", Value: 250, usualReach: 3,
			Moves: "Leaps exactly two squares diagonally or three orthogonally."},
		rook: {Kind: rook, Name: "rook", Letter: "R", Value: 400, usualReach: 6, jumps: true,
			Moves: "Slides orthogonally, " +
				"and captures only by jumping over its victim to the empty square just beyond."},
		queen: {Kind: queen, Name: "queen", Letter: "Q", Value: 800, usualReach: 9,
			Moves: "Skips the first square of any line, whatever is there, and slides on from the second."},
		Royal: {Kind: Royal, Name: "king", Letter: "K",
			Moves: "Steps diagonally to an empty square and then one step orthogonally, where it may capture."},
	},
	summary: `A player with no legal move loses, stalemate included.
A Pawn on the last rank in files c to f must be captured at once, or it wins by pawnmate. Pawns do not promote.
A position that stands for the third time is drawn.`,
	halfTurn:    true,
	pawnSquares: rankSpan(2, 7),
	goals:       [2]SquareSet{{low: firstGoal}, {low: secondGoal}},
	goalKinds:   [2]kindSet{1 << Pawn, 1 << Pawn},
	goalName:    Pawnmate,
}

var (
	bishopLeaps = leaps(step{2, 2}, step{-2, 2}, step{-2, -2}, step{2, -2},
		step{3, 0}, step{0, 3}, step{-3, 0}, step{0, -3})
	queenSkips = lineCaptures(compass, 1, 0, eightRanks)
	rookJumps  = lineCaptures(orthogonals, 0, 1, eightRanks)
)

func goalOf(side Side) bitboard {
	return firstGoal >> (56 * (side & 1) & 63)
}

func (p *Position) pawnsOnGoal(side Side) bitboard {
	return p.low(Pawn) & p.lowSide(side) & goalOf(side)
}

func quangTrungPawnReach(pawns bitboard, side Side, occupied bitboard) bitboard {
	backed := occupied.forward(side)
	diagonal := (pawns &^ backed).forward(side)
	return (pawns & backed).forward(side) | diagonal.east() | diagonal.west()
}

func queenReach(from Square, occupied bitboard) bitboard {
	skipped := adjacent.low(from)
	occupied &^= skipped
	return (diagonalSlides(from, occupied) | orthogonalSlides(from, occupied)) &^ skipped
}

// rookGuards returns the squares in a Rook's reach that have an empty one beyond them.
func rookGuards(from Square, occupied bitboard) bitboard {
	empty, rank, below := ^occupied, rankLines.low(from), bit(from)-1
	upward := rank&empty.west() | empty>>8&^rank
	downward := rank&empty.east() | empty<<8&^rank
	return orthogonalSlides(from, occupied) & (upward&^below | downward&below)
}

func kingReach(from Square, occupied bitboard) bitboard {
	via := diagonalSteps.low(from) &^ occupied
	return via.east() | via.west() | via<<8 | via>>8
}

// kingPath returns the middle squares by which a King could reach a square.
func kingPath(from, to Square) bitboard { return diagonalSteps.low(from) & orthogonalSteps.low(to) }

func (p *Position) quangTrungAttackers(victim Square, by Side, occupied bitboard) bitboard {
	army := p.lowSide(by)
	backed := occupied.forward(by)
	pawns := pawnDiagonals[by&1^1].low(victim)&^backed | bit(victim).forward(by.Other())&backed
	leapers := knightLeaps.low(victim)&p.low(Knight) | bishopLeaps.low(victim)&p.low(bishop)
	found := army & (pawns&p.low(Pawn) | leapers)
	if king := p.royal[by&1]; kingPath(king, victim)&^occupied != 0 {
		found |= bit(king)
	}
	return found | queenSkips.lowAttackers(victim, army&p.low(queen), occupied) |
		rookJumps.lowAttackers(victim, army&p.low(rook), occupied)
}

func quangTrungAttacksOf(kind Kind, from Square, occupied SquareSet) SquareSet {
	switch kind {
	case Knight:
		return SquareSet{low: knightLeaps.low(from)}
	case bishop:
		return SquareSet{low: bishopLeaps.low(from)}
	case rook:
		return jumpAttacks(from, SquareSet{low: orthogonalSlides(from, occupied.low)}, occupied, rookJumps)
	case queen:
		return SquareSet{low: queenReach(from, occupied.low)}
	default:
		return SquareSet{low: kingReach(from, occupied.low)}
	}
}

func (p *Position) quangTrungMoves(moves []Move, class MoveClass) []Move {
	start := len(moves)
	threats := p.pawnsOnGoal(p.turn.Other())
	if threats != 0 {
		class &= Noisy
	}
	moves = p.quangTrungArmyMoves(moves, class)
	if len(moves) > start {
		moves = p.keepSafe(moves, start, SquareSet{low: p.quangTrungCritical()})
	}
	if class&NonRoyal == 0 {
		moves = p.quangTrungKingMoves(moves, class)
	}
	if threats == 0 {
		return moves
	}
	kept := moves[:start]
	for _, m := range moves[start:] {
		if victimOf(m).low == threats {
			kept = append(kept, m)
		}
	}
	return kept
}

// quangTrungPieceMoves lists the moves that ignore check and pawnmate.
func (p *Position) quangTrungPieceMoves() []Move {
	king := p.royal[p.Turn()]
	return appendQuiets(p.quangTrungArmyMoves(nil, All), king, kingReach(king, p.lowOccupied())&^p.lowSide(p.turn))
}

// quangTrungCritical returns the critical squares; see keepSafe.
func (p *Position) quangTrungCritical() bitboard {
	us, them := p.Turn(), p.Turn().Other()
	king, enemies, occupied := p.royal[us], p.lowSide(them), p.occupied()
	paths := kingPath(p.royal[them], king) |
		queenSkips.thinPaths(king, SquareSet{low: enemies & p.low(queen)}, occupied).low |
		rookJumps.thinPaths(king, SquareSet{low: enemies & p.low(rook)}, occupied).low
	// Filling or emptying the square behind a Pawn turns its attack.
	behindPawns := (adjacent.low(king) & enemies & p.low(Pawn)).forward(us)
	if p.inCheck {
		return paths | behindPawns | p.quangTrungAttackers(king, them, occupied.low)
	}
	return paths&occupied.low | behindPawns
}

func (p *Position) quangTrungKingMoves(moves []Move, class MoveClass) []Move {
	captures, quiets := class.targets(p.lowSide(p.turn.Other()), ^p.lowOccupied())
	king := p.royal[p.Turn()]
	safe := kingReach(king, p.lowOccupied()) & (captures | quiets)
	if safe == 0 {
		return moves
	}
	safe &^= p.quangTrungGuarded(p.turn.Other(), p.lowOccupied()&^bit(king))
	return appendQuiets(appendCaptures(moves, king, safe&captures), king, safe&quiets)
}

// quangTrungGuarded returns the squares on which a side could capture a piece that came there.
func (p *Position) quangTrungGuarded(by Side, occupied bitboard) bitboard {
	army := p.lowSide(by)
	guarded := quangTrungPawnReach(army&p.low(Pawn), by, occupied) | kingReach(p.royal[by&1], occupied)
	for b := army & p.low(Knight); b != 0; b = b.rest() {
		guarded |= knightLeaps.low(b.first())
	}
	for b := army & p.low(bishop); b != 0; b = b.rest() {
		guarded |= bishopLeaps.low(b.first())
	}
	for b := army & p.low(rook); b != 0; b = b.rest() {
		guarded |= rookGuards(b.first(), occupied)
	}
	for b := army & p.low(queen); b != 0; b = b.rest() {
		guarded |= queenReach(b.first(), occupied)
	}
	return guarded
}

func (p *Position) quangTrungArmyMoves(moves []Move, class MoveClass) []Move {
	own, occupied := p.lowSide(p.turn), p.lowOccupied()
	captures, quiets := class.targets(occupied&^own, ^occupied)
	moves = p.quangTrungPawnMoves(moves, class)
	for b := own & p.low(Knight); b != 0; b = b.rest() {
		from := b.first()
		reach := knightLeaps.low(from)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	for b := own & p.low(bishop); b != 0; b = b.rest() {
		from := b.first()
		reach := bishopLeaps.low(from)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	for b := own & p.low(rook); b != 0; b = b.rest() {
		from := b.first()
		reach := orthogonalSlides(from, occupied)
		for victims := reach & captures & rookJumps.victims.low(from); victims != 0; victims = victims.rest() {
			if landing := beyond[from][victims.first()]; !occupied.has(landing) {
				moves = append(moves, captureMove(from, landing, victims.first()))
			}
		}
		moves = appendQuiets(moves, from, reach&quiets)
	}
	for b := own & p.low(queen); b != 0; b = b.rest() {
		from := b.first()
		reach := queenReach(from, occupied)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	return moves
}

func (p *Position) quangTrungPawnMoves(moves []Move, class MoveClass) []Move {
	us := p.Turn()
	occupied, goal := p.lowOccupied(), goalOf(us)
	captures, steps := class.targets(p.lowSide(us.Other()), ^occupied&^goal)
	if class&Noisy != 0 {
		steps |= goal &^ occupied
	}
	pawns, backed := p.lowSide(us)&p.low(Pawn), occupied.forward(us)
	straight, diagonal, ahead := (pawns & backed).forward(us), (pawns &^ backed).forward(us), pawnStride(us)
	moves = appendPawnCaptures(moves, straight&captures, ahead)
	moves = appendPawnCaptures(moves, diagonal.east()&captures, ahead+1)
	moves = appendPawnCaptures(moves, diagonal.west()&captures, ahead-1)
	moves = appendPawnQuiets(moves, straight&steps, ahead)
	moves = appendPawnQuiets(moves, diagonal.east()&steps, ahead+1)
	return appendPawnQuiets(moves, diagonal.west()&steps, ahead-1)
}

func (p *Position) finishQuangTrungMove(mover Kind) {
	if mover == Pawn {
		p.halfmoveClock = 0
	}
	them := p.turn.Other()
	p.inCheck = p.quangTrungAttackers(p.royal[p.Turn()], them, p.lowOccupied()) != 0
	p.forced = p.inCheck || p.pawnsOnGoal(them) != 0
}

func (p *Position) admitQuangTrung() error {
	if won := p.pawnsOnGoal(p.turn); won != 0 {
		return fmt.Errorf("side to move: it already has a pawn on the goal square %s, so the game is over", won.first())
	}
	p.finishQuangTrungMove(NoKind)
	return nil
}

func (p *Position) quangTrungEnding() Outcome {
	if p.pawnsOnGoal(p.turn.Other()) != 0 {
		return p.lossBy(Pawnmate)
	}
	return p.lossWithoutMoves()
}
