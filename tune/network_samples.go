package tune

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/neural"
)

const (
	sampleBytes, factBytes = 32, 2
	// maxSamplePieces is eight more than any built-in game starts with.
	maxSamplePieces = 40
)

// A sample is a position as its mover sees it, with its target, in 32 bytes.
type sample struct {
	low uint64 // the occupied squares of ranks 1 to 8
	// pieces holds those on the squares in order, two to a byte. For a position
	// that does not fit, it holds the place and the length of its facts in a list.
	pieces [maxSamplePieces / 2]uint8
	target uint16 // the mover's share of the point
	high   uint8  // the occupied squares of rank 9
	lead   int8   // in steps of the inputs
}

func (s *sample) crowded() bool { return s.low == 0 && s.high == 0 }

func (s *sample) place() (first, count int) {
	return int(binary.LittleEndian.Uint64(s.pieces[:])), int(binary.LittleEndian.Uint16(s.pieces[8:]))
}

func (s *sample) setPlace(first, count int) {
	binary.LittleEndian.PutUint64(s.pieces[:], uint64(first))
	binary.LittleEndian.PutUint16(s.pieces[8:], uint16(count))
}

// newSample takes the first player's target. If the sample is crowded, its facts are added to a list.
func newSample(p *rules.Position, target float64, leadStep int, list []rules.Fact) (s sample, _ []rules.Fact) {
	v, mover, lead := p.Variant(), p.Turn(), p.Lead()/leadStep
	if mover == rules.Second {
		target, lead = 1-target, -lead
	}
	s.target = uint16(math.Round(target * math.MaxUint16))
	s.lead = int8(min(max(lead, math.MinInt8), math.MaxInt8))

	const packedSquares, packedKinds = 72, 8
	first := len(list)
	list = p.AppendFacts(list)
	facts := list[first:]
	fits := len(facts) <= maxSamplePieces
	for i, fact := range facts {
		facts[i] = v.FactFor(mover, fact)
		kind := fact.Piece.Kind()
		fits = fits && facts[i].Place < packedSquares && kind != rules.NoKind && kind < packedKinds
	}
	if !fits {
		s.setPlace(first, len(facts))
		return s, list
	}
	var board [packedSquares]uint8
	var occupied [2]uint64
	for _, fact := range facts {
		board[fact.Place] = uint8(fact.Piece.Side())*packedKinds + uint8(fact.Piece.Kind())
		occupied[fact.Place/64] |= 1 << (fact.Place % 64)
	}
	s.low, s.high = occupied[0], uint8(occupied[1])
	count := 0
	for word, squares := range occupied {
		for ; squares != 0; squares, count = squares&(squares-1), count+1 {
			s.pieces[count/2] |= board[64*word+bits.TrailingZeros64(squares)] << (count % 2 * 4)
		}
	}
	return s, list[:first]
}

// factList holds the facts of crowded samples. It grows by pages, so that it is never copied.
type factList struct {
	pages []*[factsPerPage]rules.Fact
	count int
}

const factsPerPage = 1 << 16

// add returns the place of the first fact.
func (l *factList) add(facts []rules.Fact) int {
	if l.count+len(facts) >= len(l.pages)*factsPerPage {
		l.count = len(l.pages) * factsPerPage
		l.pages = append(l.pages, new([factsPerPage]rules.Fact))
	}
	l.count += copy(l.at(l.count, len(facts)), facts)
	return l.count - len(facts)
}

func (l *factList) at(first, count int) []rules.Fact {
	return l.pages[first/factsPerPage][first%factsPerPage:][:count]
}

// featureTable is indexed as a fact is. One that has no input has noFeature.
type featureTable [rules.PieceCount][rules.Places]neural.Feature

var noFeature = neural.Feature{math.MaxUint16, math.MaxUint16}

// samples is a neural.Data.
type samples struct {
	list     []sample
	facts    *factList
	inputs   nnue.Inputs
	features *[2]featureTable // by whether the board is mirrored
}

func newSamples(v *rules.Variant, mirror bool, list []sample, facts *factList) *samples {
	s := &samples{list, facts, nnue.InputsOf(v), new([2]featureTable)}
	for i := range s.features {
		for piece := range s.features[i] {
			for place := range s.features[i][piece] {
				s.features[i][piece][place] = noFeature
			}
		}
		for _, fact := range v.Facts() {
			shown, square := fact, rules.Square(fact.Place)
			if i == 1 && mirror && !v.Info().Asymmetric && fact.Piece.Kind() != rules.NoKind && square < rules.MaxSquares {
				shown = rules.OnSquare(fact.Piece, rules.SquareAt(v.Files()-1-square.File(), square.Rank()))
			}
			own, _ := s.inputs.Of(rules.First, shown)
			other, _ := s.inputs.Of(rules.Second, shown)
			s.features[i][fact.Piece][fact.Place] = neural.Feature{uint16(own), uint16(other)}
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

func (s *samples) unpack(to *neural.Examples, from *sample, table *featureTable) {
	features, count := to.Room(rules.Places*2), uint(0)
	if from.crowded() {
		for _, fact := range s.facts.at(from.place()) {
			if feature := table[fact.Piece][fact.Place]; feature != noFeature && int(count) < len(features)-1 {
				features[count] = feature
				count++
			}
		}
	}
	for word, squares := range [2]uint64{from.low, uint64(from.high)} {
		for ; squares != 0; squares, count = squares&(squares-1), count+1 {
			code := from.pieces[count/2] >> (count % 2 * 4) & 15
			features[count] = table[rules.PieceOf(rules.Side(code/8), rules.Kind(code%8))][64*word+bits.TrailingZeros64(squares)]
		}
	}
	if own, ok := s.inputs.Lead(rules.First, int(from.lead)*s.inputs.LeadStep); ok {
		other, _ := s.inputs.Lead(rules.Second, int(from.lead)*s.inputs.LeadStep)
		features[count] = neural.Feature{uint16(own), uint16(other)}
		count++
	}
	to.Add(int(count), float32(from.target)/math.MaxUint16)
}
