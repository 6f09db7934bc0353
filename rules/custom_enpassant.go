package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// En passant in a custom game. The passer is the piece that has just passed some
// squares of a line, and a taker captures it by landing on one of them.

// A pass is a move after which some taker can capture the piece that made it.
type pass struct {
	passer   string // the piece's name
	from, to Square
}

// passesOpenTo lists the passes that the rules expose to one side's taker.
func passesOpenTo(rules *gamefile.Game, taker *gamefile.Piece, side Side, advances advancesByName) (passes []pass) {
	for _, piece := range rules.Pieces {
		for _, a := range advances[piece.Name][side.Other()] {
			if rules.Exposes(piece, a.Advance, taker) {
				passes = append(passes, pass{piece.Name, a.from, a.to})
			}
		}
	}
	return slices.Compact(passes)
}

// An advance is a move that passes some squares of a line.
type advance struct {
	gamefile.Advance
	from, to Square
}

// pieceAdvances holds a piece's advances, by side.
type pieceAdvances [2][]advance

type advancesByName map[string]*pieceAdvances

// advancesAmong returns the advances among the routes from one square, in order of their landings.
func advancesAmong(routes []route, from Square, side Side) (advances []advance) {
	var landings, quiet, anyTime SquareSet
	for _, r := range routes {
		if r.mode != swapRoute && anyBetween(from, r.to).any() {
			landings = landings.or(only(r.to))
		}
		if r.mode == quietRoute {
			quiet = quiet.or(only(r.to))
		}
		if r.mode == quietRoute && !r.initial {
			anyTime = anyTime.or(only(r.to))
		}
	}
	facing := 1 - 2*int(side)
	for to := range landings.All() {
		by := gamefile.Step{Right: facing * (to.File() - from.File()), Forward: facing * (to.Rank() - from.Rank())}
		kind := gamefile.Advance{Step: by, Captures: !quiet.has(to), Initial: !anyTime.has(to)}
		advances = append(advances, advance{kind, from, to})
	}
	return advances
}

// aimEnPassants gives a side's en passant routes their victims: one route for each square
// where a passer can stand. It returns the passes that some route answers.
func (routes *pieceRoutes) aimEnPassants(side Side, open []pass) (answered []pass) {
	var passers [MaxSquares]SquareSet // by passed square
	var takings [MaxSquares]SquareSet // by passer: where some route lands to take it
	for _, p := range open {
		for s := range anyBetween(p.from, p.to).All() {
			passers[s] = passers[s].or(only(p.to))
		}
	}
	for from, list := range routes[side] {
		var aimed []route
		for _, r := range list {
			if r.mode != enPassantRoute {
				aimed = append(aimed, r)
				continue
			}
			for passer := range passers[r.to].All() {
				if taken, possible := r.with(passer, true); possible {
					taken.victim = passer
					aimed = append(aimed, taken)
					takings[passer] = takings[passer].or(only(r.to))
				}
			}
		}
		routes[side][from] = tidyRoutes(aimed)
	}
	for _, p := range open {
		if takings[p.to].meets(anyBetween(p.from, p.to)) {
			answered = append(answered, p)
		}
	}
	return answered
}

// addPasses fills the tables of who can be taken en passant, and by whom.
func (c *compiler) addPasses() {
	for taker := range c.each {
		for _, p := range c.moves[c.source(taker.Kind()).Name].answers[taker.Side()] {
			passer := PieceOf(taker.Side().Other(), c.kinds[p.passer])
			c.design.hasEnPassant = true
			c.passOrigins[passer][p.to] = c.passOrigins[passer][p.to].or(only(p.from))
			if !slices.Contains(c.takers[passer], taker.Kind()) {
				c.takers[passer] = append(c.takers[passer], taker.Kind())
			}
		}
	}
}

// usualPasser returns where the piece that has passed a square would stand in chess.
func (p *Position) usualPasser(passed Square) Square {
	return p.design.step(passed, step{0, 2*int(p.turn) - 1})
}

// passed returns the squares on which it may be taken.
func (p *Position) passed() SquareSet {
	return anyBetween(p.passer, p.enPassant).or(only(p.enPassant))
}

func (p *Position) setPass(passed, passer Square) {
	p.setEnPassant(passed)
	p.passer, p.oddPass = passer, passer != p.usualPasser(passed)
	if p.oddPass {
		p.hash ^= passerKeys[passer&127]
	}
}

