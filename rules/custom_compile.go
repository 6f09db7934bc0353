package rules

import (
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
)

// customGame is a game file as tables. Those of 16 are indexed by Piece.
type customGame struct {
	variant *Variant
	rules   *gamefile.Game
	id      string
	tall    bool // the board has a ninth rank

	moveTables
	promotesOn [16]SquareSet
	promotions [8][]Move     // by kind, strongest first
	noisy      [16]SquareSet // where a piece promotes or reaches its goal
	nearNoisy  [16]SquareSet // where a quiet move to such a square can start

	castlings  [len(castlingLetters)]customCastling
	castleKind Kind
	rightsLost [128]castlingRights

	passOrigins [16]squareTable // by landing: the starts of the moves that expose a piece to en passant
	takers      [16][]Kind      // that can take a piece en passant

	goalWins bool // arriving wins at once, with no chance to capture
	points   [8]int16

	stands         [16]SquareSet
	circuits       [16][MaxSquares]uint16 // equal where a move between two can be undone
	knight, bishop Kind                   // that move as in chess
	deadDraws      bool                   // as in chess, those two alone cannot win
}

// customCastling is what one castling right allows. It has no move if the game rules it out.
type customCastling struct {
	move Move
	path SquareSet // between the two pieces
}

// The kinds of a custom game's pieces other than the royal one, cheapest first.
var kindsByValue = [...]Kind{Pawn, Knight, 3, 4, 5, lastKind}

// A compiler turns a game file into a variant.
type compiler struct {
	*customGame
	design *design
	moves  map[string]pieceMoves // by name
	kinds  map[string]Kind       // by name
	routes [8]*pieceRoutes       // by kind
}

