package rules

import (
	"fmt"
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
)

// How a custom game ends.

type endingTables struct {
	// eventful tells whether anything but check can force a position, or end the game while moves are left.
	eventful     bool
	onlyGoal     bool // and that is a goal alone
	goalWins     bool // one piece's arrival wins at once
	points       [32]int16
	countsChecks bool
	startChecks  [2]uint8
	vital        kindSet // the kinds whose extinction ends the game; NoKind is the whole army

	knight, bishop Kind // that move as in chess
	deadDraws      bool // as in chess, those two alone cannot win
}

// A verdict is an ending that leaves no move, other than mate and stalemate. The zero value is none.
type verdict struct {
	result Result
	cause  verdictCause
}

type verdictCause uint8

const (
	byExplosion verdictCause = iota
	byExtinction
	byGoal
	byChecks
	byLead
)

func (c *compiler) addEndings() {
	d, rules := c.design, c.rules
	if rules.River > 0 {
		d.river = d.rankSpan(rules.River-1, rules.River-1)
	}
	if goal := rules.Goal; goal != nil {
		d.goalName = Termination(goal.Name)
		c.goalWins = goal.Count == 1 && !goal.UnlessCaptured && !goal.UnlessMatched && !goal.Held && !goal.Safe
		for side := First; side <= Second; side++ {
			d.goals[side], d.goalKinds[side] = c.variant.regionSquares(&goal.On, side), c.kindsOf(goal.Pieces[side])
			if goal.Pieces[side] == nil {
				d.goalKinds[side] = ^kindSet(1 << NoKind)
			}
		}
	}
	if lead := rules.Lead; lead != nil {
		d.winningLead, d.leadName = int16(lead.Wins), Termination(lead.Name)
		for name, points := range lead.Points {
			c.points[c.kinds[name]] = int16(points)
		}
	}
	if extinction := rules.Extinction; extinction != nil {
		c.vital = max(c.kindsOf(extinction.Pieces), 1<<NoKind)
	}
	c.countsChecks = rules.Check == gamefile.Counted
	others := rules.Lead != nil || c.vital != 0 || c.countsChecks ||
		c.explodes || rules.Captures.Compulsory || rules.Checkmate != gamefile.Loss
	c.eventful, c.onlyGoal = others || rules.Goal != nil, !others
	c.findDeadDraws()
}

func (c *compiler) findDeadDraws() {
	const leastSide = 4 // a narrower board has mates that chess lacks
	rules := c.rules
	for name, kind := range c.kinds {
		switch piece := rules.Piece(name); {
		case kind == Royal:
			asInChess := !c.eventful && rules.Hands == nil && rules.RoyalsFace &&
				c.startsRoyal == [2]bool{true, true} &&
				rules.Stalemate == gamefile.Draw && rules.Repetition.Result == gamefile.Draw &&
				!rules.Repetition.PerpetualCheckLoses
			c.deadDraws = asInChess && piece.MovesAs("K", "WF", "FW") && min(rules.Files, rules.Ranks) >= leastSide
		case piece.MovesAs("N") && (c.knight == NoKind || kind < c.knight):
			c.knight = kind
		case piece.MovesAs("B", "FF", "F0") && (c.bishop == NoKind || kind < c.bishop):
			c.bishop = kind
		}
	}
}

// judge works out all that the side to move faces, once inCheck is known.
func (p *Position) judge() {
	d, rules := p.design, p.design.custom.rules
	p.mustCapture, p.verdict, p.forced = false, verdict{}, p.inCheck
	if d.custom.onlyGoal && !d.goals[First].and(p.side(First)).or(d.goals[Second].and(p.side(Second))).any() {
		return
	}
	if rules.Captures.Compulsory {
		var buffer [128]Move
		p.mustCapture = slices.ContainsFunc(p.customBoardMoves(buffer[:0], Noisy), Move.IsCapture)
	}
	p.verdict = p.decide()
	p.forced = p.inCheck || p.mustCapture || p.verdict.result != InPlay || p.facesGoal() ||
		d.winningLead > 0 && max(p.lead, -p.lead) >= d.winningLead
}

func (p *Position) decide() verdict {
	g, us, them := p.design.custom, p.Turn(), p.Turn().Other()
	if p.isBlownUp(us) {
		return verdict{WinFor(them), byExplosion}
	}
	for _, side := range [2]Side{them, us} {
		if g.vital != 0 && p.isExtinct(side) {
			return verdict{resultFor(side, g.rules.Extinction.Result), byExtinction}
		}
	}
	if g.rules.Goal != nil {
		if result := p.goalResult(); result != InPlay {
			return verdict{result, byGoal}
		}
	}
	if g.countsChecks && p.checksLeft[them] == 0 {
		return verdict{WinFor(them), byChecks}
	}
	if p.design.winningLead > 0 && p.ownLead() >= p.design.winningLead {
		return verdict{WinFor(us), byLead}
	}
	return verdict{}
}

