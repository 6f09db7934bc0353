package rules

import (
	"cmp"
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
)

// Whatever a game file can say of a move comes down to a route: a start, a landing,
// perhaps a victim, and some squares that must be empty or full. This file lists them.

const (
	maxSquarePaths = 10_000    // that are followed from one square, dead ends included
	maxGameRoutes  = 1_000_000 // of all pieces from all squares
)

type routeMode uint8

const (
	quietRoute routeMode = iota
	captureRoute
	enPassantRoute
	swapRoute
)

// A route is one way to make a move. Its sets describe the board before the move.
type route struct {
	empty, full      SquareSet
	from, to, victim Square
	mode             routeMode
	entry            uint8 // of its piece's moves
	initial          bool  // its move is marked i
}

// with adds the need for a square to be empty or full, unless that cannot be. The
// mover and its victim have left their squares by then.
func (r route) with(s Square, full bool) (route, bool) {
	switch {
	case s == r.from || s == r.victim:
		return r, !full
	case full:
		r.full = r.full.or(only(s))
	default:
		r.empty = r.empty.or(only(s))
	}
	return r, !r.empty.meets(r.full)
}

func (r *route) sameMove(other *route) bool {
	return r.to == other.to && r.victim == other.victim && r.mode == other.mode
}

// implies reports whether other is open whenever r is.
func (r *route) implies(other *route) bool {
	return !other.empty.without(r.empty).any() && !other.full.without(r.full).any()
}

func (r *route) excludes(other *route) bool {
	if r.mode == enPassantRoute && other.mode == enPassantRoute {
		return true // only one piece has just moved
	}
	// A square cannot hold both a friend to swap with and an enemy.
	return r.empty.meets(other.full) || r.full.meets(other.empty) || (r.mode == swapRoute) != (other.mode == swapRoute)
}

func (r *route) move() Move {
	switch r.mode {
	case quietRoute:
		return quietMove(r.from, r.to)
	case swapRoute:
		return quietMove(r.from, r.to) | swapFlag
	default:
		return captureMove(r.from, r.to, r.victim)
	}
}

// pieceRoutes holds a piece's routes, by side and start.
type pieceRoutes [2][MaxSquares][]route

// A walker follows the moves of one piece across the board.
type walker struct {
	variant *Variant
	rules   *gamefile.Game
	piece   *gamefile.Piece
	side    Side
	home    SquareSet // where the piece's moves marked i start
	turns   map[legHeading][]gamefile.Step

	entry *gamefile.Entry
	paths int
	found []route
}

type legHeading struct {
	leg     *gamefile.Leg
	heading gamefile.Step
}

func newWalker(v *Variant, rules *gamefile.Game, piece *gamefile.Piece, side Side) *walker {
	home := startSquares(rules, piece, side)
	if piece.Home.Text != "" {
		home = v.regionSquares(&piece.Home, side)
	}
	return &walker{
		variant: v, rules: rules, piece: piece, side: side, home: home, turns: map[legHeading][]gamefile.Step{},
	}
}

func startSquares(rules *gamefile.Game, piece *gamefile.Piece, side Side) (squares SquareSet) {
	for file, rank := range rules.Starts(piece.Symbol(int(side))) {
		squares = squares.or(only(SquareAt(file, rank)))
	}
	return squares
}

// routesFrom lists every route from a square, even those that others make needless.
func (w *walker) routesFrom(from Square) ([]route, error) {
	w.paths, w.found = 0, nil
	for i := range w.piece.Moves {
		w.entry = &w.piece.Moves[i]
		start, open := w.begin(route{from: from, to: from, victim: noSquare, entry: uint8(i)})
		for _, move := range w.entry.Moves {
			start.initial = move[0].Initial
			if open && (!start.initial || w.home.has(from)) {
				w.follow(start, move, gamefile.Step{})
			}
		}
		if w.paths > maxSquarePaths {
			return nil, w.rules.Fault(w.entry.Key, "%q has too many paths: more than the limit of %d from one square",
				w.entry.Text, maxSquarePaths)
		}
	}
	return w.found, nil
}

// begin applies the conditions of an entry that depend on the start alone.
func (w *walker) begin(r route) (route, bool) {
	for _, leap := range w.entry.IfEmpty.Steps {
		r.empty = r.empty.or(only(w.leap(r.from, leap)))
	}
	for _, leap := range w.entry.IfFull.Steps {
		s := w.leap(r.from, leap)
		if s == noSquare {
			return r, false
		}
		r.full = r.full.or(only(s))
	}
	return r, !r.empty.meets(r.full) && inRegion(&w.entry.From, w.side, r.from)
}

// leap returns the square that a step reaches, or noSquare. The second
// player's right is the first one's left.
func (w *walker) leap(from Square, by gamefile.Step) Square {
	facing := 1 - 2*int(w.side)
	if w.variant.design.sideBySide {
		return w.variant.design.step(from, step{facing * by.Right, by.Forward})
	}
	return w.variant.design.step(from, step{facing * by.Right, facing * by.Forward})
}

