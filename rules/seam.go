package rules

// This file is the whole seam between the shared code and the games. A built-in game
// is an entry in designs and a case in each switch, and all custom games are one
// more case. The calls are direct, not through an interface, so that they inline and
// no caller's buffer escapes.

type gameID uint8

const (
	quangTrung gameID = iota
	princes
	chess
	custom

	gameCount = int(custom) // of the built-in games
)

// noCase stops a game that a switch has left out from playing by another's rules.
const noCase = "rules: a game has no case in the seam"

var designs = [gameCount]*design{quangTrung: &quangTrungDesign, princes: &princesDesign, chess: &chessDesign}

// AppendMoves appends the legal moves of a class. A position that has ended has
// none, except that a draw by repetition, the fifty-move rule or insufficient
// material leaves them as they are.
func (p *Position) AppendMoves(moves []Move, class MoveClass) []Move {
	switch p.game {
	case quangTrung:
		return p.quangTrungMoves(moves, class)
	case princes:
		return p.princesMoves(moves, class)
	case chess:
		return p.chessMoves(moves, class)
	case custom:
		return p.customMoves(moves, class)
	default:
		panic(noCase)
	}
}

// pieceMoves lists the moves that the piece rules allow, safe or not.
func (p *Position) pieceMoves() []Move {
	switch p.game {
	case quangTrung:
		return p.quangTrungPieceMoves()
	case princes:
		return p.princeMoves(p.princesArmyMoves(nil, All), All)
	case chess:
		return p.chessPieceMoves()
	case custom:
		return p.customPieceMoves()
	default:
		panic(noCase)
	}
}

// attackers returns the pieces of a side that could capture on victim if exactly
// the given squares were occupied. It may include pieces that stand outside them.
func (p *Position) attackers(victim Square, by Side, occupied SquareSet) SquareSet {
	switch p.game {
	case quangTrung:
		return SquareSet{low: p.quangTrungAttackers(victim, by, occupied.low)}
	case princes:
		return p.princesAttackers(victim, by, occupied)
	case chess:
		return SquareSet{low: p.chessAttackers(victim, by, occupied.low)}
	case custom:
		return p.customAttackers(victim, by, occupied)
	default:
		panic(noCase)
	}
}

// finishMove does a game's own bookkeeping once the pieces have moved and the
// turn has passed, and sets inCheck and forced.
func (p *Position) finishMove(m Move, mover, victim Kind) {
	switch p.game {
	case quangTrung:
		p.finishQuangTrungMove(mover)
	case princes:
		p.finishPrincesMove(m, victim)
	case chess:
		p.finishChessMove(m, mover)
	case custom:
		panic(noCase) // it has playCustom
	default:
		panic(noCase)
	}
}

// admit checks a position read from a FEN against a game's own limits, and sets
// inCheck and forced.
func (p *Position) admit() error {
	switch p.game {
	case quangTrung:
		return p.admitQuangTrung()
	case princes:
		return p.admitPrinces()
	case chess:
		return p.admitChess()
	case custom:
		return p.admitCustom()
	default:
		panic(noCase)
	}
}

// checkingSquares sets, for each kind, about where the mover's pieces would give
// check from. It ignores blockers for the kinds that oneWayCaptures has a table for.
func (p *Position) checkingSquares(squares *[fewKinds]SquareSet) {
	royal, them := p.royal[p.Turn()^1], p.Turn()^1
	squares[Pawn], squares[Knight] = pawnDiagonals[them].at(royal), knightLeaps.at(royal)
	switch p.game {
	case quangTrung:
		squares[bishop] = bishopLeaps.at(royal)
		squares[rook] = rookJumps.origins.at(royal)
		squares[queen] = queenSkips.origins.at(royal)
	case princes:
		squares[cannon] = cannonSkips.origins.at(royal)
		squares[boat] = p.boats().origins.at(royal)
		squares[chariot] = riverJumps.origins.at(royal)
	case chess:
		occupied := p.lowOccupied()
		squares[bishop].low, squares[rook].low = diagonalSlides(royal, occupied), orthogonalSlides(royal, occupied)
		squares[queen] = squares[bishop].or(squares[rook])
	case custom:
		panic(noCase) // it has customKeepChecks
	default:
		panic(noCase)
	}
}

