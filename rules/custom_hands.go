package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// Hands and drops.

type handTables struct {
	dropSquares [PieceCount]SquareSet
	drops       [KindCount]Move // less their landings
	perFile     [KindCount]int
	neverMate   kindSet
	dropsCheck  bool
	order       []Kind // as a FEN lists them

	unturned [KindCount]Kind // what a kind goes to the hand as,
	promoter [2]Kind         // unless it is marked as promoted; NoKind if that side's never are
}

func (c *compiler) addHands() error {
	d, hands := c.design, c.rules.Hands
	d.roomy = hands != nil || d.kindCount > fewKinds
	d.counts = hands != nil || c.countsChecks
	if hands == nil {
		return nil
	}
	d.recycles, c.dropsCheck = hands.Captured, hands.Checks && !c.noChecks
	for piece := range c.each {
		kind, side, source := piece.Kind(), piece.Side(), c.source(piece.Kind())
		c.unturned[kind] = kind
		if source.IsTurned() {
			c.unturned[kind] = c.kinds[c.rules.Base(source).Name]
			continue
		}
		c.drops[kind], c.perFile[kind] = dropOf(d.pieces[kind]), source.Drops.PerFile
		if !source.Drops.Mate {
			c.neverMate |= 1 << kind
		}
		c.dropSquares[piece] = d.board.without(c.barred[piece])
		for _, region := range []*gamefile.Region{&hands.On, &source.Drops.On, &source.Within} {
			c.dropSquares[piece] = c.dropSquares[piece].and(c.variant.regionSquares(region, side))
		}
	}
	pieces := c.variant.Pieces()
	slices.Reverse(pieces)
	place := func(p PieceInfo) uint { return uint(strings.Index(hands.Order, p.Letter)) }
	slices.SortStableFunc(pieces, func(a, b PieceInfo) int { return cmp.Compare(place(a), place(b)) })
	for _, piece := range pieces {
		c.order = append(c.order, piece.Kind)
	}
	if hands.Captured && hands.Demote {
		return c.findPromoters()
	}
	return nil
}

// findPromoters finds each side's piece that promotes to others that have their own letters.
func (c *compiler) findPromoters() error {
	for piece := range c.each {
		chosen := func(target PieceInfo) bool { return len(target.Letter) == 1 && c.offers(piece, target.Kind) }
		if !slices.ContainsFunc(c.variant.Pieces(), chosen) {
			continue
		}
		kind, known := c.unturned[piece.Kind()], &c.promoter[piece.Side()]
		if *known != NoKind && *known != kind {
			return c.rules.Fault("hands.captured", "is true, but a FEN cannot tell whether a promoted piece was a %s "+
				"or a %s; give what they become letters with a +, or set demote = false",
				c.source(*known).Name, c.source(kind).Name)
		}
		*known = kind
	}
	return nil
}

func (p *Position) addToHand(piece Piece, count int) {
	side, kind := piece.Side(), piece.Kind()
	held := &p.hands[side][kind]
	p.hash ^= countKey(piece, *held) ^ countKey(piece, *held+uint8(count))
	*held += uint8(count)
	p.held[side] &^= 1 << kind
	if *held > 0 {
		p.held[side] |= 1 << kind
	}
}

// prize returns what the piece on a square becomes in the hand of its owner's opponent.
func (p *Position) prize(s Square) Piece {
	g, piece := p.design.custom, p.board[s&127]
	if p.promoted.has(s) {
		return PieceOf(piece.Side().Other(), g.promoter[piece.Side()])
	}
	return PieceOf(piece.Side().Other(), g.unturned[piece.Kind()])
}

// pocket credits the piece on a square to a hand. The caller takes it off the board.
func (p *Position) pocket(s Square) {
	if p.board[s&127].Kind() != Royal {
		p.addToHand(p.prize(s), 1)
	}
	p.markPromoted(s, false)
}

func (p *Position) markPromoted(s Square, promoted bool) {
	if p.promoted.has(s) != promoted {
		p.promoted = p.promoted.xor(only(s))
		p.hash ^= promotedKeys[s&127]
	}
}

// carryMarks has the marks of promoted pieces follow a move.
func (p *Position) carryMarks(m Move) {
	if !p.promoted.any() && !m.IsPromotion() {
		return
	}
	mover := p.promoted.has(m.From())
	p.markPromoted(m.From(), false)
	if from, to, ok := m.Partner(); ok {
		partner := p.promoted.has(from)
		p.markPromoted(from, false)
		p.markPromoted(to, partner)
	}
	p.markPromoted(m.To(), mover)
	if m.IsPromotion() {
		p.markPromoted(m.promotionSquare(), m.letter() != turnLetter && p.design.custom.promoter[p.Turn()] != NoKind)
	}
}

