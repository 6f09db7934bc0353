package rules

import "fmt"

// Making a move in a custom game.

func (p *Position) playCustom(m Move) {
	g, us, from, to := p.design.custom, p.Turn(), m.From(), m.To()
	occupied := p.occupied()
	var mover, victim Piece
	if g.rules.Hands != nil || g.explodes {
		mover, victim = p.place(m)
	} else {
		mover, victim = p.shift(m)
	}
	p.endTurn()
	if p.halfmoveClock > 0 && m&castleFlag == 0 && !p.canUndo(m, mover) {
		p.halfmoveClock = 0
	}
	if p.castling != 0 {
		lost := g.rightsLost[from] | g.rightsLost[to]
		for s := occupied.without(p.occupied()); m.IsCapture() && s.any(); s = s.rest() {
			lost |= g.rightsLost[s.first()&127]
		}
		p.setCastling(p.castling &^ lost)
	}
	if g.plainCheck {
		p.inCheck = p.isAttacked(p.royal[us^1], us, p.occupied(), SquareSet{})
	} else {
		p.inCheck = p.customChecked(us.Other()).any()
	}
	if p.design.hasEnPassant {
		p.clearPass()
		if g.passOrigins[mover%PieceCount].at(to).has(from) && m&(swapFlag|promotionFlag) == 0 && p.board[to] == mover {
			p.offerCustomEnPassant(anyBetween(from, to), to)
		}
	}
	p.forced = p.inCheck
	if g.eventful {
		if points := g.points[victim.Kind()]; points != 0 {
			p.setLead(p.lead + points*(1-2*int16(us)))
		}
		if p.inCheck && g.countsChecks {
			p.setChecksLeft(us, p.checksLeft[us]-1)
		}
		p.judge()
	}
}

// canUndo reports whether the pieces of a move that has just been placed, and took nothing, can come back.
func (p *Position) canUndo(m Move, mover Piece) bool {
	g, from, to := p.design.custom, m.From(), m.To()
	returns := func(was Piece, from, to Square) bool {
		if g.circuits != nil {
			return g.circuits[was%PieceCount][from&127] == g.circuits[p.board[to&127]%PieceCount][to&127]
		}
		return !m.IsPromotion() && g.stepsBack[was%PieceCount].at(to).has(from)
	}
	return returns(mover, from, to) && (!m.isSwap() || !m.IsPromotion() && returns(p.board[from], to, from))
}

// place does all that a move does to the pieces, on the board and in the hands.
func (p *Position) place(m Move) (mover, victim Piece) {
	d := p.design
	if m.IsDrop() {
		mover = p.Mover(m)
		p.addToHand(mover, -1)
		p.put(mover, m.To())
		p.halfmoveClock = 0
		return mover, NoPiece
	}
	if d.recycles {
		if m.IsCapture() {
			p.pocket(m.Victim())
		}
		p.carryMarks(m)
	}
	mover, victim = p.shift(m)
	if m&d.farReaching&captureFlag != 0 {
		p.explode(m.To())
	}
	return mover, victim
}

func (p *Position) explode(centre Square) {
	for s := p.caught(centre).or(only(centre)); s.any(); s = s.rest() {
		if p.design.recycles {
			p.pocket(s.first())
		}
		p.take(s.first())
	}
	for side, royal := range p.royal {
		if p.board[royal&127] != PieceOf(Side(side), Royal) {
			p.royal[side] = noSquare
		}
	}
}

func (p *Position) admitCustom() error {
	d, g, v := p.design, p.design.custom, p.Variant()
	for s := range p.occupied().All() {
		if piece := p.board[s]; piece.Kind() != Pawn && !g.stands[piece].has(s) {
			return fmt.Errorf("board: %s cannot have a %s on %s in this game",
				v.sideName(piece.Side()), d.pieces[piece.Kind()].Name, s)
		}
	}
	if err := p.admitEndings(); err != nil {
		return err
	}
	if err := p.admitCastling(); err != nil {
		return err
	}
	if g.rules.Hands != nil {
		if err := p.admitHands(); err != nil {
			return err
		}
	}
	p.inCheck = p.customChecked(p.turn).any()
	if p.inCheck && g.noChecks {
		return fmt.Errorf("side to move: %s is in check, which this game forbids", v.sideName(p.turn))
	}
	if p.enPassant != noSquare {
		passed, passer := p.passed(), p.passer
		p.clearPass()
		p.offerCustomEnPassant(passed, passer)
	}
	p.judge()
	return nil
}
