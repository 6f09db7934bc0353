package foreign

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

// Stockfish's binpack is blocks of chains. A chain is a stem, which is a whole position with
// its move and labels, and then a few bits for the move and score of each ply that follows.
// Scores and results are the side to move's, in the units of .plain.
const (
	binpackMagic       = "BINP"
	binpackHeaderBytes = len(binpackMagic) + 4 // and the block's size, which alone is little-endian

	stemMove  = boardBytes
	stemScore = stemMove + 2
	stemPly   = stemScore + 2 // under the result
	stemClock = stemPly + 2
	stemPlies = stemClock + 2 // that follow the stem
	stemBytes = stemPlies + 2

	stemPlyBits = 14
	maxStemPly  = 1<<stemPlyBits - 1
	// occupiedBytes is the set of squares that opens a packed board.
	occupiedBytes = 8
)

// In a stem a piece is twice its kind from Pawn as 0, plus its side. These four say more.
// As in any packedBoard, each is kept one higher.
const (
	stemPassingPawn    = 1 + 12 // it can be taken en passant
	stemCastler        = 1 + 13 // a Rook with its right, plus its side
	stemSecondKingMove = 1 + 15 // Black's King, with Black to move

	stemLetters = "PpNnBbRrQqKk?Rrk"
)

// The kinds of chess go by value.
const chessBishop, chessRook = rules.Knight + 1, rules.Knight + 2

// corners has the Rook of each castling right.
var corners = [...]struct {
	right byte
	side  rules.Side
	rook  rules.Square
}{{'K', rules.First, 7}, {'Q', rules.First, 0}, {'k', rules.Second, 63}, {'q', rules.Second, 56}}

func stemPiece(kind rules.Kind, side rules.Side) byte {
	return 1 + 2*byte(kind-rules.Pawn) + byte(side)
}

// zigzag puts a number's sign in its lowest bit, so that small ones of either sign are short.
func zigzag(n int16) uint16   { return uint16(n<<1 ^ n>>15) }
func unzigzag(n uint16) int16 { return int16(n>>1) ^ -int16(n&1) }

func appendBinpackHeader(b []byte, blockBytes int) []byte {
	return binary.LittleEndian.AppendUint32(append(b, binpackMagic...), uint32(blockBytes))
}

// appendChain writes a game as one chain.
func appendChain(b []byte, game []labelled.Row) ([]byte, error) {
	if last := game[len(game)-1].Ply; last > maxStemPly {
		return b, fmt.Errorf("it runs to ply %d, and the format counts to %d", last, maxStemPly)
	}
	b, err := appendStem(b, &game[0])
	if err != nil {
		return b, err
	}
	text := bitWriter{data: binary.BigEndian.AppendUint16(b, uint16(len(game)-1))}
	for i := 1; i < len(game); i++ {
		text.writeMove(&game[i].Position, game[i].Move)
		// The score is expected to be that of the ply before, for the other side.
		text.writeNumber(zigzag(binpackScore(&game[i]) + binpackScore(&game[i-1])))
	}
	return text.data, nil
}

func binpackScore(row *labelled.Row) int16 { return int16(stockfishScore(row)) }

func appendStem(b []byte, row *labelled.Row) ([]byte, error) {
	result, err := moverResult(row)
	if err != nil {
		return b, err
	}
	if row.Move == rules.NoMove {
		return b, errNoMove
	}
	start, board := len(b), stemBoard(&row.Position)
	b, err = board.appendTo(b)
	if err != nil {
		return b, err
	}
	slices.Reverse(b[start:][:occupiedBytes])
	b = binary.BigEndian.AppendUint16(b, uint16(binpackMoveOf(row.Move)))
	b = binary.BigEndian.AppendUint16(b, zigzag(binpackScore(row)))
	b = binary.BigEndian.AppendUint16(b, zigzag(int16(result))<<stemPlyBits|uint16(row.Ply))
	return binary.BigEndian.AppendUint16(b, uint16(min(row.Position.HalfmoveClock(), math.MaxUint8))), nil
}