// mostHeld returns how many of a kind one hand could come to hold.
func (p *Position) mostHeld(kind Kind) (count int) {
	g := p.design.custom
	first, second := p.Held(PieceOf(First, kind)), p.Held(PieceOf(Second, kind))
	if !p.design.recycles || kind == Royal {
		return max(first, second)
	}
	mayBecome := func(piece Piece) bool { return !g.rules.Hands.Demote && g.offers(piece, kind) }
	for s := range p.occupied().All() {
		if p.prize(s).Kind() == kind || mayBecome(p.At(s)) {
			count++
		}
	}
	for piece := range Piece(PieceCount) {
		if piece.Kind() < KindCount && piece.Kind() != kind && mayBecome(piece) {
			count += p.Held(piece)
		}
	}
	return count + first + second
}

// admitHands holds a FEN to the size of a hand.
func (p *Position) admitHands() error {
	total := p.occupied().count()
	for kind := range p.design.kindCount {
		total += p.Held(PieceOf(First, kind)) + p.Held(PieceOf(Second, kind))
	}
	for kind := Pawn; total > gamefile.MaxHeld && kind < p.design.kindCount; kind++ {
		if most := p.mostHeld(kind); most > gamefile.MaxHeld {
			return fmt.Errorf("board: a hand could come to hold %d %ss, over the limit of %d",
				most, p.design.pieces[kind].Name, gamefile.MaxHeld)
		}
	}
	return nil
}

// dropTargets returns the empty squares on which a piece leaves its one royal piece out of check.
func (p *Position) dropTargets() SquareSet {
	empty := p.design.board.without(p.occupied())
	if p.design.custom.several != nil {
		return empty
	}
	doubtful := empty.and(p.customCritical())
	safe := empty.without(doubtful)
	if p.inCheck {
		safe = SquareSet{}
	}
	for ; doubtful.any(); doubtful = doubtful.rest() {
		s := only(doubtful.first())
		if !p.isExposed(p.royal[p.Turn()], p.turn.Other(), p.occupied().or(s), SquareSet{}) {
			safe = safe.or(s)
		}
	}
	return safe
}

// openFiles returns the squares of the files on which a piece may still be dropped.
func (p *Position) openFiles(piece Piece, perFile int) SquareSet {
	open, own := p.design.board, p.pieces(piece.Side(), piece.Kind())
	if perFile == 0 {
		return SquareSet{}
	}
	for s := own; s.any(); s = s.rest() {
		lines := &linesThrough[s.first()&127]
		if file := lines.up.or(lines.down); file.and(own).count()+1 >= perFile {
			open = open.without(file)
		}
	}
	return open
}

// appendDrops adds the drops of a class on some empty squares.
func (p *Position) appendDrops(moves []Move, class MoveClass, targets SquareSet) []Move {
	g := p.design.custom
	for kinds := bitboard(p.held[p.Turn()]); kinds != 0; kinds = kinds.rest() {
		kind := Kind(kinds.first())
		piece := PieceOf(p.turn, kind) % PieceCount
		squares := targets.and(g.dropSquares[piece])
		if class&Quiet == 0 {
			squares = squares.and(g.goalOf(piece))
		} else if class&Noisy == 0 {
			squares = squares.without(g.goalOf(piece))
		}
		if perFile := g.perFile[kind]; perFile != gamefile.AnyNumber && squares.any() {
			squares = squares.and(p.openFiles(piece, perFile))
		}
		for b := squares.low; b != 0; b = b.rest() {
			moves = append(moves, g.drops[kind]|Move(b.first())<<landingShift)
		}
		for b := squares.high; b != 0; b = b.rest() {
			moves = append(moves, g.drops[kind]|Move(64+b.first())<<landingShift)
		}
	}
	return moves
}

// safeDrops appends the drops that are legal, or would be if they gave no mate.
func (p *Position) safeDrops(moves []Move, class MoveClass) []Move {
	g, start := p.design.custom, len(moves)
	if p.held[p.Turn()] == 0 || class&Quiet == 0 && g.rules.Goal == nil {
		return moves
	}
	moves = p.appendDrops(moves, class, p.dropTargets())
	if g.several != nil {
		moves = p.keepTried(moves, start)
	}
	if !g.dropsCheck {
		moves = p.withoutChecks(moves, start)
	}
	return moves
}

// customDrops appends the legal drops.
func (p *Position) customDrops(moves []Move, class MoveClass) []Move {
	g, kept := p.design.custom, len(moves)
	moves = p.safeDrops(moves, class)
	if p.held[p.Turn()]&g.neverMate == 0 {
		return moves
	}
	royals := p.royals(p.turn.Other())
	for _, m := range moves[kept:] {
		piece := p.Mover(m) % PieceCount
		if !g.neverMate.has(piece.Kind()) || !g.victims[piece].at(m.To()).meets(royals) || !p.dropMates(m) {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

func (p *Position) dropMates(m Move) bool {
	var buffer [128]Move
	after := *p
	after.playCustom(m)
	return after.inCheck && len(after.safeDrops(after.customBoardMoves(buffer[:0], All), All)) == 0
}
