package tune

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/neural"
)

// A sampleCodec packs a game's positions, as their movers see them, and unpacks them as a network's
// examples. A sample takes at most 28 bytes in chess, and under 255 in any game. It holds:
//
//   - the mover's target in two bytes, and each side's royal square in one;
//   - the mover's lead in one, if the game has leads;
//   - a bit for each square that is occupied;
//   - a code of codeBits for each piece on the board, in the order of the squares;
//   - two bytes for each kind in a hand, and for a side's checks: the [rules.Piece] and its count.
type sampleCodec struct {
	variant *rules.Variant
	inputs  nnue.Inputs

	squaresAt, codesAt int       // in a sample
	squareMasks        [2]uint64 // the bits of two words that are squares
	codeBits           uint
	mostFeatures       int
	codes              [rules.PieceCount]uint8

	pieces  [4]pieceFeatures                   // by the views that are mirrored
	counts  [rules.PieceCount][]neural.Feature // for a count of one, two and so on
	views   [2][2][nnue.NoRoyal + 1]sampleView // by whether the board is flipped, side and royal square
	outputs [rules.MaxSquares + 1]uint8        // by the pieces on the board
}

// pieceFeatures is indexed by code and square.
type pieceFeatures [rules.PieceCount][128]neural.Feature

type sampleView struct{ bucket, mirrored uint8 }

const royalsAt, leadAt = 2, 4 // in a sample

func newSampleCodec(v *rules.Variant, l *nnue.Layout) *sampleCodec {
	c := &sampleCodec{variant: v, inputs: l.Inputs, squaresAt: leadAt + min(l.Inputs.Leads, 1)}
	c.codesAt, c.codeBits = c.squaresAt+(int(v.TableLength())+7)/8, uint(bits.Len(uint(l.Planes-1)))
	c.mostFeatures = l.Plane + l.Rows - l.Planes*l.Plane
	for i, piece := range v.Pieces() {
		c.codes[rules.PieceOf(rules.First, piece.Kind)] = uint8(2 * i)
		c.codes[rules.PieceOf(rules.Second, piece.Kind)] = uint8(2*i + 1)
	}
	for _, fact := range v.Facts() {
		if !isOnBoard(fact) {
			c.counts[fact.Piece] = append(c.counts[fact.Piece], c.feature(fact, 0))
			continue
		}
		c.squareMasks[fact.Place/64] |= 1 << (fact.Place % 64)
		for mirrors := range c.pieces {
			c.pieces[mirrors][c.codes[fact.Piece]][fact.Place] = c.feature(fact, mirrors)
		}
	}
	for side := rules.First; side <= rules.Second; side++ {
		for _, s := range append(slices.Collect(v.Squares().All()), nnue.NoRoyal) {
			opposite := rules.Square(l.Inputs.Mirror(rules.OnSquare(rules.PieceOf(side, rules.Royal), s)).Place)
			c.views[0][side][s] = sampleViewOf(l.View(side, s), 0)
			c.views[1][side][s] = sampleViewOf(l.View(side, opposite), 1)
		}
	}
	for pieces := range c.outputs {
		c.outputs[pieces] = uint8(l.Output(pieces))
	}
	return c
}

func isOnBoard(fact rules.Fact) bool {
	return fact.Piece.Kind() != rules.NoKind && fact.Place < rules.MaxSquares
}

// sampleViewOf returns how a sample is read, for a view of a board that is flipped (1) or not (0).
func sampleViewOf(view nnue.View, flipped uint8) sampleView {
	if view.Mirrored {
		flipped ^= 1
	}
	return sampleView{uint8(view.Bucket), flipped}
}

func (c *sampleCodec) feature(fact rules.Fact, mirrors int) neural.Feature {
	own, _ := c.inputs.Seen(rules.First, mirrors&1 != 0, fact)
	other, _ := c.inputs.Seen(rules.Second, mirrors&2 != 0, fact)
	return neural.Feature{uint16(own), uint16(other)}
}

// appendSample leaves the target to setTarget.
func (c *sampleCodec) appendSample(to []byte, p *rules.Position) []byte {
	mover, lead := p.Turn(), p.Lead()/c.inputs.LeadStep
	if mover == rules.Second {
		lead = -lead
	}
	var (
		storage  [rules.MaxSquares]rules.Fact
		board    [128]uint8
		counts   [rules.PieceCount]uint8
		occupied [2]uint64
		counted  bool
	)
	royals := [2]byte{byte(nnue.NoRoyal), byte(nnue.NoRoyal)}
	for _, fact := range p.AppendFacts(storage[:0]) {
		switch fact = c.variant.FactFor(mover, fact); {
		case fact.Piece.Kind() == rules.NoKind:
			counts[fact.Piece], counted = fact.Place, true
		case fact.Place >= rules.MaxSquares:
			counts[fact.Piece], counted = counts[fact.Piece]+1, true
		default:
			board[fact.Place] = c.codes[fact.Piece]
			occupied[fact.Place/64] |= 1 << (fact.Place % 64)
			if fact.Piece.Kind() == rules.Royal {
				royals[fact.Piece.Side()] = fact.Place
			}
		}
	}

	start := len(to)
	to = append(to, 0, 0, royals[0], royals[1])
	if c.inputs.Leads > 0 {
		to = append(to, byte(min(max(lead, math.MinInt8), math.MaxInt8)))
	}
	to = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(to, occupied[0]), occupied[1])
	to = c.appendCodes(to[:start+c.codesAt], &board, occupied)
	for piece := 0; counted && piece < len(counts); piece++ {
		if counts[piece] > 0 {
			to = append(to, byte(piece), counts[piece])
		}
	}
	return to
}

