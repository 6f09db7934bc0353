package foreign

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// A game of viriformat is a position, then a move and a score for each ply, then
// a ply of zeros. Scores and the result are White's.
const (
	viriTurn       = boardBytes // and the en passant square
	viriClock      = viriTurn + 1
	viriMoveNumber = viriClock + 1
	viriResult     = viriMoveNumber + 4 // after a score that is not used
	viriStartBytes = 32
	viriPlyBytes   = 4

	viriSecondToMove = 128
	// viriCastler is a Rook that may still castle, as a packedBoard has it.
	viriCastler = packedKing + 1
	// maxViriPlies is several times the longest game that chess allows.
	maxViriPlies = 1 << 16
)

// A viriMove is two squares of six bits, a promotion from Knight as 0, and a type.
type viriMove uint16

const (
	viriEnPassant viriMove = (1 + iota) << 14
	viriCastling           // lands on the Rook
	viriPromotion
)

func viriMoveOf(move rules.Move) viriMove {
	to, kind := move.To(), viriMove(0)
	switch rook, _, castles := move.Partner(); {
	case castles:
		to, kind = rook, viriCastling
	case move.IsPromotion():
		kind = viriPromotion | viriMove(promotionCode(move))<<12
	case move.IsCapture() && move.Victim() != to:
		kind = viriEnPassant
	}
	return viriMove(move.From()) | viriMove(to)<<6 | kind
}

func appendViri(b []byte, game []labelled.Row) ([]byte, error) {
	first := &game[0]
	halves, err := halfPoints(first.Result)
	if err != nil {
		return b, err
	}
	if first.Move == rules.NoMove {
		return b, errors.New("it has no move, and the format holds games; export it as bullet or text")
	}
	start := &first.Position
	board, fields := packBoard(start, rules.First), strings.Fields(start.FEN())
	for _, right := range []byte(strings.Trim(fields[2], "-")) {
		board[castlerOf(&board, right)] += viriCastler - packedRook
	}
	turn := byte(squares)
	if passed := fields[3]; passed != "-" {
		turn = passed[0] - 'a' + (passed[1]-'1')*rules.NarrowFiles
	}
	b, err = board.appendTo(b)
	if err != nil {
		return b, err
	}
	b = append(b, turn|byte(start.Turn())*viriSecondToMove, byte(min(start.HalfmoveClock(), math.MaxUint8)))
	b = binary.LittleEndian.AppendUint16(b, uint16(min(start.MoveNumber(), math.MaxUint16)))
	b = append(b, 0, 0, halves, 0)
	for i := range game {
		b = binary.LittleEndian.AppendUint16(b, uint16(viriMoveOf(game[i].Move)))
		b = appendScore(b, game[i].Score)
	}
	return append(b, 0, 0, 0, 0), nil
}

const packedRook = packedKing - 2

// homeRank gives the first square of a side's own rank, and what marks its pieces.
func homeRank(side rules.Side) (first int, sideBit byte) {
	return int(side) * mirrorRanks, byte(side) * secondSideBit
}

// castlerOf finds the Rook of a FEN's castling right: the outermost one for K and
// Q, and otherwise the one on the file that the letter names.
func castlerOf(board *packedBoard, right byte) int {
	side := rules.First
	if right >= 'a' {
		side, right = rules.Second, right-('a'-'A')
	}
	first, sideBit := homeRank(side)
	switch rank := board[first:][:rules.NarrowFiles]; right {
	case 'K':
		return first + bytes.LastIndexByte(rank, packedRook+sideBit)
	case 'Q':
		return first + bytes.IndexByte(rank, packedRook+sideBit)
	}
	return first + int(right-'A')
}

// viriFEN writes the position that a game starts in.
func viriFEN(data []byte) (string, error) {
	board, err := unpackBoard(data)
	if err != nil {
		return "", err
	}
	fen := append(board.appendFEN(nil, "PNBRQKR?pnbrqkr?"), ' ', "wb"[data[viriTurn]/viriSecondToMove], ' ')
	rights := len(fen)
	for side := rules.First; side <= rules.Second; side++ {
		first, sideBit := homeRank(side)
		for file := rules.NarrowFiles - 1; file >= 0; file-- {
			if board[first+file] != viriCastler+sideBit {
				continue
			}
			// A Rook in a corner is the outermost, in any kind of chess.
			fen = append(fen, "QBCDEFGK"[file]+byte(side)*('a'-'A'))
		}
	}
	if len(fen) == rights {
		fen = append(fen, '-')
	}
	passed := "-"
	if square := data[viriTurn] % viriSecondToMove; square > squares {
		return "", fmt.Errorf("its en passant square is %d", square)
	} else if square < squares {
		passed = rules.Square(square).String()
	}
	moveNumber := binary.LittleEndian.Uint16(data[viriMoveNumber:])
	return fmt.Sprintf("%s %s %d %d", fen, passed, data[viriClock], moveNumber), nil
}

