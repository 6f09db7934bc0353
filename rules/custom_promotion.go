package rules

import "slices"

// What becomes of a piece of a custom game where it lands. Tables are by Piece.
type promotionTables struct {
	promotions   [PieceCount][]promotionRule
	promotesOn   [PieceCount]SquareSet
	promotesFrom [PieceCount]SquareSet
	barred       [PieceCount]SquareSet // where it cannot land as it is, whatever its promotions
	mustLeave    [PieceCount]SquareSet // those, and where it must promote
	// special holds the landings that are more than a plain move: those above, and its goal.
	special     [PieceCount]SquareSet
	nearSpecial [PieceCount]SquareSet // where a move that may be noisy without capturing can start
}

// A promotionRule applies to the moves that land on some squares, or start on others.
type promotionRule struct {
	on, from SquareSet
	optional bool
	// notEnPassant leaves out captures en passant.
	notEnPassant bool
	choices      []promotionChoice // strongest first
}

type promotionChoice struct {
	bits  Move
	kind  Kind
	limit int // or 0
}

func (r *promotionRule) appliesTo(from, to Square, enPassant bool) bool {
	return (r.on.has(to) || r.from.has(from)) && (!enPassant || !r.notEnPassant)
}

func (t *promotionTables) mayPromote(piece Piece, from, to Square) bool {
	return t.promotesOn[piece%PieceCount].has(to) || t.promotesFrom[piece%PieceCount].has(from)
}

func (c *compiler) addPromotions() error {
	for piece := range c.each {
		if err := c.addPromotionsOf(piece); err != nil {
			return err
		}
		barred := &c.source(piece.Kind()).Barred
		for s := range c.design.board.All() {
			if barred.Text != "" && inRegion(barred, piece.Side(), s) ||
				!c.rules.DeadEnds && !c.stepsOf(piece, s).any() {
				c.barred[piece] = c.barred[piece].or(only(s))
			}
		}
		c.mustLeave[piece] = c.mustLeave[piece].or(c.barred[piece])
		c.special[piece] = c.promotesOn[piece].or(c.mustLeave[piece]).or(c.goalOf(piece))
	}
	return nil
}

// addPromotionsOf leaves out a goal that names the piece, where it wins as what it is.
func (c *compiler) addPromotionsOf(piece Piece) error {
	source, info := c.source(piece.Kind()), &c.design.pieces[piece.Kind()]
	for _, promotion := range source.Promotions {
		rule := promotionRule{on: c.variant.regionSquares(&promotion.On, piece.Side()), optional: promotion.Optional}
		rule.notEnPassant = promotion.NotEnPassant
		if goal := c.rules.Goal; goal != nil && goal.Pieces[piece.Side()] != nil {
			rule.on = rule.on.without(c.goalOf(piece))
		}
		if !rule.on.any() {
			continue
		}
		if promotion.Leaving {
			rule.from = rule.on
		}
		for _, choice := range slices.Backward(c.variant.Pieces()) {
			if !slices.Contains(promotion.To, choice.Name) {
				continue
			}
			if c.offers(piece, choice.Kind) {
				return c.rules.Fault("pieces."+source.Name+".promotes", "names the %s twice for one side", choice.Name)
			}
			rule.choices = append(rule.choices,
				promotionChoice{promotionTo(choice), choice.Kind, c.source(choice.Kind).Limit})
		}
		info.BestPromotion = max(info.BestPromotion, rule.choices[0].kind)
		c.promotions[piece] = append(c.promotions[piece], rule)
		c.promotesOn[piece] = c.promotesOn[piece].or(rule.on)
		c.promotesFrom[piece] = c.promotesFrom[piece].or(rule.from)
		if !rule.optional {
			c.mustLeave[piece] = c.mustLeave[piece].or(rule.on)
		}
	}
	return nil
}

// offers reports whether a piece can promote to a kind.
func (t *promotionTables) offers(piece Piece, kind Kind) bool {
	return slices.ContainsFunc(t.promotions[piece], func(rule promotionRule) bool {
		return slices.ContainsFunc(rule.choices, func(choice promotionChoice) bool { return choice.kind == kind })
	})
}

// stepsOf returns where a piece can go from a square without capturing, by moves not marked i.
func (c *compiler) stepsOf(piece Piece, from Square) (landings SquareSet) {
	for _, r := range c.routes[piece.Kind()][piece.Side()][from] {
		if r.mode == quietRoute && !r.initial {
			landings = landings.or(only(r.to))
		}
	}
	return landings
}

// appendArrivals adds those forms of a move that are of a class: one for each promotion
// of the piece that goes between two squares, and the move itself if that may stay as it is.
func (p *Position) appendArrivals(moves []Move, m Move, class MoveClass, from, to Square) []Move {
	g, piece := p.design.custom, p.board[from&127]%PieceCount
	mayStay := !g.barred[piece].has(to)
	enPassant := p.enPassant != noSquare && m.IsCapture() && m.Victim() == p.passer && p.passed().has(to)
	for i := range g.promotions[piece] {
		rule := &g.promotions[piece][i]
		if !rule.appliesTo(from, to, enPassant) {
			continue
		}
		mayStay = mayStay && rule.optional
		for _, choice := range rule.choices {
			if class&Noisy != 0 && (choice.limit == 0 || p.pieces(p.turn, choice.kind).count() < choice.limit) {
				promotion := m | choice.bits
				if m.isSwap() && from == m.From() {
					promotion |= moverPromotesFlag
				}
				moves = append(moves, promotion)
			}
		}
	}
	if mayStay && class&p.classOf(m) != 0 {
		moves = append(moves, m)
	}
	return moves
}

// classOf returns the class of a move that does not promote.
func (p *Position) classOf(m Move) MoveClass {
	if m.IsCapture() || p.reachesGoal(m) {
		return Noisy
	}
	return Quiet
}