// compile fills in the values that the rules leave to be estimated.
func compile(rules *gamefile.Game) (*Variant, error) {
	d := &design{
		name: rules.Name, title: rules.Title, sideNames: rules.Sides, start: rules.Start,
		shape:  newShape(rules.Files, rules.Ranks),
		pieces: new(pieceTable), halfTurn: rules.Symmetry == gamefile.HalfTurn,
	}
	v := &Variant{design: d, name: d.name, game: custom}
	d.custom = &customGame{variant: v, rules: rules, tall: rules.Ranks == maxRanks}
	c := compiler{customGame: d.custom, design: d, kinds: map[string]Kind{}}
	var err error
	if c.moves, err = c.movesOf(rules); err != nil {
		return nil, err
	}
	c.fillValues()
	c.settleRevision()
	c.addPieces()
	v.setGlyphs()
	d.prices = newPrices(v)
	c.addEndings()
	c.addPromotions()
	c.addTables()
	c.addPasses()
	c.findStands()
	c.findCircuits()
	c.findSymmetry()
	if err := c.addCastling(); err != nil {
		return nil, err
	}
	if err := c.checkSwaps(); err != nil {
		return nil, err
	}
	start, err := v.ParseFEN(d.start)
	if err != nil {
		return nil, rules.Fault("start", "is a %v", err)
	}
	if len(start.LegalMoves()) == 0 {
		return nil, rules.Fault("start", "is a position in which the game is over, by %s", start.ending().Termination)
	}
	c.id, d.summary = d.name+idMark+rules.Hash(), c.summary()
	v.info = v.describe()
	return v, nil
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

func (c *compiler) addEndings() {
	d, rules := c.design, c.rules
	if rules.River > 0 {
		d.river = rankSpan(rules.River-1, rules.River-1).and(d.board)
	}
	if goal := rules.Goal; goal != nil {
		d.goalKind, d.goalName, c.goalWins = c.kinds[goal.Piece], Termination(goal.Name), !goal.UnlessCaptured
		for side := First; side <= Second; side++ {
			d.goals[side] = c.variant.regionSquares(&goal.On, side)
			c.noisy[PieceOf(side, d.goalKind)] = d.goals[side]
		}
	}
	if lead := rules.Lead; lead != nil {
		d.winningLead, d.leadName = int16(lead.Wins), Termination(lead.Name)
		for name, points := range lead.Points {
			c.points[c.kinds[name]] = int16(points)
		}
	}
	for name, kind := range c.kinds {
		switch piece := rules.Piece(name); {
		case kind == Royal:
			const leastSide = 4 // a narrower board has mates that chess lacks
			c.deadDraws = piece.MovesAs("K", "WF", "FW") && min(rules.Files, rules.Ranks) >= leastSide &&
				rules.Stalemate == gamefile.Draw && rules.Goal == nil && rules.Lead == nil
		case piece.MovesAs("N") && (c.knight == NoKind || kind < c.knight):
			c.knight = kind
		case piece.MovesAs("B", "FF", "F0") && (c.bishop == NoKind || kind < c.bishop):
			c.bishop = kind
		}
	}
}

// addPromotions leaves out a piece's goal, where it wins as what it is.
func (c *compiler) addPromotions() {
	for piece := range c.each {
		source := c.source(piece.Kind())
		if source.PromotesTo == nil {
			continue
		}
		c.promotesOn[piece] = c.variant.regionSquares(&source.PromotesOn, piece.Side()).without(c.noisy[piece])
		c.noisy[piece] = c.noisy[piece].or(c.promotesOn[piece])
		var choices []Move
		for _, choice := range slices.Backward(c.variant.Pieces()) {
			if slices.Contains(source.PromotesTo, choice.Name) {
				choices = append(choices, promotionTo(choice))
			}
		}
		c.promotions[piece.Kind()] = choices
		c.design.pieces[piece.Kind()].BestPromotion = choices[0].Promotion()
	}
}

// addCastling takes each right's squares from the start: the royal piece's, and
// that of the outermost partner on its rank, or else the corner.
func (c *compiler) addCastling() error {
	if c.rules.Castling == "" {
		return nil
	}
	c.castleKind, c.design.hasCastling = c.kinds[c.rules.Castling], true
	for right := range c.castlings {
		side, outward := Side(right/2), step{1 - 2*(right%2), 0}
		royals := startSquares(c.rules, c.source(Royal), side)
		partners := startSquares(c.rules, c.source(c.castleKind), side)
		if !royals.any() {
			continue
		}
		royal := royals.first()
		wing := slices.DeleteFunc(royal.ray(outward), func(s Square) bool { return !c.design.board.has(s) })
		for setOf(wing...).meets(partners) && !partners.has(wing[len(wing)-1]) {
			wing = wing[:len(wing)-1]
		}
		if len(wing) < 2 {
			continue
		}
		partner, path := wing[len(wing)-1], setOf(wing[:len(wing)-1]...)
		castling := route{from: royal, to: wing[1], empty: path, full: only(partner)}
		// A swap that lands on the partner is no less a rival, so the modes are not compared.
		rival := func(r route) bool {
			return r.to == castling.to && !r.empty.meets(castling.full) && !r.full.meets(path) && r.victim != partner
		}
		if !slices.ContainsFunc(c.routes[Royal][side][royal], rival) {
			c.castlings[right] = customCastling{castling.move() | Move(partner)<<victimShift | castleFlag, path}
			c.rightsLost[royal] |= 1 << right
			c.rightsLost[partner] |= 1 << right
		} else if c.rules.Grants(castlingLetters[right]) {
			return c.rules.Fault("pieces."+c.source(Royal).Name+".moves",
				"is ambiguous: %s%s could mean two different moves in one position, castling and a move of its own",
				royal, castling.to)
		}
	}
	return nil
}

// checkSwaps refuses a swap that would need two promotion letters.
func (c *compiler) checkSwaps() error {
	for piece, routes := range c.each {
		for r := range routes.all(piece.Side()) {
			if r.mode != swapRoute || !c.promotesOn[piece].has(r.to) || !c.stands[piece].has(r.from) {
				continue
			}
			for partner := range c.each {
				if partner.Side() == piece.Side() && c.promotesOn[partner].has(r.from) && c.stands[partner].has(r.to) {
					return c.rules.Fault(c.source(piece.Kind()).Moves[r.entry].Key,
						"would promote both pieces of the swap %s%s, over the limit of one promotion a move",
						r.from, r.to)
				}
			}
		}
	}
	return nil
}
