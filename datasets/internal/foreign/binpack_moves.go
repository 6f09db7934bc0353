package foreign

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/sparchess/spar/rules"
)

// A binpackMove is, from its top bits, a type, two squares, and a promotion from Knight as 0.
type binpackMove uint16

const (
	binpackPromotion binpackMove = (1 + iota) << 14
	binpackCastling              // lands on the Rook
	binpackEnPassant
)

func newBinpackMove(from, to rules.Square) binpackMove {
	return binpackMove(from)<<8 | binpackMove(to)<<2
}

func binpackMoveOf(move rules.Move) binpackMove {
	plain := newBinpackMove(move.From(), move.To())
	switch rook, _, castles := move.Partner(); {
	case castles:
		return binpackCastling | newBinpackMove(move.From(), rook)
	case move.IsPromotion():
		return binpackPromotion | plain | binpackMove(promotionCode(move))
	case move.IsCapture() && move.Victim() != move.To():
		return binpackEnPassant | plain
	}
	return plain
}

func findLegal(position *rules.Position, written binpackMove) (rules.Move, error) {
	var buffer [128]rules.Move
	for _, move := range position.AppendMoves(buffer[:0], rules.All) {
		if binpackMoveOf(move) == written {
			return move, nil
		}
	}
	from, to := rules.Square(written>>8%squares), rules.Square(written>>2%squares)
	return rules.NoMove, fmt.Errorf("%s%s is not a legal move in %s", from, to, position.FEN())
}

// After the stem, a move is two places: of its piece among the mover's, and of the move
// among that piece's choices. Both lists go by squares, and checks are ignored.

const mostChoices = 27 // a Queen's

func appendMovers(list []rules.Square, position *rules.Position) []rules.Square {
	for square := range position.Occupied().All() {
		if position.At(square).Side() == position.Turn() {
			list = append(list, square)
		}
	}
	return list
}

func appendChoices(list []binpackMove, position *rules.Position, from rules.Square) []binpackMove {
	kind := position.At(from).Kind()
	if kind == rules.Pawn {
		return appendPawnChoices(list, position, from)
	}
	for targets := officerTargets(position, from, kind); targets != 0; targets &= targets - 1 {
		list = append(list, newBinpackMove(from, rules.Square(bits.TrailingZeros64(targets))))
	}
	if kind != rules.Royal {
		return list
	}
	// Each right is a choice, whatever stands in its way. The long one comes first.
	castlers := rightsOf(position).castlers
	for _, corner := range slices.Backward(corners[:]) {
		if corner.side == position.Turn() && castlers>>corner.rook&1 != 0 {
			list = append(list, binpackCastling|newBinpackMove(from, corner.rook))
		}
	}
	return list
}

type step struct{ files, ranks int }

// The steps of the officers are never modified.
var (
	royalSteps  = []step{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}
	knightSteps = []step{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}
)

// from returns the square that a step leads to, if that is on the board.
func (s step) from(square rules.Square) (_ rules.Square, onBoard bool) {
	file, rank := square.File()+s.files, square.Rank()+s.ranks
	return rules.SquareAt(file, rank), uint(file) < rules.NarrowFiles && uint(rank) < rules.NarrowFiles
}

func officerTargets(position *rules.Position, from rules.Square, kind rules.Kind) (targets uint64) {
	steps := royalSteps
	switch kind {
	case rules.Knight:
		steps = knightSteps
	case chessRook:
		steps = royalSteps[:4]
	case chessBishop:
		steps = royalSteps[4:]
	}
	slides, occupied := kind != rules.Knight && kind != rules.Royal, position.Occupied()
	for _, step := range steps {
		for to, onBoard := step.from(from); onBoard; to, onBoard = step.from(to) {
			if !occupied.Has(to) || holdsEnemy(position, to) {
				targets |= 1 << to
			}
			if occupied.Has(to) || !slides {
				break
			}
		}
	}
	return targets
}

func holdsEnemy(position *rules.Position, square rules.Square) bool {
	return position.Occupied().Has(square) && position.At(square).Side() != position.Turn()
}

