package foreign

import (
	"bytes"
	"errors"
	"io"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// A record of bulletformat is one position as the side to move sees it, with that
// side as White, and with its score and result. It keeps no rights and no counters.
const (
	bulletScore     = boardBytes
	bulletResult    = bulletScore + 2
	bulletKing      = bulletResult + 1
	bulletEnemyKing = bulletKing + 1 // as its own side sees it
	bulletBytes     = 32

	packedKing = 1 + byte(rules.Royal-rules.Pawn)
)

func appendBullet(b []byte, row *labelled.Row) ([]byte, error) {
	mover := row.Position.Turn()
	board := packBoard(&row.Position, mover)
	halves, err := halfPoints(row.Result)
	if err != nil {
		return b, err
	}
	if mover == rules.Second {
		halves = 2 - halves
	}
	b, err = board.appendTo(b)
	b = appendScore(b, labelled.ForMover(row.Score, &row.Position))
	king, enemyKing := kingsOf(&board)
	return append(b, halves, king, enemyKing, 0, 0, 0), err
}

func kingsOf(board *packedBoard) (king, enemyKing byte) {
	king = byte(bytes.IndexByte(board[:], packedKing))
	enemyKing = byte(bytes.IndexByte(board[:], packedKing+secondSideBit))
	return king, enemyKing ^ mirrorRanks
}

type bulletBatch struct{ binaryBatch }

func (s *Splitter) splitBullet(raw *textin.Text) error {
	var offset int64
	return s.splitBy(func() (_ Batch, err error) {
		b := &bulletBatch{s.newBinaryBatch(raw, "bulletformat", offset)}
		b.data = make([]byte, 0, BatchRows*bulletBytes)
		for err == nil && len(b.data) < cap(b.data) {
			err = b.fill(raw.Reader, bulletBytes)
		}
		offset += int64(len(b.data))
		if rest := len(b.data) % bulletBytes; err != nil && (rest > 0 || !errors.Is(err, io.EOF)) {
			err = b.readFault(len(b.data)-rest, "position", err)
		}
		return b, err
	})
}

func (b *bulletBatch) Size() (games, positions int64) { return 0, int64(len(b.data) / bulletBytes) }
func (b *bulletBatch) Variant() *rules.Variant        { return chessOf(b.given, b) }
func (b *bulletBatch) FENs(*rules.Variant) []string   { return nil }

func (b *bulletBatch) Decode(variant *rules.Variant, sink Sink) error {
	var row labelled.Row
	sink.Remarks().Colourless = true
	for i := range len(b.data) / bulletBytes {
		row = labelled.Row{Game: b.first + int64(i), Termination: rules.Unknown}
		err := readBullet(variant, b.data[i*bulletBytes:], &row)
		if err != nil {
			err = sink.Reject(b.damaged(i*bulletBytes, err))
		} else {
			err = sink.Row(&row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readBullet(variant *rules.Variant, data []byte, row *labelled.Row) error {
	board, err := unpackBoard(data)
	if err != nil {
		return err
	}
	fen := append(board.appendFEN(make([]byte, 0, 96), "PNBRQK??pnbrqk??"), " w - -"...)
	row.Position, err = variant.ParseFEN(string(fen))
	if err != nil {
		return err
	}
	if king, enemyKing := kingsOf(&board); king != data[bulletKing] || enemyKing != data[bulletEnemyKing] {
		return errors.New("its Kings are not on the squares that it states")
	}
	row.Score, row.HasScore = readScore(data[bulletScore:])
	row.Result, err = fromHalfPoints(data[bulletResult])
	return err
}