// ThreatensToWin reports whether m wins unless it is answered at once, by a rule
// other than mate: it reaches a goal, takes a winning lead, or captures what the opponent cannot do without.
func (p *Position) ThreatensToWin(m Move) bool {
	switch p.game {
	case quangTrung:
		return p.board[m.From()].Kind() == Pawn && goalOf(p.turn).has(m.To())
	case princes:
		return p.options&sixPoint != 0 && p.leadAfter(m) >= winningLead
	case chess:
		return false
	case custom:
		return p.customThreatensToWin(m)
	default:
		panic(noCase)
	}
}

// ending judges a position that has no legal move.
func (p *Position) ending() Outcome {
	switch p.game {
	case quangTrung:
		return p.quangTrungEnding()
	case princes:
		return p.princesEnding()
	case chess:
		return p.chessEnding()
	case custom:
		return p.customEnding()
	default:
		panic(noCase)
	}
}

// DrawClaim returns the rule, other than repetition, that draws the position if
// it has a legal move, or "" if none does.
func (p *Position) DrawClaim() Termination {
	if p.game == chess {
		return p.chessDrawClaim()
	}
	if p.game == custom {
		return p.customDrawClaim()
	}
	return ""
}

// The rest of the seam serves the traits and the search's hints.

// attacksOf returns the squares that an officer or a royal piece bears on.
func (p *Position) attacksOf(kind Kind, from Square, occupied SquareSet) SquareSet {
	switch p.game {
	case quangTrung:
		return quangTrungAttacksOf(kind, from, occupied)
	case princes:
		return p.princesAttacksOf(kind, from, occupied)
	case chess:
		return SquareSet{low: chessAttacksOf(kind, from, occupied.low)}
	case custom:
		return p.customAttacksOf(from, occupied)
	default:
		panic(noCase)
	}
}

// pawnAttacks returns the squares that side's pawns attack.
func (p *Position) pawnAttacks(pawns SquareSet, side Side) SquareSet {
	switch p.game {
	case quangTrung:
		return SquareSet{low: quangTrungPawnReach(pawns.low, side, p.lowOccupied())}
	case princes:
		return princesPawnReach(pawns, side)
	case chess:
		return SquareSet{low: pawns.low.forward(side).flanks()}
	case custom:
		var attacks SquareSet
		for occupied := p.occupied(); pawns.any(); pawns = pawns.rest() {
			attacks = attacks.or(p.customAttacksOf(pawns.first(), occupied))
		}
		return attacks
	default:
		panic(noCase)
	}
}

// royalSteps returns where a royal piece could go without capturing, if the squares were free.
func (p *Position) royalSteps(from Square, occupied SquareSet) SquareSet {
	switch p.game {
	case quangTrung:
		return SquareSet{low: kingReach(from, occupied.low)}
	case princes:
		return knightLeaps.at(from)
	case chess:
		return adjacent.at(from)
	case custom:
		g := p.design.custom
		return g.movers[p.board[from]%PieceCount][from].landings.all(from, occupied, p.design.size)
	default:
		panic(noCase)
	}
}

// checksFromAny reports whether an officer on one of the squares would attack royal.
func (p *Position) checksFromAny(kind Kind, squares SquareSet, royal Square, occupied SquareSet) bool {
	if p.game == custom {
		return p.customChecksFromAny(kind, squares, royal, occupied)
	}
	if table := p.oneWayCaptures(kind); table != nil {
		return squares.meets(table.origins.at(royal)) && table.attackers(royal, squares, occupied).any()
	}
	return squares.meets(p.attacksOf(kind, royal, occupied))
}

// oneWayCaptures returns the captures of a kind of officer if they cannot be
// run backward, and otherwise nil.
func (p *Position) oneWayCaptures(kind Kind) *captureTable {
	switch p.game {
	case quangTrung:
		return [fewKinds]*captureTable{rook: rookJumps, queen: queenSkips}[kind%fewKinds]
	case princes:
		return [fewKinds]*captureTable{cannon: cannonSkips, boat: p.boats(), chariot: riverJumps}[kind%fewKinds]
	case chess, custom:
		return nil
	default:
		panic(noCase)
	}
}
