package rules

import (
	"github.com/sparchess/spar/internal/gamefile"
)

// customGame is a game file as tables.
type customGame struct {
	variant *Variant
	rules   *gamefile.Game
	id      string

	moveTables
	promotionTables
	royalTables
	endingTables
	handTables

	castlings  [len(castlingLetters)]customCastling
	rightsLost [128]castlingRights
	// noisyCastling tells whether some castling may promote or reach a goal.
	noisyCastling bool

	passOrigins [PieceCount]squareTable // by landing: the starts of the moves that expose a piece to en passant
	takers      [PieceCount][]Kind      // that can take a piece en passant

	stands [PieceCount]SquareSet
	// A move that cannot be undone restarts the halfmove clock. Without a list of pieces under progress,
	// circuits are equal where a piece can come back. With one, stepsBack holds where it can go at once.
	circuits  *[PieceCount][128]uint16
	stepsBack *[PieceCount]squareTable
}

// A compiler turns a game file into a variant.
type compiler struct {
	*customGame
	design *design
	moves  map[string]pieceMoves   // by name
	kinds  map[string]Kind         // by name
	routes [KindCount]*pieceRoutes // by kind
}

// compile fills in the values that the rules leave to be estimated.
func compile(rules *gamefile.Game) (*Variant, error) {
	d := &design{
		name: rules.Name, title: rules.Title, sideNames: rules.Sides, start: rules.Start,
		shape:  newShape(rules.Files, rules.Ranks),
		pieces: new(pieceTable), halfTurn: rules.Symmetry == gamefile.HalfTurn,
		sideBySide: rules.Symmetry == gamefile.SideBySide,
	}
	v := &Variant{design: d, name: d.name, game: custom}
	d.custom = &customGame{variant: v, rules: rules}
	c := compiler{customGame: d.custom, design: d, kinds: map[string]Kind{}}
	var err error
	if c.moves, err = c.movesOf(rules); err != nil {
		return nil, err
	}
	c.fillValues()
	c.settleRevision()
	c.addPieces()
	v.setGlyphs()
	c.addRoyals()
	c.addEndings()
	for _, add := range []func() error{c.addPromotions, c.addHands, c.addCastling} {
		if err := add(); err != nil {
			return nil, err
		}
	}
	d.prices = newPrices(v)
	c.addTables()
	c.addPasses()
	c.findStands()
	c.findUndoing()
	c.findSymmetry()
	if err := c.checkSwaps(); err != nil {
		return nil, err
	}
	if err := c.readStart(); err != nil {
		return nil, err
	}
	c.id, d.summary = d.name+idMark+rules.Hash(), c.summary()
	v.info = v.describe()
	return v, nil
}

// readStart checks the start, and notes what follows from it.
func (c *compiler) readStart() error {
	start, err := c.variant.ParseFEN(c.design.start)
	if err != nil {
		return c.rules.Fault("start", "is a %v", err)
	}
	if len(start.LegalMoves()) == 0 {
		return c.rules.Fault("start", "is a position in which the game is over, by %s", start.ending().Termination)
	}
	if c.rules.Royal != nil && start.royal == [2]Square{noSquare, noSquare} {
		return c.rules.Fault("start", "has no %s, which is the royal piece", c.rules.Royal.Name)
	}
	c.startChecks = start.checksLeft
	for _, piece := range c.variant.Pieces() {
		c.design.pieces[piece.Kind].MostHeld = start.mostHeld(piece.Kind)
	}
	return nil
}

// all yields a side's routes.
func (routes *pieceRoutes) all(side Side) func(func(*route) bool) {
	return func(yield func(*route) bool) {
		for _, list := range &routes[side] {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// each yields every piece of both sides, with its routes.
func (c *compiler) each(yield func(Piece, *pieceRoutes) bool) {
	for side := First; side <= Second; side++ {
		for kind, routes := range c.routes {
			if routes != nil && !yield(PieceOf(side, Kind(kind)), routes) {
				return
			}
		}
	}
}

func (c *compiler) source(kind Kind) *gamefile.Piece {
	return c.rules.Piece(c.design.pieces[kind].Name)
}

func (c *compiler) kindsOf(names []string) (kinds kindSet) {
	for _, name := range names {
		kinds |= 1 << c.kinds[name]
	}
	return kinds
}

// checkSwaps refuses a swap that would need two promotion letters.
func (c *compiler) checkSwaps() error {
	for piece, routes := range c.each {
		for r := range routes.all(piece.Side()) {
			if r.mode != swapRoute || !c.mayPromote(piece, r.from, r.to) || !c.stands[piece].has(r.from) {
				continue
			}
			for partner := range c.each {
				if partner.Side() == piece.Side() && c.mayPromote(partner, r.to, r.from) &&
					c.stands[partner].has(r.to) {
					return c.rules.Fault(c.source(piece.Kind()).Moves[r.entry].Key,
						"would promote both pieces of the swap %s%s, over the limit of one promotion a move",
						r.from, r.to)
				}
			}
		}
	}
	return nil
}