// follow goes on from r.to by the remaining legs.
func (w *walker) follow(r route, legs []gamefile.Leg, heading gamefile.Step) {
	if len(legs) == 0 {
		w.finish(r)
		return
	}
	key := legHeading{&legs[0], heading}
	if w.turns[key] == nil {
		w.turns[key] = legs[0].Steps(heading)
	}
	for _, by := range w.turns[key] {
		w.ride(r, legs, by, legs[0].Range, legs[0].Hops)
	}
}

// ride makes a leap of the first leg, and up to leaps-1 more in the same direction.
func (w *walker) ride(r route, legs []gamefile.Leg, by gamefile.Step, leaps int, mustHop bool) {
	leg, next := &legs[0], w.leap(r.to, by)
	if next == noSquare || leaps == 0 || w.paths > maxSquarePaths {
		return
	}
	for _, blocker := range leg.Blockers(by) {
		var open bool
		r, open = r.with(w.leap(r.to, blocker), false)
		if !open {
			return
		}
	}
	w.paths++
	r.to = next
	if !mustHop {
		w.land(r, legs, by)
	} else if hopped, open := r.with(next, true); open {
		w.ride(hopped, legs, by, leaps-1, false)
	}
	if r, open := r.with(next, false); open && (mustHop || !leg.Behind) {
		w.ride(r, legs, by, leaps-1, mustHop)
	}
}

// land ends the first leg on r.to, in each way that it may.
func (w *walker) land(r route, legs []gamefile.Leg, heading gamefile.Step) {
	leg, rest := &legs[0], legs[1:]
	onEmpty, mayBeEmpty := r.with(r.to, false)
	onPiece, mayBeFull := r.with(r.to, true)
	switch {
	case w.entry.Swap && len(rest) == 0:
		onPiece.mode = swapRoute
		if mayBeFull && r.victim == noSquare {
			w.finish(onPiece)
		}
		return
	case leg.Moves && leg.Passes:
		w.follow(r, rest, heading)
	case leg.Moves && mayBeEmpty:
		w.follow(onEmpty, rest, heading)
	case leg.Passes && mayBeFull:
		w.follow(onPiece, rest, heading)
	}
	if r.victim != noSquare {
		return
	}
	if leg.Captures && mayBeFull {
		onPiece.victim, onPiece.mode = r.to, captureRoute
		w.follow(onPiece, rest, heading)
	}
	if leg.EnPassant && mayBeEmpty {
		onEmpty.mode = enPassantRoute
		w.finish(onEmpty)
	}
}

// finish keeps a route if it lands where its entry allows.
func (w *walker) finish(r route) {
	river, from, to := w.rules.River-1, r.from.Rank(), r.to.Rank()
	most := w.entry.PastRiver
	tooFar := from < river && to > river+most || from > river && to < river-most
	if most != gamefile.AnyDistance && tooFar {
		return
	}
	if r.to != r.from && inRegion(&w.entry.To, w.side, r.to) && inRegion(&w.piece.Within, w.side, r.to) {
		w.found = append(w.found, r)
	}
}

func inRegion(region *gamefile.Region, side Side, s Square) bool {
	return region.Has(int(side), s.File(), s.Rank())
}

func (v *Variant) regionSquares(region *gamefile.Region, side Side) (squares SquareSet) {
	for s := range v.design.board.All() {
		if inRegion(region, side, s) {
			squares = squares.or(only(s))
		}
	}
	return squares
}

// tidyRoutes sorts routes by their landing, with those of one move together, and
// drops any that asks more than another for the same move.
func tidyRoutes(routes []route) (kept []route) {
	slices.SortStableFunc(routes, func(a, b route) int {
		return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.mode, b.mode), cmp.Compare(a.victim, b.victim),
			a.empty.or(a.full).count()-b.empty.or(b.full).count(), firstIf(!a.initial)-firstIf(!b.initial))
	})
	first := 0 // of the routes kept for the move in hand
	for _, r := range routes {
		if first < len(kept) && !kept[first].sameMove(&r) {
			first = len(kept)
		}
		if !slices.ContainsFunc(kept[first:], func(other route) bool { return r.implies(&other) }) {
			kept = append(kept, r)
		}
	}
	return kept
}

// firstIf sorts what is true before what is not.
func firstIf(wanted bool) int {
	if wanted {
		return 0
	}
	return 1
}

// clash finds, among tidy routes, two different moves that have the same squares
// and can be open at once.
func clash(routes []route) (a, b *route) {
	for i := range routes {
		for j := i + 1; j < len(routes) && routes[j].to == routes[i].to; j++ {
			if !routes[i].sameMove(&routes[j]) && !routes[i].excludes(&routes[j]) {
				return &routes[i], &routes[j]
			}
		}
	}
	return nil, nil
}
