package foreign

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// This file has what the formats of chess trainers share.

const (
	squares = 64
	// boardBytes holds the occupied squares as bits, and then four bits for each
	// of up to 32 pieces: its kind from Pawn as 0, and secondSideBit.
	boardBytes, maxPacked = 24, 32
	secondSideBit         = 8
	// mirrorRanks, in an exclusive or, turns a square over to the other side.
	mirrorRanks = 56
)

// A packedBoard is the four bits of each square's piece, plus one, or 0 if it is empty.
type packedBoard [squares]byte

// packBoard turns the board round if view is the second player.
func packBoard(position *rules.Position, view rules.Side) (board packedBoard) {
	for square := range position.Occupied().All() {
		piece := position.At(square)
		kind, side := byte(piece.Kind()-rules.Pawn), byte(piece.Side()^view)
		board[square^rules.Square(view)*mirrorRanks] = 1 + kind + side*secondSideBit
	}
	return board
}

func (board *packedBoard) appendTo(b []byte) ([]byte, error) {
	var (
		occupied uint64
		pieces   [squares / 2]byte
		count    int
	)
	// The sum sets the top bit of each byte that is not 0, and the product gathers those bits.
	const lowBits, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	for first := 0; first < squares; first += rules.NarrowFiles {
		topBits := (binary.LittleEndian.Uint64(board[first:]) + lowBits) &^ lowBits
		occupied |= topBits * gather >> (squares - rules.NarrowFiles) << first
	}
	for rest := occupied; rest != 0; rest, count = rest&(rest-1), count+1 {
		pieces[count/2] |= (board[bits.TrailingZeros64(rest)] - 1) << (count % 2 * 4)
	}
	if count > maxPacked {
		return b, fmt.Errorf("it has %d pieces, and the format holds %d", count, maxPacked)
	}
	return append(binary.LittleEndian.AppendUint64(b, occupied), pieces[:maxPacked/2]...), nil
}

func unpackBoard(b []byte) (board packedBoard, err error) {
	occupied := binary.LittleEndian.Uint64(b)
	if count := bits.OnesCount64(occupied); count > maxPacked {
		return board, fmt.Errorf("it has %d pieces", count)
	}
	for i := 0; occupied != 0; i, occupied = i+1, occupied&(occupied-1) {
		board[bits.TrailingZeros64(occupied)] = 1 + b[8+i/2]>>(i%2*4)&15
	}
	return board, nil
}

// appendFEN appends the board's field of a FEN. letters is indexed by a piece's four bits.
func (board *packedBoard) appendFEN(b []byte, letters string) []byte {
	for rank := squares/rules.NarrowFiles - 1; rank >= 0; rank-- {
		for file, code := range board[rank*rules.NarrowFiles:][:rules.NarrowFiles] {
			switch {
			case code != 0:
				b = append(b, letters[code-1])
			case file > 0 && isDigit(b[len(b)-1]):
				b[len(b)-1]++
			default:
				b = append(b, '1')
			}
		}
		b = append(b, '/')
	}
	return b[:len(b)-1]
}

// halfPoints gives a label as 0, 1 or 2.
func halfPoints(label float32) (byte, error) {
	if _, ok := labelled.Outcome(label); !ok {
		const fault = "its result is %v, and the format holds only wins, draws and losses; export it as text or csv"
		return 0, fmt.Errorf(fault, label)
	}
	return byte(2 * label), nil
}

func fromHalfPoints(halves byte) (float32, error) {
	if halves > 2 {
		return 0, fmt.Errorf("its result is %d, want 0, 1 or 2", halves)
	}
	return float32(halves) / 2, nil
}

// appendScore writes a game that is won now as the largest score, which is how it was read.
func appendScore(b []byte, score eval.Score) []byte {
	if max(score, -score) == eval.Mate {
		score = score / eval.Mate * record.WideMate
	}
	return binary.LittleEndian.AppendUint16(b, uint16(score))
}

func readScore(b []byte) (_ eval.Score, known bool) {
	return record.FromWide(int16(binary.LittleEndian.Uint16(b)))
}

// IsChess reports whether a variant is chess, with any options.
func IsChess(variant *rules.Variant) bool { return variant.Base().String() == "chess" }

// chessOf gives the game of a format that holds only chess: the one given, if it
// is chess, or else the kind of chess that the positions show.
func chessOf(given *rules.Variant, b Batch) *rules.Variant {
	if given != nil && IsChess(given) {
		return given
	}
	chess, _ := rules.ParseVariant("chess") // both are built in
	if filefen.ShowsChess960(b.FENs(chess)...) {
		chess, _ = rules.ParseVariant("chess+960")
	}
	return chess
}

// binaryBatch is records of a binary file.
type binaryBatch struct {
	name, format string
	given        *rules.Variant
	offset       int64 // of data in its file
	first        int64
	data         []byte
}

func (s *Splitter) newBinaryBatch(raw *textin.Text, format string, offset int64) binaryBatch {
	return binaryBatch{name: raw.Name, format: format, given: s.Variant, offset: offset, first: s.next}
}

// damaged names the place of a fault, given its place in the batch.
func (b *binaryBatch) damaged(at int, err error) error {
	return fmt.Errorf("%s: at byte %d: damaged, or not %s: %w", b.name, b.offset+int64(at), b.format, err)
}

// readFault words the error of a read that began at a place in the batch.
func (b *binaryBatch) readFault(at int, item string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		const fault = "%s: at byte %d: the file is cut short within the %s that begins there, or is not %s"
		return fmt.Errorf(fault, b.name, b.offset+int64(at), item, b.format)
	}
	return fmt.Errorf("%s: at byte %d: %w", b.name, b.offset+int64(len(b.data)), err)
}

// fill reads up to n more bytes. Unlike io.ReadFull it keeps the reader's own error,
// so that an archive cut between two records does not pass for a whole file.
func (b *binaryBatch) fill(r *bufio.Reader, n int) error {
	data, err := r.Peek(n)
	b.data = append(b.data, data...)
	_, _ = r.Discard(len(data))
	return err
}

// promotionCode numbers the piece that a chess move promotes to, from the Knight.
func promotionCode(move rules.Move) int { return strings.IndexByte("nbrq", move.PromotionLetter()) }
