package rules

import (
	"fmt"
	"slices"
)

// customCastling is what one castling right allows. It has no move if the game rules it out.
type customCastling struct {
	move     Move
	king     Piece
	partners kindSet
	path     SquareSet // that must be empty
	crossing SquareSet // where a royal piece may not be attacked: its start, and on the way
}

// addCastling takes each right's squares from the start: the castling piece's, and
// that of the outermost partner on its rank, or else the corner.
func (c *compiler) addCastling() error {
	rule := c.rules.Castling
	if rule == nil {
		return nil
	}
	c.design.hasCastling = true
	for right := range c.castlings {
		side := Side(right / 2)
		kings := startSquares(c.rules, c.rules.Piece(rule.By), side)
		if kings.count() > 1 && c.rules.Grants(castlingLetters[right]) {
			return c.rules.Fault("castling", "is ambiguous, since %s starts with more than one %s",
				c.rules.Sides[side], rule.By)
		}
		if kings.count() == 1 {
			if err := c.addRight(right, kings.first()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *compiler) addRight(right int, from Square) error {
	rule, side, outward := c.rules.Castling, Side(right/2), 1-2*(right%2)
	partner, landing, ok := c.castlingSquares(side, from, outward)
	if !ok {
		return nil
	}
	m := quietMove(from, landing) | Move(partner)<<victimShift | castleFlag
	partnerTo := m.castledPartner()
	path := anyBetween(from, landing).or(anyBetween(partner, partnerTo)).or(setOf(landing, partnerTo))
	path = path.without(setOf(from, partner))
	// A swap that lands on the partner is no less a rival, so the modes are not compared.
	rival := func(r route) bool {
		return r.to == landing && !r.empty.has(partner) && !r.full.meets(path) && r.victim != partner
	}
	king := PieceOf(side, c.kinds[rule.By])
	if landing == from || slices.ContainsFunc(c.routes[king.Kind()][side][from], rival) {
		switch {
		case rule.Files != "" && !slices.Contains(c.swapLandings(king, from), partner):
			m |= castle960Flags
		case c.rules.Grants(castlingLetters[right]):
			return c.rules.Fault("pieces."+rule.By+".moves",
				"is ambiguous: %s%s could mean two different moves in one position, castling and a move of its own",
				from, landing)
		default:
			return nil
		}
	}
	c.castlings[right] = customCastling{m, king, c.kindsOf(rule.With), path, anyBetween(from, landing).or(only(from))}
	for piece := range c.each {
		noisy := c.mayPromote(piece, partner, partnerTo) || c.goalOf(piece).meets(setOf(landing, partnerTo))
		c.noisyCastling = c.noisyCastling || noisy && piece.Side() == side
	}
	c.rightsLost[from] |= 1 << right
	c.rightsLost[partner] |= 1 << right
	return nil
}

func (c *compiler) swapLandings(piece Piece, from Square) (landings []Square) {
	for _, r := range c.routes[piece.Kind()][piece.Side()][from] {
		if r.mode == swapRoute {
			landings = append(landings, r.to)
		}
	}
	return landings
}

// castlingSquares finds the partner on one wing, and where the castling piece lands.
func (c *compiler) castlingSquares(side Side, from Square, outward int) (partner, landing Square, ok bool) {
	rule, d := c.rules.Castling, c.design
	var partners SquareSet
	for _, name := range rule.With {
		partners = partners.or(startSquares(c.rules, c.rules.Piece(name), side))
	}
	var wing []Square
	for s := d.step(from, step{outward, 0}); s != noSquare; s = d.step(s, step{outward, 0}) {
		wing = append(wing, s)
	}
	for setOf(wing...).meets(partners) && !partners.has(wing[len(wing)-1]) {
		wing = wing[:len(wing)-1]
	}
	switch {
	case rule.Files != "" && wing != nil:
		landing = SquareAt(int(rule.Files[(1+outward)/2]-'a'), from.Rank())
		return wing[len(wing)-1], landing, d.step(landing, step{-outward, 0}) != noSquare
	case len(wing) >= 2:
		return wing[len(wing)-1], wing[1], true
	default:
		return noSquare, noSquare, false
	}
}

// customCastlings appends the castlings whose way is clear and safe, whatever the position after them.
func (p *Position) customCastlings(moves []Move, class MoveClass) []Move {
	g, occupied := p.design.custom, p.occupied()
	for right := 2 * p.Turn(); right < 2*p.Turn()+2; right++ {
		c := &g.castlings[right]
		if p.castling>>right&1 == 0 || c.path.meets(occupied) {
			continue
		}
		from, crossing := c.move.From(), c.crossing
		if !p.royals(p.turn).has(from) {
			crossing = SquareSet{}
		}
		for crossing.any() &&
			!p.isExposed(crossing.first(), p.turn.Other(), occupied.without(only(from)), SquareSet{}) {
			crossing = crossing.rest()
		}
		if !crossing.any() {
			moves = p.appendPair(moves, c.move, class)
		}
	}
	return moves
}

// admitCastling checks the rights of a FEN.
func (p *Position) admitCastling() error {
	d, rule := p.design, p.design.custom.rules.Castling
	for right, c := range d.custom.castlings {
		switch partner := p.board[c.move.Victim()]; {
		case p.castling>>right&1 == 0:
		case c.move == NoMove:
			return fmt.Errorf("castling: this game has no castling %c", castlingLetters[right])
		case p.board[c.move.From()] != c.king || partner.Side() != c.king.Side() || !c.partners.has(partner.Kind()):
			return fmt.Errorf("castling: %c needs the %s on %s and a %s on %s",
				castlingLetters[right], rule.By, c.move.From(), rule.With[0], c.move.Victim())
		}
	}
	return nil
}
