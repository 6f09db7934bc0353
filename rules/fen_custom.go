package rules

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sparchess/spar/internal/gamefile"
)

// What only the FEN of a custom game has: long gaps, marks on promoted pieces, hands and checks.

// readOrnateBoard is readBoard for a game that may have any of those.
func (p *Position) readOrnateBoard(v *Variant, text string) error {
	text, hands, bracketed := strings.Cut(text, "[")
	hasHands := v.design.custom.rules.Hands != nil
	if bracketed {
		var closed bool
		if hands, closed = strings.CutSuffix(hands, "]"); !closed {
			return errors.New("the pieces in hand must end it, with a ]")
		}
	} else if hasHands && strings.Count(text, "/") == v.Ranks() { // lichess writes the hands as one more rank
		last := strings.LastIndexByte(text, '/')
		text, hands = text[:last], text[last+1:]
	}
	if ranks := strings.Count(text, "/") + 1; ranks != v.Ranks() {
		return fmt.Errorf("it has %d ranks, want %d%s", ranks, v.Ranks(), suggestGames(ranks))
	}
	rank := v.Ranks()
	for row := range strings.SplitSeq(text, "/") {
		rank--
		if err := p.readRank(v, row, rank); err != nil {
			return fmt.Errorf("rank %d %w", rank+1, err)
		}
	}
	if hands != "" && hands != "-" {
		if !hasHands {
			return errors.New("it has pieces in hand, but this game has no hands")
		}
		if err := p.readHands(v, hands); err != nil {
			return err
		}
	}
	return p.checkArmies(v)
}

func (p *Position) readRank(v *Variant, row string, rank int) error {
	g, file := v.design.custom, 0
	for row != "" {
		if '1' <= row[0] && row[0] <= '9' {
			gap := int(row[0] - '0')
			if row = row[1:]; v.Files() > 9 && row != "" && '0' <= row[0] && row[0] <= '9' {
				gap, row = 10*gap+int(row[0]-'0'), row[1:]
			}
			file += gap
			continue
		}
		piece, rest := v.cutPiece(row)
		if piece == NoPiece {
			_, size := utf8.DecodeRuneInString(strings.TrimPrefix(row, "+"))
			return fmt.Errorf("has '%s', which is no piece of this game",
				row[:len(row)-len(strings.TrimPrefix(row, "+"))+size])
		}
		var marked bool
		if row, marked = strings.CutPrefix(rest, "~"); marked && (g.rules.Hands == nil || piece.Kind() == Royal) {
			return fmt.Errorf("marks a %s as promoted, which means nothing in this game", v.Piece(piece.Kind()).Name)
		}
		if file < v.Files() {
			p.put(piece, SquareAt(file, rank))
			p.markPromoted(SquareAt(file, rank), marked && g.promoter[piece.Side()] != NoKind)
		}
		file++
	}
	if file != v.Files() {
		return fmt.Errorf("has %d files, want %d", file, v.Files())
	}
	return nil
}

// cutPiece reads the letter of a piece, with any + before it, from the start of a text. It may find NoPiece.
func (v *Variant) cutPiece(text string) (_ Piece, rest string) {
	letter, turned := strings.CutPrefix(text, "+")
	if letter == "" {
		return NoPiece, text
	}
	piece := v.glyphs[letter[0]].piece
	kind := piece.Kind()
	if turned {
		kind = v.design.turned[kind]
	}
	if kind == NoKind {
		return NoPiece, text
	}
	return PieceOf(piece.Side(), kind), letter[1:]
}

func (p *Position) readHands(v *Variant, letters string) error {
	for _, letter := range letters {
		piece := NoPiece
		if letter < utf8.RuneSelf {
			piece = v.glyphs[letter].piece
		}
		switch {
		case piece == NoPiece || piece.Kind() == Royal:
			return fmt.Errorf("the hands have %q, which is no piece that a hand can hold", letter)
		case p.Held(piece) == gamefile.MaxHeld:
			return fmt.Errorf("a hand has more than the limit of %d %ss", gamefile.MaxHeld, v.Piece(piece.Kind()).Name)
		}
		p.addToHand(piece, 1)
	}
	return nil
}

// appendMarks finishes a piece whose letter's first byte has been written.
func (p *Position) appendMarks(b []byte, letter string, s Square) []byte {
	if b = append(b, letter[1:]...); p.promoted.has(s) {
		return append(b, '~')
	}
	return b
}

func (p *Position) appendHands(b []byte) []byte {
	g := p.design.custom
	b = append(b, '[')
	for side := First; side <= Second; side++ {
		for _, kind := range g.order {
			for range p.hands[side][kind] {
				b = append(b, g.variant.letters[PieceOf(side, kind)]...)
			}
		}
	}
	return append(b, ']')
}

var (
	checksToGive = regexp.MustCompile(`^[0-9]\+[0-9]$`)
	checksGiven  = regexp.MustCompile(`^\+[0-9]\+[0-9]$`) // as lichess ends a FEN
)

// readCustomFields reads the checks, and brings the other fields to their places in chess. It returns their number.
func (p *Position) readCustomFields(fields *[fenFields]string, count int) (int, error) {
	d := p.design
	if count > len(fields) {
		return count, nil
	}
	// A game with neither castling nor en passant may leave out both fields.
	third := fields[castlingField]
	if !d.hasCastling && !d.hasEnPassant && third != "" && '0' <= third[0] && third[0] <= '9' &&
		count+2 <= len(fields) {
		copy(fields[halfmoveField:], fields[castlingField:count])
		fields[castlingField], fields[enPassantField], count = "-", "-", count+2
	}
	at, last := halfmoveField, fields[count-1]
	switch text := fields[at]; {
	case !d.custom.countsChecks && (strings.Index(text, "+") > 0 || strings.Count(last, "+") == 2 && count > at):
		return 0, errors.New("checks: this game does not count them")
	case !d.custom.countsChecks || count < at:
		return count, nil
	case checksToGive.MatchString(text):
		p.setChecksLeft(First, text[0]-'0')
		p.setChecksLeft(Second, text[2]-'0')
	case checksGiven.MatchString(last):
		at = count - 1
		for side, given := range [2]byte{last[1] - '0', last[3] - '0'} {
			if given > d.custom.startChecks[side] {
				return 0, fmt.Errorf("checks: %q has more than the game needs", last)
			}
			p.setChecksLeft(Side(side), d.custom.startChecks[side]-given)
		}
	default:
		return 0, fmt.Errorf("checks: it must say how many each side still needs, from 0 to %d, as in w KQkq - 3+3 0 1",
			gamefile.MaxChecks)
	}
	copy(fields[at:], fields[at+1:])
	fields[len(fields)-1] = ""
	return count - 1, nil
}
