package rules

// Winning by arriving somewhere.

// goalOf returns the squares on which a piece wins, or threatens to.
func (g *customGame) goalOf(piece Piece) SquareSet {
	if d := g.variant.design; d.goalKinds[piece.Side()].has(piece.Kind()) {
		return d.goals[piece.Side()]
	}
	return SquareSet{}
}

// onGoal returns a side's pieces that stand on their goal.
func (p *Position) onGoal(side Side) (arrived SquareSet) {
	for s := p.design.goals[side&1].and(p.side(side)); s.any(); s = s.rest() {
		if p.design.goalKinds[side&1].has(p.board[s.first()&127].Kind()) {
			arrived = arrived.or(only(s.first()))
		}
	}
	return arrived
}

// goalThreats returns the opponent's pieces that win unless this move captures them.
func (p *Position) goalThreats() SquareSet {
	if g := p.design.custom; g != nil && (g.rules.Goal == nil || !g.rules.Goal.UnlessCaptured) {
		return SquareSet{}
	}
	return p.onGoal(p.turn.Other())
}

// facesGoal reports whether the opponent has arrived, and wins unless this move does something about it.
func (p *Position) facesGoal() bool {
	goal := p.design.custom.rules.Goal
	return goal != nil && (goal.Held || !goal.Safe) && p.hasArrived(p.turn.Other())
}

func (p *Position) hasArrived(side Side) bool {
	return p.onGoal(side).count() >= p.design.custom.rules.Goal.Count
}

// hasArrivedSafely reports whether no one capture could undo a side's arrival.
func (p *Position) hasArrivedSafely(side Side) bool {
	arrived, needed := p.onGoal(side), p.design.custom.rules.Goal.Count
	for s := arrived; arrived.count() == needed && s.any(); s = s.rest() {
		if p.customAttackers(s.first(), side.Other(), p.occupied()).any() {
			return false
		}
	}
	return arrived.count() >= needed
}

// goalResult judges the game by its goal alone.
func (p *Position) goalResult() Result {
	goal, us, them := p.design.custom.rules.Goal, p.Turn(), p.Turn().Other()
	var ours, theirs bool
	switch {
	case goal.UnlessCaptured:
	case goal.UnlessMatched:
		ours, theirs = p.hasArrived(us), p.hasArrived(them) && (us == First || !p.mayMatch())
	case goal.Held:
		ours = p.hasArrived(us)
		theirs = !ours && goal.Safe && p.hasArrivedSafely(them)
	case goal.Safe:
		ours, theirs = p.hasArrivedSafely(us), p.hasArrivedSafely(them)
	default:
		theirs = p.hasArrived(them)
	}
	switch {
	case ours && theirs:
		return Draw
	case ours:
		return WinFor(us)
	case theirs:
		return WinFor(them)
	default:
		return InPlay
	}
}

// mayMatch reports whether the second player has a reply to the first one's arrival. In a race
// of royal pieces only its own arrival is one. In any other a capture or a drop may be.
func (p *Position) mayMatch() bool {
	if p.design.goalKinds != [2]kindSet{1 << Royal, 1 << Royal} || p.design.custom.explodes {
		return true
	}
	var buffer [128]Move
	for _, m := range p.customBoardMoves(buffer[:0], Noisy) {
		if p.reachesGoal(m) && (m.IsCapture() || !p.mustCapture) {
			return true
		}
	}
	return false
}

// reachesGoal reports whether m puts one more of the mover's pieces on their goal.
func (p *Position) reachesGoal(m Move) bool {
	goal, kinds := p.design.goals[p.Turn()], p.design.goalKinds[p.Turn()]
	arrives := func(piece Piece, from, to Square) bool {
		if !goal.has(to) || goal.has(from) && kinds.has(piece.Kind()) {
			return false
		}
		if m.IsPromotion() && m.promotionSquare() == to {
			return kinds.has(p.Promotion(m))
		}
		return kinds.has(piece.Kind())
	}
	if kinds == 0 {
		return false
	}
	from, to, paired := m.Partner()
	return arrives(p.Mover(m), m.From(), m.To()) || paired && arrives(p.board[from], from, to)
}