func (p *Position) clearPass() {
	if p.oddPass {
		p.hash ^= passerKeys[p.passer&127]
	}
	p.setEnPassant(noSquare)
	p.passer, p.oddPass = 0, false
}

// offerCustomEnPassant is offerEnPassant. Of several squares with a legal capture it
// records the farthest from the passer, which implies the others.
func (p *Position) offerCustomEnPassant(passed SquareSet, passer Square) {
	var buffer [32]Move
	var landings SquareSet
	moves := p.keepTried(p.customEnPassants(buffer[:0], passed, passer), 0)
	if p.design.custom.noChecks {
		moves = p.withoutChecks(moves, 0)
	}
	for _, m := range moves {
		landings = landings.or(only(m.To()))
	}
	if landings.any() {
		p.setPass(farthest(landings, passer), passer)
	}
}

// farthest returns the last of some squares on a line that leads away from another.
func farthest(squares SquareSet, from Square) Square {
	last := squares.first()
	for s := squares.rest(); s.any(); s = s.rest() {
		if anyBetween(from, s.first()).has(last) {
			last = s.first()
		}
	}
	return last
}

// customEnPassants appends the captures, safe or not, of the piece that has just passed some squares.
func (p *Position) customEnPassants(moves []Move, passed SquareSet, passer Square) []Move {
	g := p.design.custom
	for _, kind := range g.takers[p.board[passer]%PieceCount] {
		piece, last := PieceOf(p.turn, kind), NoMove
		for s := p.side(p.turn).and(p.kind(kind)); s.any(); s = s.rest() {
			for _, way := range g.enPassants[piece][s.first()] {
				m := way.move
				if m.Victim() == passer && passed.has(m.To()) && way.holds(p.occupied()) && m != last {
					moves, last = p.appendArrivals(moves, m, Noisy, m.From(), m.To()), m
				}
			}
		}
	}
	return moves
}

// appendPass appends a FEN's en passant field. Unless the passer stands where it would
// in chess, that is all the passed squares and its own, as Fairy-Stockfish writes them.
func (p *Position) appendPass(b []byte) []byte {
	if !p.oddPass {
		return p.enPassant.appendName(b)
	}
	squares := p.passed().or(only(p.passer))
	for rank := range p.design.ranks {
		for s := squares.and(p.design.rankSpan(rank, rank)); s.any(); s = s.rest() {
			b = s.first().appendName(b)
		}
	}
	return b
}

// readPass reads that field. The passer may be left out where only one piece can be meant.
func (p *Position) readPass(text string) error {
	var named SquareSet
	for rest := strings.ToLower(text); rest != ""; {
		var square Square
		if square, rest = p.design.cutSquare(rest); square == noSquare {
			return fmt.Errorf("en passant: %q is neither - nor a square", text)
		}
		named = named.or(only(square))
	}
	passers := p.passersOf(named)
	if usual := only(p.usualPasser(named.first())); named.count() == 1 && passers.meets(usual) {
		passers = usual
	} else if passers.meets(named) {
		passers = passers.and(named)
	}
	switch passer := passers.first(); passers.count() {
	case 0:
		if p.isFirstMove(named) {
			return nil // Fairy-Stockfish names each one, even where no piece could ever take it
		}
		return fmt.Errorf("en passant: no piece that can be taken so has just passed %s", text)
	case 1:
		p.setPass(farthest(named.without(passers), passer), passer)
		return nil
	default:
		return fmt.Errorf("en passant: more than one piece may have just passed %s; "+
			"add the square of the one that did, as in %[1]s%s", text, passer)
	}
}

// isFirstMove reports whether some squares may be where a move marked i has just passed and landed.
func (p *Position) isFirstMove(squares SquareSet) bool {
	landed := squares.and(p.occupied())
	if landed.count() != 1 {
		return false
	}
	piece := p.board[landed.first()]
	return piece.Side() != p.turn && p.design.custom.rules.Piece(p.design.pieces[piece.Kind()].Name).HasFirstMove()
}

// passersOf returns the pieces whose last move may have passed the named squares, or ended on one of them.
func (p *Position) passersOf(named SquareSet) (passers SquareSet) {
	for to := range p.side(p.turn.Other()).All() {
		passed := named.without(only(to))
		for from := range p.design.custom.passOrigins[p.board[to]][to].without(p.occupied()).All() {
			if passed.any() && !passed.without(anyBetween(from, to)).any() {
				passers = passers.or(only(to))
			}
		}
	}
	return passers
}