// setTarget gives a sample the first player's share of the point.
func setTarget(sample []byte, mover rules.Side, target float64) {
	if mover == rules.Second {
		target = 1 - target
	}
	binary.LittleEndian.PutUint16(sample, uint16(math.Round(target*math.MaxUint16)))
}

func (c *sampleCodec) appendCodes(to []byte, board *[128]uint8, occupied [2]uint64) []byte {
	var pending, count uint
	for word, squares := range occupied {
		for ; squares != 0; squares &= squares - 1 {
			pending |= uint(board[64*word+bits.TrailingZeros64(squares)]) << count
			count += c.codeBits
			if count >= 8 {
				to, pending, count = append(to, byte(pending)), pending>>8, count-8
			}
		}
	}
	if count > 0 {
		to = append(to, byte(pending))
	}
	return to
}

// unpack adds a sample to some examples, with left and right exchanged if flipped is 1.
// It reads whole words, and so needs 16 bytes of capacity beyond the sample.
func (c *sampleCodec) unpack(to *neural.Examples, sample []byte, flipped uint64) {
	views, padded := &c.views[flipped&1], sample[:len(sample)+16]
	own, other := views[0][sample[royalsAt]], views[1][sample[royalsAt+1]]
	features := to.Room(c.mostFeatures)
	pieces := c.unpackPieces(features, padded, &c.pieces[own.mirrored|other.mirrored<<1])
	example := neural.Example{
		Target:  float32(binary.LittleEndian.Uint16(sample)) / math.MaxUint16,
		Buckets: [2]uint8{own.bucket, other.bucket}, Output: c.outputs[pieces],
	}
	count := pieces
	if c.inputs.Leads > 0 && sample[leadAt] != 0 {
		lead := int(int8(sample[leadAt])) * c.inputs.LeadStep
		own, _ := c.inputs.Lead(rules.First, lead)
		other, _ := c.inputs.Lead(rules.Second, lead)
		features[count] = neural.Feature{uint16(own), uint16(other)}
		count++
	}
	if counts := sample[c.codesAt+(pieces*int(c.codeBits)+7)/8:]; len(counts) > 0 {
		count += c.unpackCounts(features[count:], counts)
	}
	to.Add(count, example)
}

// unpackPieces returns how many features it wrote.
func (c *sampleCodec) unpackPieces(features []neural.Feature, sample []byte, table *pieceFeatures) int {
	occupied := sample[c.squaresAt:][:16]
	low, high := binary.LittleEndian.Uint64(occupied), binary.LittleEndian.Uint64(occupied[8:])
	low, high = low&c.squareMasks[0], high&c.squareMasks[1]
	count, width := bits.OnesCount64(low)+bits.OnesCount64(high), c.codeBits%8
	var codes [128]uint8
	for i := 0; i < count; i += 8 { // Eight codes take whole bytes.
		eight := binary.LittleEndian.Uint64(sample[c.codesAt+i/8*int(width):])
		binary.LittleEndian.PutUint64(codes[i:], spread(eight, width))
	}
	i := 0
	for ; low != 0; low, i = low&(low-1), i+1 {
		features[i] = table[codes[i&127]%rules.PieceCount][bits.TrailingZeros64(low)&63]
	}
	for ; high != 0; high, i = high&(high-1), i+1 {
		features[i] = table[codes[i&127]%rules.PieceCount][64+bits.TrailingZeros64(high)&63]
	}
	return count
}

// spread gives a byte to each of the first eight fields of a word, which are of a width in bits.
func spread(word uint64, width uint) uint64 {
	const halves, quarters, eighths = 1, 0x0000_0001_0000_0001, 0x0001_0001_0001_0001
	four, two, one := (uint64(1)<<(4*width)-1)*halves, (uint64(1)<<(2*width)-1)*quarters, (uint64(1)<<width-1)*eighths
	word = word&four | word>>(4*width)&four<<32
	word = word&two | word>>(2*width)&two<<16
	return word&one | word>>width&one<<8
}

// unpackCounts returns how many features it wrote. A count beyond the inputs has none.
func (c *sampleCodec) unpackCounts(features []neural.Feature, counts []byte) (written int) {
	for ; len(counts) > 0; counts = counts[2:] {
		piece, count := rules.Piece(counts[0]), int(counts[1])
		known := c.counts[piece][:min(count, len(c.counts[piece]))]
		if piece.Kind() == rules.NoKind {
			known = known[min(count-1, len(known)):]
		}
		written += copy(features[written:], known)
	}
	return written
}
