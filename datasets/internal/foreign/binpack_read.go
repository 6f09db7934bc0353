package foreign

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// maxBinpackBlock is Stockfish's limit. It writes blocks of about 1 MiB.
const maxBinpackBlock = 100 << 20

// A chain is a run of plies that has been found legal.
type chain struct {
	first  labelled.Row
	plies  []chainPly
	offset int64 // in its file
}

type chainPly struct {
	move  rules.Move
	score int16
}

// binpackBatch is chains. Where one ends shows only as its moves are played, so
// the splitter plays them, and nothing can be read on after a bad one.
type binpackBatch struct {
	binaryBatch
	variant *rules.Variant
	chains  []chain
	rows    int64
}

func (s *Splitter) splitBinpack(raw *textin.Text) error {
	r := &binpackReader{raw: raw, block: s.newBinaryBatch(raw, "binpack", 0)}
	return s.splitBy(func() (Batch, error) {
		b := &binpackBatch{binaryBatch: s.newBinaryBatch(raw, "binpack", 0)}
		b.variant = chessOf(s.Variant, b)
		for b.rows < BatchRows {
			next, err := r.readChain(b.variant)
			if err != nil {
				return b, err
			}
			b.chains, b.rows = append(b.chains, next), b.rows+int64(len(next.plies))
		}
		return b, nil
	})
}

type binpackReader struct {
	raw   *textin.Text
	block binaryBatch // with its header
	at    int         // of the next chain in the block
}

// readBlock returns io.EOF only between blocks.
func (r *binpackReader) readBlock() error {
	block := &r.block
	block.offset += int64(len(block.data))
	block.data, r.at = block.data[:0], binpackHeaderBytes
	err := block.fill(r.raw.Reader, binpackHeaderBytes)
	switch {
	case errors.Is(err, io.EOF) && len(block.data) == 0:
		return io.EOF
	case err != nil:
		return block.readFault(0, "block", err)
	case !bytes.HasPrefix(block.data, []byte(binpackMagic)):
		return block.damaged(0, fmt.Errorf("a block does not begin with %s", binpackMagic))
	}
	size := binary.LittleEndian.Uint32(block.data[len(binpackMagic):])
	if size > maxBinpackBlock {
		const fault = "a block takes %d bytes, and the limit is %d MiB"
		return block.damaged(0, fmt.Errorf(fault, size, maxBinpackBlock>>20))
	}
	buffer := bytes.NewBuffer(block.data)
	_, err = io.CopyN(buffer, r.raw, int64(size))
	block.data = buffer.Bytes()
	if err != nil {
		return block.readFault(0, "block", err)
	}
	return nil
}

func (r *binpackReader) readChain(variant *rules.Variant) (chain, error) {
	for r.at == len(r.block.data) {
		if err := r.readBlock(); err != nil {
			return chain{}, err
		}
	}
	stem := r.block.data[r.at:]
	if len(stem) < stemBytes {
		return chain{}, r.block.damaged(r.at, errChainOverruns)
	}
	first, err := readStem(variant, stem)
	if err != nil {
		return chain{}, r.block.damaged(r.at, err)
	}
	c := chain{first: first, offset: r.block.offset + int64(r.at)}
	c.plies = []chainPly{{first.Move, unzigzag(binary.BigEndian.Uint16(stem[stemScore:]))}}

	text := bitReader{data: r.block.data, at: 8 * (r.at + stemBytes)}
	position := first.Position
	for range binary.BigEndian.Uint16(stem[stemPlies:]) {
		start := text.at / 8
		ply, err := text.readPly(&position, c.plies[len(c.plies)-1])
		if err != nil {
			return chain{}, r.block.damaged(start, err)
		}
		c.plies = append(c.plies, ply)
	}
	if err := text.endChain(); err != nil {
		return chain{}, r.block.damaged(text.at/8-1, err)
	}
	r.at = text.at / 8
	return c, nil
}

// readPly plays the ply before, and reads the next.
func (r *bitReader) readPly(position *rules.Position, before chainPly) (chainPly, error) {
	position.Play(before.move)
	move, err := r.readMove(position)
	if err != nil {
		return chainPly{}, err
	}
	change, err := r.readNumber()
	return chainPly{move, unzigzag(change) - before.score}, err
}

func (b *binpackBatch) Size() (games, positions int64) { return int64(len(b.chains)), b.rows }
func (b *binpackBatch) Variant() *rules.Variant        { return b.variant }
func (b *binpackBatch) FENs(*rules.Variant) []string   { return nil }

func (b *binpackBatch) Decode(_ *rules.Variant, sink Sink) error {
	for i := range b.chains {
		c := &b.chains[i]
		ending, err := c.ending()
		if err != nil {
			err = sink.Reject(b.damaged(int(c.offset), err))
		} else {
			err = c.decode(b.first+int64(i), ending, sink)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ending gives the rule that ends the game with the chain's last move, if any does.
func (c *chain) ending() (rules.Termination, error) {
	if c.first.Move == rules.NoMove {
		return rules.Unknown, nil
	}
	game := rules.NewGame(c.first.Position)
	for _, ply := range c.plies {
		if err := game.Play(ply.move); err != nil {
			return "", err
		}
	}
	result, _ := labelled.Outcome(c.first.Result)
	return ruledEnding(game, result)
}

func (c *chain) decode(game int64, ending rules.Termination, sink Sink) error {
	row := c.first
	row.Game, row.Termination = game, ending
	for i, ply := range c.plies {
		if i > 0 {
			row.Position.Play(row.Move)
			row.Ply++
		}
		score, known := record.FromWide(ply.score)
		row.Move, row.Score, row.HasScore = ply.move, labelled.ForMover(FromPlain(score), &row.Position), known
		if err := sink.Row(&row); err != nil {
			return err
		}
	}
	return nil
}
