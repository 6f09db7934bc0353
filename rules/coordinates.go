package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ParseMove returns the legal move written in coordinates, such as "c3d4", "b8a9c", "c6c7+"
// or "P@e4". For an illegal move the error says why, and errors.Unwrap gives that reason alone.
func (p *Position) ParseMove(text string) (Move, error) {
	if strings.Contains(text, "@") {
		return p.findDrop(text, text)
	}
	c, ok := p.splitCoordinates(text)
	if !ok {
		return NoMove, fmt.Errorf("%q is not a move; "+
			"want two squares of the board and any promotion letter, such as c3d4", text)
	}
	return p.findMove(text, c)
}

// coordinates are a move's two squares, and the bits of any promotion.
type coordinates struct {
	from, to  Square
	promotion Move
}

const promotionBits = promotionFlag | 31<<letterShift

func (p *Position) splitCoordinates(text string) (c coordinates, ok bool) {
	if len(text) > len("a10b10q") {
		return c, false
	}
	v, rest := p.Variant(), strings.ToLower(text)
	c.from, rest = v.design.cutSquare(rest)
	c.to, rest = v.design.cutSquare(rest)
	switch {
	case rest == "+" && v.design.turned != [KindCount]Kind{}:
		c.promotion, rest = promotionFlag|turnLetter<<letterShift, ""
	case len(rest) == 1 && v.glyphs[rest[0]].piece != NoPiece:
		c.promotion, rest = promotionTo(v.Piece(v.glyphs[rest[0]].piece.Kind())), ""
	}
	return c, c.to != noSquare && rest == ""
}

func (p *Position) findMove(text string, c coordinates) (Move, error) {
	var buffer [128]Move
	castling := NoMove // of chess+960, if it is written by where the King lands and that means nothing else
	for _, m := range p.AppendMoves(buffer[:0], All) {
		switch {
		case m.From() != c.from || m&promotionBits != c.promotion:
		case m.namedSquare() == c.to:
			return m, nil
		case m.To() == c.to:
			castling = m
		}
	}
	if castling != NoMove {
		return castling, nil
	}
	return NoMove, illegalMove(text, p.whyIllegal(c.from, c.to))
}

// findDrop reads a drop, whose letter may be in either case, or left out for a pawn.
func (p *Position) findDrop(text, bare string) (Move, error) {
	v := p.Variant()
	letter, square, _ := strings.Cut(bare, "@")
	piece, rest := v.cutPiece(letter)
	if letter == "" && v.hasPawn() {
		piece = PieceOf(First, Pawn)
	}
	to, ok := v.design.parseSquare(strings.ToLower(square))
	switch {
	case !v.info.Hands:
		return NoMove, illegalMove(text, "this game has no drops")
	case !ok || piece == NoPiece || rest != "":
		return NoMove, fmt.Errorf("%q is not a drop; want a piece's letter, @ and a square, such as P@c3", text)
	}
	m := v.design.custom.drops[piece.Kind()] | Move(to)<<landingShift
	if !slices.Contains(p.LegalMoves(), m) {
		return NoMove, illegalMove(text, p.whyNoDrop(PieceOf(p.turn, piece.Kind()), m))
	}
	return m, nil
}

// illegalMove returns an error that wraps its reason, so that the reason can be shown alone.
func illegalMove(text, reason string) error {
	return fmt.Errorf("illegal move %s: %w", text, errors.New(reason))
}
