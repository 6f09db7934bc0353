package fairy

import (
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

func (c *converter) addPieces() {
	c.choosePawn()
	for _, k := range c.kinds {
		if k.slot == "janggiCannon" {
			c.fail("janggiCannon", "cannot be imported, since Spar has no piece that cannot hop or take its like")
		}
		if within := c.mobility(k.slot); within != c.board() {
			c.confine(k, within)
		}
		if i := slices.IndexFunc(slots, func(s standard) bool { return s.slot == k.slot }); k.Role != gamefile.Pawn {
			k.Value = slots[i].value
		}
		c.addMoves(k)
		c.addPromotions(k)
		c.game.Pieces = append(c.game.Pieces, k.Piece)
	}
	for _, k := range c.kinds {
		isTarget := func(other *kind) bool { return slices.Contains(other.PromotesTo(), k.Name) }
		if limit := c.limits[k.slot]; limit > 0 && slices.ContainsFunc(c.kinds, isTarget) {
			c.limit(k, limit)
		}
	}
}

func (c *converter) confine(k *kind, within area) {
	key := k.slot.mobilityKey("White")
	if _, set := c.settings[key]; !set {
		key = k.slot.mobilityKey("Black")
	}
	switch {
	case within.isEmpty():
		c.fail(key, "has no square of the board")
	case !c.game.DeadEnds:
		c.fail(key, "cannot be imported beside immobilityIllegal, which ignores it in Fairy-Stockfish")
	case k.slot == pawn && c.flag("doubleStep"):
		c.fail(key, "cannot be imported for a pawn that has a double step")
	default:
		k.Within = c.region(within)
	}
}

// choosePawn gives the role to the likeliest piece that advances a step at a time.
func (c *converter) choosePawn() {
	likeliest := slices.Concat([]slot{pawn, shogiPawn, soldier, "breakthrough"}, c.sets["promotionPawnTypesWhite"])
	for _, s := range likeliest {
		for _, k := range c.kindsOf(s) {
			if k.base == nil && k.Role == "" && !k.strokes.passSquares() && c.game.Symmetry != gamefile.SideBySide {
				k.Role = gamefile.Pawn
				return
			}
		}
	}
}

// passSquares reports whether some move forward, other than a first one, passes squares of a line.
func (found strokes) passSquares() bool {
	for s, most := range found {
		onLine, far := s.line().Forward <= 1, s.Forward > 1 || s.gait != leaping && s.gait.span(most) != 1
		if !s.initial && !s.captures && s.Forward > 0 && onLine && far {
			return true
		}
	}
	return false
}

// firstSteps returns where double steps start, and where triple ones do.
func (c *converter) firstSteps(k *kind) (double, triple area) {
	hasFirstMoves := k.slot == pawn || len(k.strokes.filter(func(s stroke) bool { return s.initial })) > 0
	if hasFirstMoves && c.flag("doubleStep") {
		double = c.area("doubleStepRegion")
	}
	if k.slot == pawn {
		triple = c.area("tripleStepRegion")
	}
	return double, triple
}

func (c *converter) addMoves(k *kind) {
	add := func(text string, from, to area) {
		if text != "" && !from.isEmpty() && !to.isEmpty() {
			entry := gamefile.Entry{Text: text, From: c.region(from), To: c.region(to), PastRiver: gamefile.AnyDistance}
			k.Moves = append(k.Moves, entry)
		}
	}
	board, usual := c.board(), k.strokes.filter(func(s stroke) bool { return !s.initial })
	if k.slot == soldier {
		across := c.number("soldierPromotionRank", 1, maxRanks) - 1
		add("fW", board, board)
		add("sW", c.where(func(side, _, rank int) bool { return c.relativeRank(side, rank) >= across }), board)
	} else {
		add(usual.spell(false), board, board)
	}

	double, triple := c.firstSteps(k)
	home := c.union(double, triple)
	if !home.isEmpty() {
		k.Home = c.game.RegionOf(home)
	}
	startingOn := func(text string, from area) {
		if from == home {
			from = board
		}
		if !home.isEmpty() {
			add(text, from, board)
		}
	}
	if k.slot == pawn {
		startingOn("ifmnD", double)
		startingOn("ifmnH", triple)
	} else {
		startingOn(k.strokes.filter(func(s stroke) bool { return s.initial }).spell(false), double)
	}
	if takings := c.takings(k); !takings.isEmpty() {
		add(c.takingStrokes(k, usual).spell(true), board, takings)
	}
}

// takings returns where a piece may land to capture en passant.
func (c *converter) takings(k *kind) area {
	exposes := func(side int) bool {
		return slices.ContainsFunc(c.kinds, func(passer *kind) bool {
			double, triple := c.firstSteps(passer)
			steps := passer.sides[side] && c.union(double, triple)[side] != gamefile.Squares{}
			region := c.area("enPassantRegion")[1-side]
			if steps && passer.slot != pawn && region != c.board()[0] && region != (gamefile.Squares{}) {
				c.fail("enPassantRegion"+sideNames[1-side], "can be imported only if pawns alone have first moves")
			}
			return steps
		})
	}
	takes := func(side int) bool {
		return k.slot != king && (k.slot == pawn || c.has("enPassantTypes"+sideNames[side], k.slot)) && exposes(1-side)
	}
	return c.area("enPassantRegion").forSides(takes)
}

// takingStrokes returns the captures of a piece that are not also moves.
func (c *converter) takingStrokes(k *kind, usual strokes) strokes {
	taking := usual.filter(func(s stroke) bool {
		quiet := s
		quiet.captures = false
		most, moves := usual[quiet]
		return s.captures && (!moves || most != usual[s])
	})
	for s := range taking {
		overlaps := usual.filter(func(other stroke) bool {
			return !other.captures && other.line() == s.line() && (other.gait != leaping || s.gait != leaping)
		})
		if len(overlaps) > 0 || k.strokes.passSquares() {
			c.fail(string(k.slot), "takes en passant in a way that Spar cannot express")
		}
	}
	return taking
}

func (c *converter) addPromotions(k *kind) {
	zone := c.area("promotionRegion").forSides(func(side int) bool { return k.sides[side] })
	if k.slot == king || zone.isEmpty() {
		return
	}
	compulsory, turns := c.flag("mandatoryPawnPromotion"), c.turns[k.slot] != ""
	add := func(on area, to []string, optional, leaving bool) {
		takesThere := !c.intersection(on, c.takings(k)).isEmpty() && c.takesInZone(on)
		k.Promotions = append(k.Promotions, gamefile.Promotion{
			On: c.game.RegionOf(on), To: to, Optional: optional, Leaving: leaving, NotEnPassant: takesThere,
		})
	}
	white, black := c.names("promotionPieceTypesWhite"), c.names("promotionPieceTypesBlack")
	choosing := zone.forSides(func(side int) bool { return c.choosesPromotion(k, side) })
	var stuck area // where it must promote, and has nothing to choose
	for side, names := range [2][]string{white, black} {
		own := choosing.forSides(func(s int) bool { return s == side || slices.Equal(white, black) })
		isPromoted := func(name string) bool { return strings.HasPrefix(name, "promoted ") }
		names = slices.DeleteFunc(slices.Clone(names), isPromoted)
		switch {
		case own.isEmpty() || side == 1 && slices.Equal(white, black):
		case len(names) > 0:
			add(own, names, !compulsory, false)
		case compulsory && (!turns || k.slot != pawn):
			stuck = c.union(stuck, own)
		}
	}
	if !c.intersection(stuck, c.takings(k)).isEmpty() && c.takesInZone(stuck) {
		c.fail("promotionPieceTypesWhite", "or promotionPieceTypesBlack is empty, so the %s could enter "+
			"its promotion region only en passant", k.Name)
	} else if !stuck.isEmpty() {
		k.Barred = c.game.RegionOf(stuck)
	}
	switch {
	case !turns:
	case k.base != nil:
		c.fail("promotedPieceType", "promotes the %s again, and Spar's pieces have two sides", k.Name)
	case k.slot == pawn:
		add(zone, []string{c.kindOf("+" + k.Letter).Name}, !compulsory, false)
	default:
		add(zone, []string{c.kindOf("+" + k.Letter).Name}, !c.flag("mandatoryPiecePromotion"), true)
	}
}

// takesInZone reports whether a first move can pass a square on which its taker promotes.
func (c *converter) takesInZone(zone area) bool {
	return slices.ContainsFunc(c.kinds, func(passer *kind) bool {
		double, triple := c.firstSteps(passer)
		passed := c.where(func(side, file, rank int) bool {
			behind := func(steps int, from area) bool {
				start := rank + steps*(1-2*side)
				return 0 <= start && start < maxRanks && from[1-side][start][file]
			}
			return behind(1, double) || behind(1, triple) || behind(2, triple) ||
				passer.slot != pawn && !double.isEmpty()
		})
		return !c.intersection(passed, zone).isEmpty()
	})
}

func (c *converter) limit(k *kind, limit int) {
	c.counted("promotionLimit", k.slot)
	switch {
	case k.base != nil && k.base.slot == pawn: // Fairy-Stockfish does not count these
	case k.base != nil && c.flag("mandatoryPiecePromotion"):
		c.fail("promotionLimit", "cannot be imported beside mandatoryPiecePromotion, which it would lift")
	default:
		k.Limit = min(limit, maxFiles*maxRanks)
	}
}
