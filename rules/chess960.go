package rules

import (
	"fmt"
	"slices"
	"strings"
)

// Chess960 and double Chess960: the starts, and castling from any of them. Orthodox
// chess keeps its own faster tables for what is here.

// shuffled is chess's one option.
const shuffled options = 1

var chess960Option = option{shuffled, "960",
	"The back ranks may start in any order. Castling puts the King and the Rook where it does in orthodox chess, " +
		"and is written O-O, O-O-O, or as the King's move onto the Rook."}

// chess960Names are what other programs call chess+960.
var chess960Names = []string{"chess960", "chess 960", "fischerandom", "fischerrandom", "fischer random", "frc", "dfrc"}

// Chess960Starts is the number of ways in which a back rank may start.
const Chess960Starts = 960

// isChess960 reports whether the variant is chess+960.
func (v *Variant) isChess960() bool { return v.game == chess && v.options&shuffled != 0 }

// Chess960Start returns the position of chess+960 in which each side has the back
// rank with a number from 0 to 959, in Scharnagl's order. 518 is the orthodox one.
func Chess960Start(white, black int) Position {
	fen := strings.ToLower(backRank(black)) + "/pppppppp/8/8/8/8/PPPPPPPP/" + backRank(white) + " w KQkq -"
	p, err := variantTable[chess][shuffled].ParseFEN(fen)
	if err != nil {
		panic(err) // every back rank is tested
	}
	return p
}

func backRank(number int) string {
	knightsAndRooks := [...]string{
		"NNRKR", "NRNKR", "NRKNR", "NRKRN", "RNNKR", "RNKNR", "RNKRN", "RKNNR", "RKNRN", "RKRNN",
	}
	light, dark, queen := 2*(number%4)+1, 2*(number/4%4), number/16%6
	rank := slices.Insert([]byte(knightsAndRooks[number/96]), queen, 'Q')
	rank = slices.Insert(rank, min(light, dark), 'B')
	return string(slices.Insert(rank, max(light, dark), 'B'))
}

// castleRookKeys tell apart rights that differ only in their Rook. They are those of a kind that chess lacks.
var castleRookKeys = &pieceKeys[7]

// grantCastling reads one letter of a FEN's rights: K or Q for the outermost Rook
// on that wing, as X-FEN has it, or the Rook's file, as Shredder-FEN does.
func (p *Position) grantCastling(letter rune) error {
	side, upper := First, letter
	if letter >= 'a' {
		side, upper = Second, letter-'a'+'A'
	}
	king := p.royal[side]
	rooks := p.homeRooks(side)
	switch {
	case upper == 'K':
		for rooks &^= bit(king) - 1; rooks.rest() != 0; {
			rooks = rooks.rest()
		}
	case upper == 'Q':
		rooks &= bit(king) - 1
	case 'A' <= upper && upper < 'A'+NarrowFiles:
		rooks &= bit(SquareAt(int(upper-'A'), king.Rank()))
	default:
		return fmt.Errorf("%q is neither one of %s nor a file", letter, castlingLetters)
	}
	if rooks == 0 {
		return fmt.Errorf("%c needs the king on its first rank, and a rook there to castle with", letter)
	}
	square, right := rooks.first(), 2*int(side)
	if square < king {
		right++
	}
	if p.castling>>right&1 != 0 {
		return fmt.Errorf("%c is a second right on one wing", letter)
	}
	p.setCastling(p.castling | 1<<right)
	p.castleRooks[right] = square
	p.hash ^= castleRookKeys[square]
	return nil
}

// homeRooks returns a side's Rooks on its first rank, if its King is there too.
func (p *Position) homeRooks(side Side) bitboard {
	home := [2]bitboard{rank1, rank8}[side&1]
	if !home.has(p.royal[side]) {
		return 0
	}
	return p.lowSide(side) & p.low(rook) & home
}

// castlingLetter writes a right as X-FEN does: by its file only where another Rook stands farther out.
func (p *Position) castlingLetter(right int) byte {
	side, square := Side(right/2), p.castleRooks[right]
	outside := bit(square) - 1
	if right%2 == 0 {
		outside = ^outside &^ bit(square)
	}
	if p.options&shuffled == 0 || p.homeRooks(side)&outside == 0 {
		return castlingLetters[right]
	}
	return "Aa"[side] + byte(square.File())
}

// revokeCastling ends some rights, in chess with or without the option.
func (p *Position) revokeCastling(lost castlingRights) {
	for right, square := range p.castleRooks {
		if p.options&shuffled != 0 && (lost&p.castling)>>right&1 != 0 {
			p.hash ^= castleRookKeys[square]
			p.castleRooks[right] = 0
		}
	}
	p.setCastling(p.castling &^ lost)
}

// rightsLost960 returns the rights that a move, just played, has ended.
func (p *Position) rightsLost960(m Move, mover Kind) (lost castlingRights) {
	if mover == Royal {
		lost = 3 << (2 * p.turn.Other())
	}
	for right, square := range p.castleRooks {
		if square == m.From() || square == m.To() {
			lost |= 1 << right
		}
	}
	return lost
}

// appendCastlings960 adds the castlings of a side that is not in check.
func (p *Position) appendCastlings960(moves []Move) []Move {
	us := p.Turn()
	king := p.royal[us]
	for right := 2 * us; right < 2*us+2; right++ {
		if p.castling>>right&1 == 0 {
			continue
		}
		landing := castlings[right].landing
		m := quietMove(king, landing) | Move(p.castleRooks[right])<<victimShift | castle960Flags
		rookFrom, rookTo, _ := m.Partner()
		// The Rook may be what shields the King's path, so it is lifted too.
		others := p.lowOccupied() &^ bit(king) &^ bit(rookFrom)
		path := between(king, landing) | bit(landing)
		if (path|between(rookFrom, rookTo)|bit(rookTo))&others != 0 {
			continue
		}
		for path != 0 && p.chessAttackers(path.first(), us.Other(), others) == 0 {
			path = path.rest()
		}
		if path == 0 {
			moves = append(moves, m)
		}
	}
	return moves
}
