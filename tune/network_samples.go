package tune

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/neural"
)

// maxSamplePieces is eight more than any built-in game starts with.
const maxSamplePieces = 40

// A sample is a position as its mover sees it, with its target, in 32 bytes.
type sample struct {
	low uint64 // the occupied squares of ranks 1 to 8
	// pieces is the start of its army. If that is too long, it is the army's place in a list.
	pieces [maxSamplePieces / 2]uint8
	target uint16 // the mover's share of the point
	high   uint8  // the occupied squares of rank 9
	lead   int8   // in steps of the inputs
}

// An army is the pieces of a position in the order of their squares, two to a
// byte, with the mover's as the first player's.
type army [rules.MaxSquares / 2]uint8

const sampleBytes, armyBytes = 32, rules.MaxSquares / 2

// crowded reports whether the sample's army is too long for it.
func (s *sample) crowded() bool {
	return bits.OnesCount64(s.low)+bits.OnesCount8(s.high) > maxSamplePieces
}

func (s *sample) place() int         { return int(binary.LittleEndian.Uint64(s.pieces[:])) }
func (s *sample) setPlace(place int) { binary.LittleEndian.PutUint64(s.pieces[:], uint64(place)) }

// newSample takes the first player's target. If the sample is crowded, its army needs a place.
func newSample(p *rules.Position, target float64, leadStep int) (s sample, pieces army) {
	v, mover, lead := p.Variant(), p.Turn(), p.Lead()/leadStep
	if mover == rules.Second {
		target, lead = 1-target, -lead
	}
	s.target = uint16(math.Round(target * math.MaxUint16))
	s.lead = int8(min(max(lead, math.MinInt8), math.MaxInt8))

	var board [rules.MaxSquares]rules.Piece
	var occupied [2]uint64
	for square := range p.Occupied().All() {
		piece, seen := p.At(square), v.Relative(mover, square)
		board[seen] = rules.PieceOf(piece.Side()^mover, piece.Kind())
		occupied[seen/64] |= 1 << (seen % 64)
	}
	s.low, s.high = occupied[0], uint8(occupied[1])
	count := 0
	for word, squares := range occupied {
		for ; squares != 0; squares, count = squares&(squares-1), count+1 {
			pieces[count/2] |= uint8(board[64*word+bits.TrailingZeros64(squares)]) << (count % 2 * 4)
		}
	}
	copy(s.pieces[:], pieces[:])
	return s, pieces
}

// armyList holds the armies of crowded samples. It grows by pages, so that it is never copied.
type armyList struct {
	pages []*[armiesPerPage]army
	count int
}

const armiesPerPage = 1024

// add returns the army's place.
func (l *armyList) add(pieces army) int {
	if l.count%armiesPerPage == 0 {
		l.pages = append(l.pages, new([armiesPerPage]army))
	}
	*l.at(l.count) = pieces
	l.count++
	return l.count - 1
}

func (l *armyList) at(place int) *army { return &l.pages[place/armiesPerPage][place%armiesPerPage] }

// samples is a neural.Data.
type samples struct {
	list   []sample
	armies *armyList
	inputs nnue.Inputs
	// features is indexed by whether the board is mirrored, by square and by piece.
	features *[2][128][16]neural.Feature
}

func newSamples(v *rules.Variant, mirror bool, list []sample, armies *armyList) *samples {
	s := &samples{list, armies, nnue.InputsOf(v), new([2][128][16]neural.Feature)}
	for square := range rules.Square(s.inputs.Plane) {
		shown := [2]rules.Square{square, square}
		if mirror && !v.Info().Asymmetric && square.File() < v.Files() {
			shown[1] = rules.SquareAt(v.Files()-1-square.File(), square.Rank())
		}
		for _, info := range v.Pieces() {
			for side := rules.First; side <= rules.Second; side++ {
				piece := rules.PieceOf(side, info.Kind)
				for i, at := range shown {
					own, other := s.inputs.Piece(rules.First, piece, at), s.inputs.Piece(rules.Second, piece, at)
					s.features[i][square][piece] = neural.Feature{uint16(own), uint16(other)}
				}
			}
		}
	}
	return s
}

func (s *samples) Len() int { return len(s.list) }

func (s *samples) Read(to *neural.Examples, indices []int, salt uint64) {
	// The samples lie far apart. Copying many before using any lets their cache misses overlap.
	var fetched [64]sample
	for ; len(indices) > 0; indices = indices[min(len(indices), len(fetched)):] {
		count := min(len(indices), len(fetched))
		for i, index := range indices[:count] {
			fetched[i] = s.list[index]
		}
		for i := range fetched[:count] {
			s.unpack(to, &fetched[i], &s.features[salt>>i&1])
		}
	}
}

func (s *samples) unpack(to *neural.Examples, from *sample, table *[128][16]neural.Feature) {
	pieces := from.pieces[:]
	if from.crowded() {
		pieces = s.armies.at(from.place())[:]
	}
	features, count := to.Room(rules.MaxSquares+1), uint(0)
	for word, squares := range [2]uint64{from.low, uint64(from.high)} {
		for ; squares != 0; squares, count = squares&(squares-1), count+1 {
			features[count] = table[(64*word+bits.TrailingZeros64(squares))&127][pieces[count/2]>>(count%2*4)&15]
		}
	}
	if own, ok := s.inputs.Lead(rules.First, int(from.lead)*s.inputs.LeadStep); ok {
		other, _ := s.inputs.Lead(rules.Second, int(from.lead)*s.inputs.LeadStep)
		features[count] = neural.Feature{uint16(own), uint16(other)}
		count++
	}
	to.Add(int(count), float32(from.target)/math.MaxUint16)
}
