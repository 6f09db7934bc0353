package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A glyph is what one byte of a FEN's board stands for. The zero value is a byte
// that has no place there.
type glyph struct {
	piece                Piece
	pieces, files, ranks uint8 // how many of each it accounts for
}

func (v *Variant) setGlyphs() {
	v.glyphs['/'] = glyph{ranks: 1}
	for gap := uint8(1); gap <= 9; gap++ {
		v.glyphs['0'+gap] = glyph{files: gap}
	}
	for side := First; side <= Second; side++ {
		for _, info := range v.Pieces() {
			piece := PieceOf(side, info.Kind)
			if letter := v.Letter(piece); len(letter) == 1 {
				v.glyphs[letter[0]] = glyph{piece: piece, pieces: 1, files: 1}
			}
			v.letters[piece] = v.Letter(piece)
		}
	}
}

// readBoard takes no branch on what a byte is, since those are mispredicted and
// a tuner reads millions of boards.
func (p *Position) readBoard(v *Variant, text string) error {
	if v.design.size == large || v.design.roomy || v.design.turned != [KindCount]Kind{} {
		return p.readOrnateBoard(v, text)
	}
	var found [128]struct {
		piece  Piece
		square Square
	}
	count, file, files, rank, misfit := 0, 0, v.Files(), v.Ranks()-1, 0
	for i := range len(text) {
		g := v.glyphs[text[i]]
		if g.files|g.ranks == 0 {
			return boardFault(v, text)
		}
		found[count&127].piece, found[count&127].square = g.piece, Square(rank*NarrowFiles+file)
		endsRank := int(g.ranks)
		misfit |= (file - files) & -endsRank
		count, file, rank = count+int(g.pieces), (file+int(g.files))&^-endsRank, rank-endsRank
	}
	if misfit != 0 || file != files || rank != 0 {
		return boardFault(v, text)
	}
	for _, f := range found[:count] {
		p.put(f.piece, f.square)
	}
	return p.checkArmies(v)
}

// boardFault names the first fault of a board that has one.
func boardFault(v *Variant, text string) error {
	rows := strings.Split(text, "/")
	for i := 0; i < len(rows) && len(rows) == v.Ranks(); i++ {
		files, rank := 0, v.Ranks()-i
		for _, letter := range rows[i] {
			if letter >= utf8.RuneSelf || v.glyphs[letter].files == 0 {
				return fmt.Errorf("rank %d has %q, which is no piece of this game", rank, letter)
			}
			files += int(v.glyphs[letter].files)
		}
		if files != v.Files() {
			return fmt.Errorf("rank %d has %d files, want %d", rank, files, v.Files())
		}
	}
	return fmt.Errorf("it has %d ranks, want %d%s", len(rows), v.Ranks(), suggestGames(len(rows)))
}

func suggestGames(ranks int) string {
	var names []string
	for _, d := range designs {
		if d.ranks == ranks {
			names = append(names, d.name)
		}
	}
	if names == nil {
		return ""
	}
	return "; is this a " + strings.Join(names, " or ") + " position?"
}

func (p *Position) appendBoard(v *Variant, b []byte) []byte {
	appendGap := func(b []byte, gap int) []byte {
		switch {
		case gap > 9:
			return append(b, '1', byte('0'+gap-10))
		case gap > 0:
			return append(b, byte('0'+gap))
		default:
			return b
		}
	}
	for rank := v.Ranks() - 1; rank >= 0; rank-- {
		gap := 0
		for file := range v.Files() {
			s := SquareAt(file, rank)
			piece := p.board[s&127]
			if piece == NoPiece {
				gap++
				continue
			}
			letter := v.letters[piece%PieceCount]
			b, gap = append(appendGap(b, gap), letter[0]), 0
			if v.design.roomy || len(letter) > 1 {
				b = p.appendMarks(b, letter, s)
			}
		}
		if b = appendGap(b, gap); rank > 0 {
			b = append(b, '/')
		}
	}
	if v.info.Hands {
		b = p.appendHands(b)
	}
	return b
}
