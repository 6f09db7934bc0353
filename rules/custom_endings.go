package rules

import (
	"fmt"

	"github.com/sparchess/spar/internal/gamefile"
)

// A custom game: its rights, its counters and its endings.

func (p *Position) onGoal(side Side) SquareSet {
	return p.design.goals[side&1].and(p.side(side)).and(p.kind(p.design.goalKind))
}

func (p *Position) finishCustomMove(m Move, mover, victim Kind) {
	g, us, from, to := p.design.custom, p.turn.Other(), m.From(), m.To()
	if m&castleFlag == 0 && g.circuits[PieceOf(us, mover)&15][from] != g.circuits[p.board[to]&15][to] {
		p.halfmoveClock = 0
	}
	if m&swapFlag != 0 {
		partner := p.board[from]
		if partner.Kind() == Royal {
			p.royal[us] = from
		}
		if m.Promotion() != NoKind || g.circuits[partner&15][to] != g.circuits[partner&15][from] {
			p.halfmoveClock = 0
		}
	}
	if p.castling != 0 {
		lost := g.rightsLost[from] | g.rightsLost[to]
		if m.IsCapture() {
			lost |= g.rightsLost[m.Victim()]
		}
		p.setCastling(p.castling &^ lost)
	}
	if points := g.points[victim&7]; points != 0 {
		p.setLead(p.lead + points*(1-2*int16(us)))
	}
	p.findCustomThreats()
	if p.design.hasEnPassant {
		p.clearPass()
		if g.passOrigins[p.board[to]&15].at(to).has(from) && m&swapFlag == 0 && m.Promotion() == NoKind {
			p.offerCustomEnPassant(wideBetween(from, to), to)
		}
	}
}

func (p *Position) findCustomThreats() {
	d, them := p.design, p.turn.Other()
	p.inCheck = p.customAttackers(p.royal[p.Turn()], them, p.occupied()).any()
	p.forced = p.inCheck || p.onGoal(them).any() || d.winningLead > 0 && max(p.lead, -p.lead) >= d.winningLead
}

func (p *Position) admitCustom() error {
	d, g, v := p.design, p.design.custom, p.Variant()
	for s := range p.occupied().All() {
		if piece := p.board[s]; piece.Kind() != Pawn && !g.stands[piece].has(s) {
			return fmt.Errorf("board: %s cannot have a %s on %s in this game",
				v.sideName(piece.Side()), d.pieces[piece.Kind()].Name, s)
		}
	}
	if won := p.onGoal(p.turn); won.any() {
		return fmt.Errorf("side to move: it already has a %s on the goal square %s, so the game is over",
			d.pieces[d.goalKind].Name, won.first())
	}
	for right, c := range g.castlings {
		switch side := Side(right / 2); {
		case p.castling>>right&1 == 0:
		case c.move == NoMove:
			return fmt.Errorf("castling: this game has no castling %c", castlingLetters[right])
		case p.royal[side] != c.move.From() || p.board[c.move.Victim()] != PieceOf(side, g.castleKind):
			return fmt.Errorf("castling: %c needs the %s on %s and a %s on %s",
				castlingLetters[right], d.pieces[Royal].Name, c.move.From(),
				d.pieces[g.castleKind].Name, c.move.Victim())
		}
	}
	if p.enPassant != noSquare {
		passed, passer := p.passed(), p.passer()
		p.clearPass()
		p.offerCustomEnPassant(passed, passer)
	}
	p.findCustomThreats()
	return nil
}

// customLeadAfter returns the mover's lead after m.
func (p *Position) customLeadAfter(m Move) int16 {
	if !m.IsCapture() {
		return p.ownLead()
	}
	return p.ownLead() + p.design.custom.points[p.board[m.Victim()].Kind()]
}

// reachesGoal reports whether m puts the goal's piece on a goal square.
func (p *Position) reachesGoal(m Move) bool {
	d := p.design
	arrives := func(from, to Square) bool {
		kind := p.board[from].Kind()
		if m.Promotion() != NoKind && m.promotionSquare() == to {
			kind = m.Promotion()
		}
		return kind == d.goalKind && d.goals[p.Turn()].has(to)
	}
	from, to, paired := m.Partner()
	return arrives(m.From(), m.To()) || paired && arrives(from, to)
}

func (p *Position) customThreatensToWin(m Move) bool {
	d := p.design
	return d.goalKind != NoKind && p.reachesGoal(m) || d.winningLead > 0 && p.customLeadAfter(m) >= d.winningLead
}

// hasLostToGoal reports whether the opponent has reached a goal that allows no answer.
func (p *Position) hasLostToGoal() bool {
	return p.design.custom.goalWins && p.onGoal(p.turn.Other()).any()
}

func (p *Position) hasWonByLead() bool {
	return p.design.winningLead > 0 && p.ownLead() >= p.design.winningLead
}

func (p *Position) isDecided() bool { return p.hasLostToGoal() || p.hasWonByLead() }

// trailsBeyondHope reports whether the opponent has a winning lead that no legal capture cuts.
func (p *Position) trailsBeyondHope() bool {
	losing := -p.design.winningLead
	if losing == 0 || p.ownLead() > losing {
		return false
	}
	var buffer [64]Move
	for _, m := range p.customAnswers(buffer[:0], Noisy) {
		if p.customLeadAfter(m) > losing {
			return false
		}
	}
	return true
}

func (p *Position) customEnding() Outcome {
	var buffer [128]Move
	switch d, stalemate := p.design, p.design.custom.rules.Stalemate; {
	case p.hasLostToGoal():
		return p.lossBy(d.goalName)
	case p.hasWonByLead():
		return Outcome{WinFor(p.turn), d.leadName}
	case p.trailsBeyondHope() && len(p.customAnswers(buffer[:0], All)) > 0:
		return p.lossBy(d.leadName)
	case p.onGoal(p.turn.Other()).any():
		return p.lossBy(d.goalName)
	case p.inCheck || stalemate == gamefile.Loss:
		return p.lossWithoutMoves()
	case stalemate == gamefile.Win:
		return Outcome{WinFor(p.turn), Stalemate}
	default:
		return Outcome{Draw, Stalemate}
	}
}

func (p *Position) customDrawClaim() Termination {
	g := p.design.custom
	knights, bishops := p.kind(g.knight), p.kind(g.bishop)
	if minors := knights.or(bishops); g.deadDraws && p.occupied() == minors.or(p.kind(Royal)) {
		light := SquareSet{lightSquares, lightSquares & rank1}
		if !minors.rest().any() || !knights.any() && (!bishops.meets(light) || !bishops.without(light).any()) {
			return InsufficientMaterial
		}
	}
	switch plies := 2 * g.rules.MoveLimit; {
	case plies == 0 || int(p.halfmoveClock) < plies:
		return ""
	case plies == fiftyMovePlies:
		return FiftyMoves
	default:
		return MoveLimit
	}
}
