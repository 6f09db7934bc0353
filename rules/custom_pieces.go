package rules

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
)

// The first step in compiling a game file: all that each piece can do, and what it is worth.

// pieceMoves is all that a piece can do.
type pieceMoves struct {
	routes  *pieceRoutes
	answers [2][]pass // by side: those after which it can take en passant
}

// movesOf lists the moves of a game's pieces, by name.
func (c *compiler) movesOf(rules *gamefile.Game) (map[string]pieceMoves, error) {
	moves, advances, total := map[string]pieceMoves{}, advancesByName{}, 0
	for _, piece := range rules.Pieces {
		routes, passing, err := c.routesOf(rules, piece, &total)
		if err != nil {
			return nil, err
		}
		moves[piece.Name], advances[piece.Name] = pieceMoves{routes: routes}, passing
	}
	for _, piece := range rules.Pieces {
		own := moves[piece.Name]
		for side := First; side <= Second; side++ {
			own.answers[side] = own.routes.aimEnPassants(side, passesOpenTo(rules, piece, side, advances))
			for _, list := range own.routes[side] {
				if a, b := clash(list); a != nil {
					return nil, rules.Fault(piece.Moves[max(a.entry, b.entry)].Key,
						"is ambiguous: %s%s could mean two different moves in one position, "+
							"one that %s and one that %s",
						a.from, a.to, a.effect(), b.effect())
				}
			}
		}
		moves[piece.Name] = own
	}
	return moves, nil
}

// routesOf lists a piece's routes, and adds their number to total. Those en passant have no victim yet.
func (c *compiler) routesOf(
	rules *gamefile.Game, piece *gamefile.Piece, total *int,
) (*pieceRoutes, *pieceAdvances, error) {
	routes, advances := new(pieceRoutes), new(pieceAdvances)
	for side := First; side <= Second; side++ {
		w := newWalker(c.variant, rules, piece, side)
		for from := range c.design.board.All() {
			found, err := w.routesFrom(from)
			if err != nil {
				return nil, nil, err
			}
			*total += len(found)
			if *total > maxGameRoutes {
				return nil, nil, rules.Fault("pieces."+piece.Name+".moves",
					"has too many paths: the game goes over the limit of %d in all", maxGameRoutes)
			}
			advances[side] = append(advances[side], advancesAmong(found, from, side)...)
			routes[side][from] = tidyRoutes(found)
		}
	}
	return routes, advances, nil
}

func (r *route) effect() string {
	switch r.mode {
	case captureRoute:
		return fmt.Sprintf("captures on %s", r.victim)
	case enPassantRoute:
		return "captures en passant"
	default:
		return "captures nothing"
	}
}

// fillValues gives a value to each piece that lacks one.
func (c *compiler) fillValues() {
	for _, piece := range c.rules.Pieces {
		if piece.Value == 0 && piece != c.rules.Royal {
			piece.Value = c.valueOf(piece)
		}
	}
}

// valueOf returns the value of a piece that moves alike, or else an estimate. A piece
// that only gains moves loses no value by that, and one that only loses moves gains none.
func (c *compiler) valueOf(piece *gamefile.Piece) int {
	routes := c.moves[piece.Name].routes
	value := int(c.estimateValue(routes))
	if !c.rules.Revision.ComparesValues() {
		return value
	}
	if former := piece.Former; former != nil {
		if before, _, err := c.routesOf(c.rules, former, new(int)); err == nil {
			switch keepsAll, addsNone := routes.cover(before), before.cover(routes); {
			case keepsAll && addsNone:
				return former.Value
			case keepsAll:
				value = max(value, former.Value)
			case addsNone:
				value = min(value, former.Value)
			}
		}
	}
	for _, other := range c.rules.Pieces {
		theirs := c.moves[other.Name].routes
		movesAlike := routes.cover(theirs) && theirs.cover(routes)
		if other.Value > 0 && movesAlike && slices.Equal(other.PromotesTo(), piece.PromotesTo()) {
			return other.Value
		}
	}
	return value
}

// cover reports whether a piece has all the moves of another, however they are spelt, en passant apart.
func (routes *pieceRoutes) cover(other *pieceRoutes) bool {
	for wanted := range other.all(First) {
		serves := func(r route) bool { return r.sameMove(wanted) && wanted.implies(&r) }
		if wanted.mode != enPassantRoute && !slices.ContainsFunc(routes[First][wanted.from], serves) {
			return false
		}
	}
	return true
}

// settleRevision saves a game as of the first revision if that reads it alike, so
// that the same rules always have the same hash.
func (c *compiler) settleRevision() {
	if c.rules.Revision == gamefile.FirstRevision {
		return
	}
	first := *c.rules
	first.Revision = gamefile.FirstRevision
	saved, err := gamefile.Parse(first.Name, []byte(first.Text()), gamefile.FirstRevision)
	if err != nil {
		return
	}
	if moves, err := c.movesOf(saved); err == nil && reflect.DeepEqual(moves, c.moves) {
		c.rules.Revision = gamefile.FirstRevision
	}
}

// addPieces numbers the kinds in order of value.
func (c *compiler) addPieces() {
	place := func(p *gamefile.Piece) int {
		switch {
		case p == c.rules.Royal:
			return 1
		case p.Role == gamefile.Pawn:
			return -1
		default:
			return 0
		}
	}
	pieces := slices.SortedStableFunc(slices.Values(c.rules.Pieces), func(a, b *gamefile.Piece) int {
		return cmp.Or(place(a)-place(b), a.Value-b.Value)
	})
	c.design.pawnless = pieces[0].Role != gamefile.Pawn
	for i, piece := range pieces {
		kind, routes := Pawn+Kind(i), c.moves[piece.Name].routes
		if piece == c.rules.Royal {
			kind = Royal
		} else if kind >= Royal {
			kind++
		}
		if kind != Royal && kind != Pawn {
			c.design.officers = append(c.design.officers, kind)
		}
		c.kinds[piece.Name], c.routes[kind] = kind, routes
		c.design.pieces[kind] = PieceInfo{
			Kind: kind, Name: piece.Name, Letter: piece.Letter, Value: Centipawns(piece.Value),
			Moves: c.rules.Words(piece), usualReach: c.usualReach(routes), jumps: mostlyJumps(routes),
		}
	}
	c.design.indexPieces()
}
