package rules

import "slices"

// moveTables holds a game file's routes in the forms that are quickest to ask.
// Most routes are leaps or slides, which a mask covers.
type moveTables struct {
	movers  [PieceCount]*[MaxSquares]mover // by start
	victims [PieceCount]squareTable        // by start: whatever it could capture
	// origins holds where a capture could start, by side, victim, word and kind.
	origins [2][128][2][KindCount]bitboard

	// captures is in order of piece, victim and start, and firstCapture says where each run begins.
	captures     []ruledMove
	firstCapture [PieceCount]*[MaxSquares][MaxSquares + 1]uint32

	swaps, enPassants [PieceCount]*[MaxSquares][]ruledMove // by start; nil for a piece with none
	swapKinds         []Kind
	mostVacated       int // the squares that a move other than en passant can leave empty
}

// A mover is what a piece can do from one square.
type mover struct {
	landings, attacks reach
	// listed holds the victims whose captures are more than a leap or a slide onto them.
	listed SquareSet
}

// A condition holds when the squares that it cares about are as it wants them.
type condition struct{ care, want SquareSet }

func conditionOf(empty, full SquareSet) condition { return condition{empty.or(full), full} }

// faults returns the squares that are not as wanted.
func (c *condition) faults(occupied SquareSet) SquareSet { return occupied.xor(c.want).and(c.care) }

func (c *condition) holds(occupied SquareSet) bool { return !c.faults(occupied).any() }

// A ruledMove is a move that is open while a condition holds.
type ruledMove struct {
	condition
	move Move
}

// A gate opens some squares while a condition holds.
type gate struct {
	condition
	opens SquareSet
}

// A reach is the squares that a piece gets to from one square, whatever they hold.
type reach struct {
	leaps, slides        SquareSet
	hops                 SquareSet // reached over exactly one piece, as by a xiangqi Cannon
	gates                []gate
	skipped              SquareSet // which block none of the slides
	orthogonal, diagonal bool
}

// direct returns what the leaps, the slides and the hops reach.
func (r *reach) direct(from Square, occupied SquareSet, size boardSize) SquareSet {
	if !r.orthogonal && !r.diagonal {
		return r.leaps
	}
	occupied = occupied.without(r.skipped)
	lines := size.slides(from, occupied, r.orthogonal, r.diagonal)
	squares := r.leaps.or(lines.and(r.slides))
	if r.hops.any() {
		beyond := size.slides(from, occupied.without(lines), r.orthogonal, r.diagonal).without(lines)
		squares = squares.or(beyond.and(r.hops))
	}
	return squares
}

func (r *reach) all(from Square, occupied SquareSet, size boardSize) SquareSet {
	squares := r.leaps
	if r.orthogonal || r.diagonal {
		squares = r.direct(from, occupied, size)
	}
	for i := range r.gates {
		// A branch here would often be mispredicted.
		faults := r.gates[i].faults(occupied)
		fault := faults.low | faults.high
		open := (fault|-fault)>>63 - 1
		squares = SquareSet{squares.low | r.gates[i].opens.low&open, squares.high | r.gates[i].opens.high&open}
	}
	return squares
}

// newReach sorts routes, each to the square that it is about, into leaps, slides, hops and gates.
func newReach(from Square, routes []route) (r reach) {
	routes = tidyRoutes(routes)
	lines := &linesThrough[from]
	slidesSkipping := func(skipped SquareSet) (slides SquareSet) {
		for _, way := range routes {
			if way.empty.any() && !way.full.any() && way.empty == anyBetween(from, way.to).without(skipped) {
				slides = slides.or(only(way.to))
			}
		}
		return slides
	}
	var neighbours SquareSet
	for _, d := range compass {
		neighbours = neighbours.or(only(from.shiftedWithin(d, maxFiles, maxRanks)))
	}
	r.slides, r.hops = slidesSkipping(SquareSet{}), hopsAmong(from, routes)
	if skipping := slidesSkipping(neighbours); skipping.count() > r.slides.count() && !r.hops.any() {
		r.slides, r.skipped = skipping, neighbours
	}
	rides := r.slides.or(r.hops)
	r.orthogonal, r.diagonal = rides.meets(lines.orthogonals()), rides.meets(lines.diagonals())
	gates := map[condition]int{}
	for _, way := range routes {
		needs := conditionOf(way.empty, way.full)
		slide := conditionOf(anyBetween(from, way.to).without(r.skipped), SquareSet{})
		switch i, known := gates[needs]; {
		case needs == condition{}:
			r.leaps = r.leaps.or(only(way.to))
		case r.slides.has(way.to) && needs == slide, r.hops.has(way.to) && way.isHop():
		case known:
			r.gates[i].opens = r.gates[i].opens.or(only(way.to))
		default:
			gates[needs] = len(r.gates)
			r.gates = append(r.gates, gate{needs, only(way.to)})
		}
	}
	return r
}