func appendPawnChoices(list []binpackMove, position *rules.Position, from rules.Square) []binpackMove {
	const startRank, passingRank, promotingRank, promotions = 1, 4, 6, 4
	forward, rank := 1, from.Rank()
	if position.Turn() == rules.Second {
		forward, rank = -1, rules.NarrowFiles-1-rank
	}
	var rights chessRights
	if rank == passingRank {
		rights = rightsOf(position)
	}

	var targets uint64
	occupied := position.Occupied()
	if ahead, _ := (step{0, forward}).from(from); !occupied.Has(ahead) {
		targets |= 1 << ahead
		if beyond, _ := (step{0, forward}).from(ahead); rank == startRank && !occupied.Has(beyond) {
			targets |= 1 << beyond
		}
	}
	for _, sideways := range [...]int{-1, 1} {
		to, onBoard := step{sideways, forward}.from(from)
		if onBoard && (holdsEnemy(position, to) || rights.enPassant && to == rights.passed) {
			targets |= 1 << to
		}
	}

	for ; targets != 0; targets &= targets - 1 {
		to := rules.Square(bits.TrailingZeros64(targets))
		move := newBinpackMove(from, to)
		switch {
		case rank == promotingRank:
			for kind := range binpackMove(promotions) {
				list = append(list, binpackPromotion|move|kind)
			}
		case rights.enPassant && to == rights.passed:
			list = append(list, binpackEnPassant|move)
		default:
			list = append(list, move)
		}
	}
	return list
}

// A number is written in groups of four bits from the lowest, each behind a bit that says if more follow.
const groupBits, moreGroups = 4, 1 << 4

// widthFor is the number of bits that tell so many things apart.
func widthFor(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

// A bitWriter fills bytes from their top bit.
type bitWriter struct {
	data []byte
	free int // bits in the last byte
}

func (w *bitWriter) write(value, width int) {
	for bit := width - 1; bit >= 0; bit-- {
		if w.free == 0 {
			w.data, w.free = append(w.data, 0), 8
		}
		w.free--
		w.data[len(w.data)-1] |= byte(value >> bit & 1 << w.free)
	}
}

func (w *bitWriter) writeMove(position *rules.Position, move rules.Move) {
	movers := appendMovers(make([]rules.Square, 0, maxPacked), position)
	choices := appendChoices(make([]binpackMove, 0, mostChoices), position, move.From())
	w.write(slices.Index(movers, move.From()), widthFor(len(movers)))
	w.write(slices.Index(choices, binpackMoveOf(move)), widthFor(len(choices)))
}

func (w *bitWriter) writeNumber(n uint16) {
	for ; n >= moreGroups; n >>= groupBits {
		w.write(int(moreGroups|n%moreGroups), groupBits+1)
	}
	w.write(int(n), groupBits+1)
}

// A bitReader reads what a bitWriter wrote.
type bitReader struct {
	data []byte
	at   int // in bits
}

var errChainOverruns = errors.New("a chain runs past the end of its block")

func (r *bitReader) read(width int) (value int, err error) {
	if r.at+width > 8*len(r.data) {
		return 0, errChainOverruns
	}
	for range width {
		value = value<<1 | int(r.data[r.at/8]>>(7-r.at%8)&1)
		r.at++
	}
	return value, nil
}

// readPlace reads a place among so many pieces or moves.
func (r *bitReader) readPlace(count int, of string) (int, error) {
	place, err := r.read(widthFor(count))
	if err == nil && place >= count {
		err = fmt.Errorf("it names %s %d of %d", of, place+1, count)
	}
	return place, err
}

func (r *bitReader) readMove(position *rules.Position) (rules.Move, error) {
	movers := appendMovers(make([]rules.Square, 0, maxPacked), position)
	mover, err := r.readPlace(len(movers), "piece")
	if err != nil {
		return rules.NoMove, err
	}
	choices := appendChoices(make([]binpackMove, 0, mostChoices), position, movers[mover])
	choice, err := r.readPlace(len(choices), "move")
	if err != nil {
		return rules.NoMove, err
	}
	return findLegal(position, choices[choice])
}

func (r *bitReader) readNumber() (n uint16, _ error) {
	for shift := 0; shift < 16; shift += groupBits {
		group, err := r.read(groupBits + 1)
		if err != nil {
			return 0, err
		}
		n |= uint16(group%moreGroups) << shift
		if group < moreGroups {
			return n, nil
		}
	}
	return 0, errors.New("a score is longer than 16 bits")
}

// endChain moves to the next whole byte.
func (r *bitReader) endChain() error {
	padding, err := r.read(-r.at & 7)
	if err == nil && padding != 0 {
		err = errors.New("a chain has bits left over")
	}
	return err
}