type viriBatch struct {
	binaryBatch
	ends []int // of each game in data
	rows int64
}

func (s *Splitter) splitViri(raw *textin.Text) error {
	format := "viriformat"
	if raw.Ext == ".binpack" {
		format = "binpack or viriformat"
	}
	var offset int64
	return s.splitBy(func() (_ Batch, err error) {
		b := &viriBatch{binaryBatch: s.newBinaryBatch(raw, format, offset)}
		for err == nil && b.rows < BatchRows && len(b.ends) < BatchRows {
			err = b.readGame(raw.Reader)
		}
		offset += int64(len(b.data))
		return b, err
	})
}

// readGame returns io.EOF only between games.
func (b *viriBatch) readGame(r *bufio.Reader) error {
	start := len(b.data)
	err := b.fill(r, viriStartBytes)
	if errors.Is(err, io.EOF) && len(b.data) == start {
		return io.EOF
	}
	for plies := int64(0); err == nil; plies++ {
		if plies > maxViriPlies {
			return b.damaged(start, fmt.Errorf("a game is longer than %d plies", maxViriPlies))
		}
		err = b.fill(r, viriPlyBytes)
		if err == nil && binary.LittleEndian.Uint32(b.data[len(b.data)-viriPlyBytes:]) == 0 {
			b.ends, b.rows = append(b.ends, len(b.data)), b.rows+plies
			return nil
		}
	}
	return b.readFault(start, "game", err)
}

func (b *viriBatch) Size() (games, positions int64) { return int64(len(b.ends)), b.rows }
func (b *viriBatch) Variant() *rules.Variant        { return chessOf(b.given, b) }

func (b *viriBatch) FENs(*rules.Variant) (fens []string) {
	start := 0
	for _, end := range b.ends {
		fen, _ := viriFEN(b.data[start:])
		fens, start = append(fens, fen), end
	}
	return fens
}

func (b *viriBatch) Decode(variant *rules.Variant, sink Sink) error {
	start := 0
	for i, end := range b.ends {
		data := b.data[start : end-viriPlyBytes]
		row := labelled.Row{Game: b.first + int64(i)}
		moves, at, err := readViri(variant, data, &row)
		if err != nil {
			err = sink.Reject(b.damaged(start+at, err))
		}
		for ply := 0; ply < len(moves) && err == nil; ply++ {
			row.Move = moves[ply]
			row.Score, row.HasScore = readScore(data[viriStartBytes+ply*viriPlyBytes+2:])
			err = sink.Row(&row)
			row.Position.Play(row.Move)
			row.Ply++
		}
		if err != nil {
			return err
		}
		start = end
	}
	return nil
}

// readViri checks a whole game and sets row to its start. A fault comes with its place.
func readViri(variant *rules.Variant, data []byte, row *labelled.Row) (moves []rules.Move, at int, err error) {
	fen, err := viriFEN(data)
	if err == nil {
		row.Position, err = filefen.Parse(variant, fen)
	}
	if err == nil {
		row.Result, err = fromHalfPoints(data[viriResult])
	}
	if err != nil {
		return nil, 0, err
	}
	game := rules.NewGame(row.Position)
	var buffer [128]rules.Move
	for at = viriStartBytes; at < len(data); at += viriPlyBytes {
		written := viriMove(binary.LittleEndian.Uint16(data[at:]))
		if written < viriPromotion {
			written &^= 3 << 12 // means nothing outside a promotion
		}
		legal := game.Position().AppendMoves(buffer[:0], rules.All)
		i := slices.IndexFunc(legal, func(move rules.Move) bool { return viriMoveOf(move) == written })
		if i < 0 || game.Play(legal[i]) != nil {
			from, to := rules.Square(written%squares), rules.Square(written>>6%squares)
			return nil, at, fmt.Errorf("%s%s is not a legal move in %s", from, to, game.Position().FEN())
		}
	}
	result, _ := labelled.Outcome(row.Result)
	row.Termination, err = ruledEnding(game, result)
	if err != nil {
		return nil, viriResult, err
	}
	row.Ply = PlyOf(&row.Position)
	return game.Moves(), 0, nil
}