func (r *route) isHop() bool {
	return r.full.count() == 1 && r.empty.or(r.full) == anyBetween(r.from, r.to)
}

// hopsAmong returns the squares that routes reach over one piece, wherever on the way that stands.
func hopsAmong(from Square, routes []route) (hops SquareSet) {
	var screens squareTable
	for _, way := range routes {
		if way.isHop() {
			if screens[way.to] = screens[way.to].or(way.full); screens[way.to] == anyBetween(from, way.to) {
				hops = hops.or(only(way.to))
			}
		}
	}
	return hops
}

// about returns a route to a square that asks nothing of that square.
func (r *route) about(s Square) route {
	return route{from: r.from, to: s, empty: r.empty.without(only(s)), full: r.full.without(only(s))}
}

func (c *compiler) addTables() {
	c.mostVacated = 1
	for piece, routes := range c.each {
		c.movers[piece] = new([MaxSquares]mover)
		for from := range c.design.board.All() {
			c.addMover(piece, from, routes[piece.Side()][from])
		}
		c.addCaptures(piece, routes)
		if c.swaps[piece] != nil && !slices.Contains(c.swapKinds, piece.Kind()) {
			c.swapKinds = append(c.swapKinds, piece.Kind())
		}
	}
}

func (c *compiler) addMover(piece Piece, from Square, routes []route) {
	var landings, attacks []route
	m := &c.movers[piece][from]
	list := func(table **[MaxSquares][]ruledMove, r *route) {
		if *table == nil {
			*table = new([MaxSquares][]ruledMove)
		}
		(*table)[from] = append((*table)[from], ruledMove{conditionOf(r.empty, r.full), r.move()})
	}
	for _, r := range routes {
		special := c.special[piece].has(r.to) || c.promotesFrom[piece].has(from)
		switch r.mode {
		case quietRoute:
			landings = append(landings, r.about(r.to))
			if special {
				c.nearSpecial[piece] = c.nearSpecial[piece].or(only(from))
			}
		case captureRoute:
			attacks = append(attacks, r.about(r.victim))
			c.victims[piece][from] = c.victims[piece][from].or(only(r.victim))
			c.origins[piece.Side()][r.victim][from>>6][piece.Kind()] |= bit(from)
			if r.to != r.victim {
				c.mostVacated = 2
			}
			if r.to != r.victim || special {
				m.listed = m.listed.or(only(r.victim))
			}
		case enPassantRoute:
			list(&c.enPassants[piece], &r)
		case swapRoute:
			list(&c.swaps[piece], &r)
		}
	}
	m.landings, m.attacks = newReach(from, landings), newReach(from, attacks)
	for _, g := range m.attacks.gates {
		m.listed = m.listed.or(g.opens)
	}
}

// addCaptures leaves the victim out of each condition, so that it can be asked of an empty square.
func (c *compiler) addCaptures(piece Piece, routes *pieceRoutes) {
	var byVictim [MaxSquares][]*route
	for r := range routes.all(piece.Side()) {
		if r.mode == captureRoute {
			byVictim[r.victim] = append(byVictim[r.victim], r)
		}
	}
	first := new([MaxSquares][MaxSquares + 1]uint32)
	for victim, list := range byVictim {
		for from := range first[victim] {
			first[victim][from] = uint32(len(c.captures))
			for ; len(list) > 0 && int(list[0].from) == from; list = list[1:] {
				needs := list[0].about(Square(victim))
				c.captures = append(c.captures, ruledMove{conditionOf(needs.empty, needs.full), list[0].move()})
			}
		}
	}
	c.firstCapture[piece] = first
}

// capturesOf returns the ways in which a piece could take on a square, those of one move together.
func (t *moveTables) capturesOf(piece Piece, from, victim Square) []ruledMove {
	first := &t.firstCapture[piece%PieceCount][victim]
	return t.captures[first[from]:first[from+1]]
}

// attacks reports whether a piece could take on a square.
func (t *moveTables) attacks(piece Piece, from, victim Square, occupied SquareSet) bool {
	ways := t.capturesOf(piece, from, victim)
	for i := range ways {
		if ways[i].holds(occupied) {
			return true
		}
	}
	return false
}

// originsOf returns the squares from which a piece could, on some board, take on a square.
func (t *moveTables) originsOf(piece Piece, victim Square) SquareSet {
	origins := &t.origins[piece.Side()][victim&127]
	return SquareSet{origins[0][piece.Kind()], origins[1][piece.Kind()]}
}