func stemBoard(position *rules.Position) (board packedBoard) {
	for square := range position.Occupied().All() {
		piece := position.At(square)
		board[square] = stemPiece(piece.Kind(), piece.Side())
		if piece.Kind() == rules.Royal && piece.Side() == rules.Second && position.Turn() == rules.Second {
			board[square] = stemSecondKingMove
		}
	}
	rights := rightsOf(position)
	for _, corner := range corners {
		if rights.castlers>>corner.rook&1 != 0 {
			board[corner.rook] = stemCastler + byte(corner.side)
		}
	}
	if rights.enPassant {
		board[passingPawn(rights.passed)] = stemPassingPawn
	}
	return board
}

// passingPawn turns an en passant square into that of its Pawn, and back.
func passingPawn(square rules.Square) rules.Square { return square ^ rules.NarrowFiles }

// chessRights is what a position of orthodox chess has beside its board.
type chessRights struct {
	castlers  uint64 // the Rooks' squares, as bits
	enPassant bool
	passed    rules.Square
}

// rightsOf asks the FEN, which like a binpack names only an en passant capture that is legal.
func rightsOf(position *rules.Position) (rights chessRights) {
	var buffer [112]byte
	_, fields, _ := bytes.Cut(position.AppendFEN(buffer[:0]), []byte(" "))
	castling, passed, _ := bytes.Cut(fields[len("w "):], []byte(" "))
	for _, corner := range corners {
		if bytes.IndexByte(castling, corner.right) >= 0 {
			rights.castlers |= 1 << corner.rook
		}
	}
	if passed[0] != '-' {
		rights.enPassant, rights.passed = true, rules.SquareAt(int(passed[0]-'a'), int(passed[1]-'1'))
	}
	return rights
}

// readStem gives a chain's first row, without its score.
func readStem(variant *rules.Variant, stem []byte) (row labelled.Row, err error) {
	plyAndResult := binary.BigEndian.Uint16(stem[stemPly:])
	row.Ply = int(plyAndResult & maxStemPly)
	fen, err := stemFEN(stem)
	if err != nil {
		return row, err
	}
	clock := binary.BigEndian.Uint16(stem[stemClock:])
	row.Position, err = variant.ParseFEN(fmt.Sprintf("%s %d %d", fen, clock, row.Ply/2+1))
	if err != nil {
		return row, err
	}
	result := unzigzag(plyAndResult >> stemPlyBits)
	if result < -1 {
		return row, fmt.Errorf("its result is %d, want 1, 0 or -1", result)
	}
	row.Result = float32(1+labelled.ForMover(eval.Score(result), &row.Position)) / 2

	written := binpackMove(binary.BigEndian.Uint16(stem[stemMove:]))
	if written == 0 && binary.BigEndian.Uint16(stem[stemPlies:]) == 0 {
		return row, nil // a position without a move
	}
	row.Move, err = findLegal(&row.Position, written)
	return row, err
}

// stemFEN writes the four fields of a stem's position.
func stemFEN(stem []byte) (string, error) {
	packed := [boardBytes]byte(stem)
	slices.Reverse(packed[:occupiedBytes])
	board, err := unpackBoard(packed[:])
	if err != nil {
		return "", err
	}
	turn, castling, passed := "w", "", "-"
	if slices.Contains(board[:], stemSecondKingMove) {
		turn = "b"
	}
	for _, corner := range corners {
		if board[corner.rook] == stemCastler+byte(corner.side) {
			board[corner.rook] = stemPiece(chessRook, corner.side)
			castling += string(rune(corner.right))
		}
	}
	if slices.Contains(board[:], stemCastler) || slices.Contains(board[:], stemCastler+1) {
		return "", errors.New("a Rook that may castle is not in its corner; Chess960 is not read")
	}
	if at := slices.Index(board[:], stemPassingPawn); at >= 0 {
		const firstsRank = 3 // where a double step ends
		owner := rules.Side(rules.Square(at).Rank() - firstsRank)
		if owner > rules.Second {
			return "", fmt.Errorf("a Pawn on %s cannot be taken en passant", rules.Square(at))
		}
		board[at] = stemPiece(rules.Pawn, owner)
		passed = passingPawn(rules.Square(at)).String()
	}
	fields := []string{string(board.appendFEN(nil, stemLetters)), turn, cmp.Or(castling, "-"), passed}
	return strings.Join(fields, " "), nil
}
