package rules

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxCounter = 1_000_000_000 // for either counter of a FEN, which is written no higher
	maxLead    = 10_000
)

// The fields of a FEN, in order.
const (
	boardField = iota
	turnField
	castlingField
	enPassantField
	halfmoveField
	moveNumberField
	leadField
	fenFields = leadField + 2 // with room for the checks, which stand before the counters
)

// ParseFEN reads and validates a position. The two counters may be left out, and
// so may the seventh field, the lead. A game from a file also takes what Fairy-Stockfish and
// lichess write of hands, promoted pieces and checks, and a game like shogi takes SFEN.
// An error names the field and the cause.
func (v *Variant) ParseFEN(text string) (Position, error) {
	var p Position
	p.design, p.game, p.options, p.enPassant, p.moveNumber = v.design, v.game, v.options, noSquare, 1
	if v.design.turned != [KindCount]Kind{} && v.info.Hands && !strings.Contains(text, "[") {
		text = fromSFEN(text)
	}
	if err := p.readFEN(v, text); err != nil {
		return Position{}, fmt.Errorf("bad %s FEN: %w", v.name, err)
	}
	return p, nil
}

func (p *Position) readFEN(v *Variant, text string) error {
	var fields [fenFields]string
	count := splitFields(text, &fields)
	if count == 0 {
		return errors.New("it is empty")
	}
	if err := p.readBoard(v, fields[boardField]); err != nil {
		return fmt.Errorf("board: %w", err)
	}
	if v.game == custom {
		var err error
		if count, err = p.readCustomFields(&fields, count); err != nil {
			return err
		}
	}
	switch {
	case count <= enPassantField:
		return fmt.Errorf("it has %d of the 4 required fields: board, side to move, castling and en passant", count)
	case count > leadField+1:
		return fmt.Errorf("it has %d fields, which is too many", count)
	case count > leadField && !v.hasLead():
		return fmt.Errorf("a seventh field (%q) is the lead, "+
			"which only a game with points has, such as princes+sixpoint", fields[leadField])
	}
	if err := p.readRights(v, &fields); err != nil {
		return err
	}
	if err := p.readCounters(&fields); err != nil {
		return err
	}
	return p.checkTurn(v)
}

// splitFields stores the first fields of text and returns how many it has in all.
func splitFields(text string, fields *[fenFields]string) (count int) {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && text[i] > ' ' {
			i++
		}
		if i > start {
			if count < len(fields) {
				fields[count] = text[start:i]
			}
			count++
		}
	}
	return count
}

func (p *Position) readRights(v *Variant, fields *[fenFields]string) error {
	switch fields[turnField] {
	case "w", "W":
	case "b", "B":
		p.turn = Second
		p.hash ^= turnKey
	default:
		return fmt.Errorf("side to move: %q is neither w nor b", fields[turnField])
	}
	if text := fields[castlingField]; text != "-" {
		if !v.design.hasCastling {
			return fmt.Errorf("castling: this game has none, so want - and not %q", text)
		}
		for _, letter := range text {
			if v.isChess960() {
				if err := p.grantCastling(letter); err != nil {
					return fmt.Errorf("castling: %w", err)
				}
				continue
			}
			i := strings.IndexRune(castlingLetters, letter)
			if i < 0 || p.castling>>i&1 != 0 {
				return fmt.Errorf("castling: %q is neither - nor a choice from %s; only chess+960 takes files",
					text, castlingLetters)
			}
			p.setCastling(p.castling | 1<<i)
		}
	}
	if text := fields[enPassantField]; text != "-" {
		if v.game == custom {
			if err := p.readPass(text); err == nil || v.design.hasEnPassant {
				return err
			}
		}
		if !v.design.hasEnPassant {
			return fmt.Errorf("en passant: this game has none, so want - and not %q", text)
		}
		square, ok := v.design.parseSquare(strings.ToLower(text))
		if !ok {
			return fmt.Errorf("en passant: %q is neither - nor a square", text)
		}
		p.setEnPassant(square)
	}
	return nil
}

func (p *Position) readCounters(fields *[fenFields]string) error {
	halfmoves, err := readNumber("halfmove clock", fields[halfmoveField], 0, maxCounter)
	if err != nil {
		return err
	}
	number, err := readNumber("move number", fields[moveNumberField], 0, maxCounter)
	if err != nil {
		return err
	}
	lead, err := readNumber("lead", fields[leadField], -maxLead, maxLead)
	if err != nil {
		return err
	}
	// Many programs write 0 for a move number that they do not know.
	p.halfmoveClock, p.moveNumber = int32(halfmoves), int32(max(number, 1))
	p.setLead(int16(lead))
	return nil
}

func readNumber(field, text string, lowest, highest int) (int, error) {
	if text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < lowest || n > highest {
		return 0, fmt.Errorf("%s: %q is not a whole number from %d to %d", field, text, lowest, highest)
	}
	return n, nil
}

// FEN returns the position as text. It names an en passant square only when a
// capture there is legal.
func (p *Position) FEN() string { return string(p.AppendFEN(make([]byte, 0, 112))) }

// AppendFEN appends the position's FEN.
func (p *Position) AppendFEN(b []byte) []byte {
	v := p.Variant()
	b = append(p.appendBoard(v, b), ' ', "wb"[p.Turn()], ' ')
	for i := range castlingLetters {
		if p.castling>>i&1 != 0 {
			b = append(b, p.castlingLetter(i))
		}
	}
	if p.castling == 0 {
		b = append(b, '-')
	}
	b = append(b, ' ')
	if p.enPassant == noSquare {
		b = append(b, '-')
	} else {
		b = p.appendPass(b)
	}
	if p.game == custom && p.design.custom.countsChecks {
		b = append(b, ' ', '0'+p.checksLeft[First], '+', '0'+p.checksLeft[Second])
	}
	b = strconv.AppendInt(append(b, ' '), int64(min(p.halfmoveClock, maxCounter)), 10)
	b = strconv.AppendInt(append(b, ' '), int64(min(p.moveNumber, maxCounter)), 10)
	if v.hasLead() {
		b = strconv.AppendInt(append(b, ' '), int64(p.lead), 10)
	}
	return b
}
