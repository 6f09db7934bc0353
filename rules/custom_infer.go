package rules

import (
	"math"
	"slices"
)

// What a game file does not say, and its routes show: where pieces can stand, which
// moves can be undone, and about what a piece is worth.

// A placing is a piece on a square.
type placing struct {
	piece  Piece
	square Square
}

// eachShift visits each way in which a move can take one placing to another.
func (c *compiler) eachShift(withCaptures bool, visit func(before, after placing)) {
	carry := func(piece Piece, from, to Square, enPassant bool) {
		mayStay := !c.barred[piece].has(to)
		for _, rule := range c.promotions[piece] {
			if rule.appliesTo(from, to, enPassant) {
				mayStay = mayStay && rule.optional
				for _, choice := range rule.choices {
					visit(placing{piece, from}, placing{PieceOf(piece.Side(), choice.kind), to})
				}
			}
		}
		if mayStay {
			visit(placing{piece, from}, placing{piece, to})
		}
	}
	for piece, routes := range c.each {
		for r := range routes.all(piece.Side()) {
			if withCaptures || r.victim == noSquare {
				carry(piece, r.from, r.to, r.mode == enPassantRoute)
			}
			if r.mode != swapRoute {
				continue
			}
			for partner := range c.each {
				if partner.Side() == piece.Side() && (partner != piece || piece.Kind() != Royal) {
					carry(partner, r.to, r.from, false)
				}
			}
		}
	}
}

// findStands lets a piece stand anywhere within its bounds but where it must promote, and a
// Pawn only on ranks that it can reach. Wherever play can put a piece, it can stand.
func (c *compiler) findStands() {
	var rooms [PieceCount]SquareSet
	admit := func(at placing) {
		room := rooms[at.piece]
		if at.piece.Kind() == Pawn && !c.design.pawnless {
			room = room.and(c.design.rankSpan(at.square.Rank(), at.square.Rank()))
		}
		c.stands[at.piece] = c.stands[at.piece].or(room).or(only(at.square))
	}
	for piece := range c.each {
		source := c.source(piece.Kind())
		rooms[piece] = c.variant.regionSquares(&source.Within, piece.Side()).without(c.mustLeave[piece])
		starts := startSquares(c.rules, source, piece.Side())
		if !starts.any() {
			c.stands[piece] = rooms[piece]
		}
		for s := range starts.or(c.dropSquares[piece]).All() {
			admit(placing{piece, s})
		}
	}
	for known := ([PieceCount]SquareSet{}); known != c.stands; {
		known = c.stands
		c.eachShift(true, func(before, after placing) {
			if c.stands[before.piece].has(before.square) && !c.stands[after.piece].has(after.square) {
				admit(after)
			}
		})
	}
	c.variant.pawnSquares = [2]SquareSet{c.stands[PieceOf(First, Pawn)], c.stands[PieceOf(Second, Pawn)]}
}

// findUndoing finds the moves that can be undone.
func (c *compiler) findUndoing() {
	if c.rules.Progress == nil {
		c.findCircuits()
		return
	}
	c.stepsBack = new([PieceCount]squareTable)
	listed := c.kindsOf(c.rules.Progress)
	for piece := range c.each {
		for s := range c.design.board.All() {
			c.stepsBack[piece][s] = c.design.board
			if listed.has(piece.Kind()) {
				c.stepsBack[piece][s] = c.stepsOf(piece, s)
			}
		}
	}
}

// findCircuits numbers the sets of placings that lead to each other without a capture.
func (c *compiler) findCircuits() {
	type links = [PieceCount][MaxSquares][]placing
	next, previous := new(links), new(links)
	c.eachShift(false, func(before, after placing) {
		next[before.piece][before.square] = append(next[before.piece][before.square], after)
		previous[after.piece][after.square] = append(previous[after.piece][after.square], before)
	})
	spread := func(links *links, start placing) (reached [PieceCount]SquareSet) {
		reached[start.piece] = only(start.square)
		for queue := []placing{start}; len(queue) > 0; queue = queue[1:] {
			for _, at := range links[queue[0].piece][queue[0].square] {
				if !reached[at.piece].has(at.square) {
					reached[at.piece], queue = reached[at.piece].or(only(at.square)), append(queue, at)
				}
			}
		}
		return reached
	}
	var number uint16
	c.circuits = new([PieceCount][128]uint16)
	for piece := range c.each {
		for start := range c.design.board.All() {
			if c.circuits[piece][start] != 0 {
				continue
			}
			number++
			onward, back := spread(next, placing{piece, start}), spread(previous, placing{piece, start})
			for other := range onward {
				for s := range onward[other].and(back[other]).All() {
					c.circuits[other][s] = number
				}
			}
		}
	}
}

// findSymmetry notes whether the moves and the regions tell left from right.
func (c *compiler) findSymmetry() {
	flip := func(s Square) Square { return SquareAt(c.design.files-1-s.File(), s.Rank()) }
	mirror := func(squares SquareSet) (image SquareSet) {
		for s := range squares.All() {
			image = image.or(only(flip(s)))
		}
		return image
	}
	for piece, routes := range c.each {
		var landings [MaxSquares]SquareSet
		for r := range routes.all(piece.Side()) {
			landings[r.from] = landings[r.from].or(only(r.to))
		}
		for s := range c.design.board.All() {
			c.design.asymmetric = c.design.asymmetric || mirror(landings[s]) != landings[flip(s)]
		}
		for _, region := range []SquareSet{c.special[piece], c.dropSquares[piece]} {
			c.design.asymmetric = c.design.asymmetric || mirror(region) != region
		}
	}
}

// crowding is the share of the squares that hold a piece in a usual position.
const crowding = 0.3

// chance returns how often a route is open in such positions.
func (r *route) chance() float64 {
	return math.Pow(1-crowding, float64(r.empty.count())) * math.Pow(crowding, float64(r.full.count()))
}

// mobility returns how many squares a piece gets to from an average square, by
// quiet moves or by captures.
func (c *compiler) mobility(routes *pieceRoutes, mode routeMode) (squares float64) {
	for _, list := range routes[First] {
		var chances [MaxSquares]float64
		for _, r := range list {
			target := r.to
			if mode == captureRoute {
				target = r.victim
			}
			if r.mode == mode {
				way := r.about(target)
				chances[target] = max(chances[target], way.chance())
			}
		}
		for _, chance := range chances {
			squares += chance
		}
	}
	return squares / float64(c.design.board.count())
}

// estimateValue follows a curve through the Knight, the Rook and the Queen of chess.
func (c *compiler) estimateValue(routes *pieceRoutes) Centipawns {
	const least, most, grain = 50, 3000, 10
	squares := (c.mobility(routes, quietRoute) + 2*c.mobility(routes, captureRoute)) / 3
	return min(max(grain*Centipawns(math.Round(squares*(50+1.5*squares)/grain)), least), most)
}

func (c *compiler) usualReach(routes *pieceRoutes) int {
	return int(math.Round((1 - crowding) * c.mobility(routes, captureRoute)))
}

// mostlyJumps reports whether a piece's captures usually leave the victim's square empty.
func mostlyJumps(routes *pieceRoutes) bool {
	var lead float64
	for _, r := range slices.Concat(routes[First][:]...) {
		way := r.about(r.victim)
		switch {
		case r.mode != captureRoute:
		case r.to == r.victim:
			lead -= way.chance()
		default:
			lead += way.chance()
		}
	}
	return lead > 0
}