// army counts a side's pieces of a kind, or all for NoKind, on the board and in hand.
func (p *Position) army(side Side, kind Kind) int {
	if kind != NoKind {
		return p.pieces(side, kind).count() + p.Held(PieceOf(side, kind))
	}
	count := p.side(side).count()
	for kinds := bitboard(p.held[side&1]); kinds != 0; kinds = kinds.rest() {
		count += p.Held(PieceOf(side, Kind(kinds.first())))
	}
	return count
}

func (p *Position) isExtinct(side Side) bool {
	g := p.design.custom
	rule, against := g.rules.Extinction, g.rules.Extinction.Against
	if rule.Reply && side == p.turn {
		against++
	}
	for kinds := bitboard(g.vital); kinds != 0; kinds = kinds.rest() {
		if kind := Kind(kinds.first()); p.army(side, kind) <= rule.Left && p.army(side.Other(), kind) >= against {
			return true
		}
	}
	return false
}

// takesTheLast reports whether a capture leaves the opponent too few of a kind, or no royal piece.
func (p *Position) takesTheLast(m Move) bool {
	g, them, victims := p.design.custom, p.turn.Other(), only(m.Victim())
	if g.explodes {
		victims = p.blast(m).and(p.side(them))
	}
	if victims.has(p.royal[them&1]) {
		return true
	}
	for kinds := bitboard(g.vital); kinds != 0 && g.rules.Extinction.Result == gamefile.Loss; kinds = kinds.rest() {
		kind, taken := Kind(kinds.first()), victims
		if kind != NoKind {
			taken = taken.and(p.kind(kind))
		}
		if taken.any() && p.army(them, kind)-taken.count() <= g.rules.Extinction.Left {
			return true
		}
	}
	return false
}

// admitEndings refuses a FEN of a game that would have ended a move sooner.
func (p *Position) admitEndings() error {
	g, v := p.design.custom, p.Variant()
	switch goal, won := g.rules.Goal, p.onGoal(p.turn); {
	case goal != nil && !goal.UnlessMatched && !goal.Held && !goal.Safe && won.count() >= goal.Count:
		return fmt.Errorf("side to move: it already has a %s on the goal square %s, so the game is over",
			v.Piece(p.board[won.first()].Kind()).Name, won.first())
	case p.isBlownUp(p.turn.Other()):
		return fmt.Errorf("side to move: %s has just moved but has no %s", v.sideName(p.turn.Other()),
			v.Piece(Royal).Name)
	case g.countsChecks && p.checksLeft[p.Turn()] == 0:
		return fmt.Errorf("checks: %s is to move but needs no more, so the game is over", v.sideName(p.turn))
	}
	return nil
}

// customLeadAfter returns the mover's lead after m.
func (p *Position) customLeadAfter(m Move) int16 {
	if !m.IsCapture() {
		return p.ownLead()
	}
	return p.ownLead() + p.design.custom.points[p.board[m.Victim()].Kind()]
}

func (p *Position) customThreatensToWin(m Move) bool {
	d := p.design
	return d.custom.eventful && (p.reachesGoal(m) || m.IsCapture() && p.takesTheLast(m) ||
		d.winningLead > 0 && p.customLeadAfter(m) >= d.winningLead)
}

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
	switch d, rules := p.design, p.design.custom.rules; {
	case p.verdict.result != InPlay:
		return Outcome{p.verdict.result, d.custom.termination(p.verdict.cause)}
	case p.trailsBeyondHope() && len(p.customAnswers(buffer[:0], All)) > 0:
		return p.lossBy(d.leadName)
	case p.goalThreats().any():
		return p.lossBy(d.goalName)
	case p.inCheck:
		return Outcome{resultFor(p.turn, rules.Checkmate), Checkmate}
	default:
		return Outcome{resultFor(p.turn, rules.Stalemate), Stalemate}
	}
}

func (g *customGame) termination(cause verdictCause) Termination {
	switch cause {
	case byExplosion:
		return Explosion
	case byExtinction:
		return Termination(g.rules.Extinction.Name)
	case byGoal:
		return g.variant.design.goalName
	case byChecks:
		return CheckCount
	default:
		return g.variant.design.leadName
	}
}

func (p *Position) customDrawClaim() Termination {
	g := p.design.custom
	if g.deadDraws && p.occupied() == p.kind(g.knight).or(p.kind(g.bishop)).or(p.kind(Royal)) && p.cannotMate() {
		return InsufficientMaterial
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

// cannotMate reports whether Knights and Bishops, the only pieces beside the Kings, are too few.
func (p *Position) cannotMate() bool {
	g := p.design.custom
	knights, bishops := p.kind(g.knight), p.kind(g.bishop)
	var colours [2]bool
	for s := bishops; s.any(); s = s.rest() {
		colours[(s.first().File()+s.first().Rank())%2] = true
	}
	return knights.or(bishops).count() < 2 || !knights.any() && colours != [2]bool{true, true}
}
