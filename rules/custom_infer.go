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
	carry := func(piece Piece, from, to Square) {
		if !c.promotesOn[piece].has(to) {
			visit(placing{piece, from}, placing{piece, to})
			return
		}
		for _, choice := range c.promotions[piece.Kind()] {
			visit(placing{piece, from}, placing{PieceOf(piece.Side(), choice.Promotion()), to})
		}
	}
	for piece, routes := range c.each {
		for r := range routes.all(piece.Side()) {
			if withCaptures || r.victim == noSquare {
				carry(piece, r.from, r.to)
			}
			if r.mode != swapRoute {
				continue
			}
			for partner := range c.each {
				if partner.Side() == piece.Side() && (partner != piece || piece.Kind() != Royal) {
					carry(partner, r.to, r.from)
				}
			}
		}
	}
}

// findStands lets a piece stand anywhere but where it promotes, and a Pawn only on
// ranks that it can reach. Wherever play can put a piece, it can stand.
func (c *compiler) findStands() {
	admit := func(at placing) {
		room := c.design.board
		if at.piece.Kind() == Pawn && !c.design.pawnless {
			room = room.and(rankSpan(at.square.Rank(), at.square.Rank()))
		}
		c.stands[at.piece] = c.stands[at.piece].or(room.without(c.promotesOn[at.piece])).or(only(at.square))
	}
	for piece := range c.each {
		starts := startSquares(c.rules, c.source(piece.Kind()), piece.Side())
		if !starts.any() {
			c.stands[piece] = c.design.board.without(c.promotesOn[piece])
		}
		for s := range starts.All() {
			admit(placing{piece, s})
		}
	}
	for known := ([16]SquareSet{}); known != c.stands; {
		known = c.stands
		c.eachShift(true, func(before, after placing) {
			if c.stands[before.piece].has(before.square) && !c.stands[after.piece].has(after.square) {
				admit(after)
			}
		})
	}
	c.variant.pawnSquares = [2]SquareSet{c.stands[PieceOf(First, Pawn)], c.stands[PieceOf(Second, Pawn)]}
}

// findCircuits numbers the sets of placings that lead to each other without a capture.
func (c *compiler) findCircuits() {
	type placings = [16]SquareSet
	next, previous := new([16][MaxSquares]placings), new([16][MaxSquares]placings)
	link := func(links *[16][MaxSquares]placings, a, b placing) {
		links[a.piece][a.square][b.piece] = links[a.piece][a.square][b.piece].or(only(b.square))
	}
	c.eachShift(false, func(before, after placing) {
		link(next, before, after)
		link(previous, after, before)
	})
	spread := func(links *[16][MaxSquares]placings, start placing) (reached placings) {
		reached[start.piece] = only(start.square)
		for queue := []placing{start}; len(queue) > 0; queue = queue[1:] {
			for piece, squares := range &links[queue[0].piece][queue[0].square] {
				for s := range squares.without(reached[piece]).All() {
					queue = append(queue, placing{Piece(piece), s})
				}
				reached[piece] = reached[piece].or(squares)
			}
		}
		return reached
	}
	var number uint16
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

// findSymmetry notes whether the first player's moves and regions tell left from right.
func (c *compiler) findSymmetry() {
	flip := func(s Square) Square { return SquareAt(c.design.files-1-s.File(), s.Rank()) }
	mirror := func(squares SquareSet) (image SquareSet) {
		for s := range squares.All() {
			image = image.or(only(flip(s)))
		}
		return image
	}
	for piece, routes := range c.each {
		if piece.Side() == Second {
			return
		}
		var landings [MaxSquares]SquareSet
		for r := range routes.all(First) {
			landings[r.from] = landings[r.from].or(only(r.to))
		}
		for s := range c.design.board.All() {
			c.design.asymmetric = c.design.asymmetric || mirror(landings[s]) != landings[flip(s)]
		}
		c.design.asymmetric = c.design.asymmetric || mirror(c.noisy[piece]) != c.noisy[piece]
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
