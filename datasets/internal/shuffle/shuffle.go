// Package shuffle puts more items than fit in memory into a seeded random order, in
// which every order is equally likely.
//
// It shuffles as many items as fit, and writes them to scratch space as a run. At the
// end it draws each next item from a run that it picks by how many items that has left.
// So an item is written once and read once, and no total need be known beforehand.
package shuffle

import (
	"bufio"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
)

const leastBufferBytes, mostBufferBytes = 4 << 10, 256 << 10

// Scratch is space that is appended to and read at random.
type Scratch interface {
	io.Writer
	io.ReaderAt
}

// A Shuffler gathers items. Their order depends only on the seed, the memory and the items.
type Shuffler struct {
	random  *rand.Rand
	scratch Scratch
	memory  int

	// The open run holds each item behind its length.
	data   []byte
	starts []uint32
	runs   []run
}

type run struct{ items, bytes int64 }

// New returns a Shuffler that holds about so many bytes of items at a time, below 2 GiB.
func New(seed uint64, scratch Scratch, memory int) *Shuffler {
	return &Shuffler{random: rand.New(rand.NewPCG(seed, 0)), scratch: scratch, memory: memory}
}

// Add copies an item.
func (s *Shuffler) Add(item []byte) error {
	if len(s.data)+binary.MaxVarintLen32+len(item) > s.memory && len(s.data) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	if s.data == nil {
		s.data = make([]byte, 0, s.memory) // of which the system backs only what is used
	}
	s.starts = append(s.starts, uint32(len(s.data)))
	s.data = binary.AppendUvarint(s.data, uint64(len(item)))
	s.data = append(s.data, item...)
	return nil
}

// spill shuffles the open run, and writes it out.
func (s *Shuffler) spill() error {
	s.random.Shuffle(len(s.starts), func(i, j int) { s.starts[i], s.starts[j] = s.starts[j], s.starts[i] })
	w := bufio.NewWriterSize(s.scratch, min(s.memory, mostBufferBytes))
	for _, start := range s.starts {
		length, lengthBytes := binary.Uvarint(s.data[start:])
		if _, err := w.Write(s.data[start:][:lengthBytes+int(length)]); err != nil {
			return err
		}
	}
	s.runs = append(s.runs, run{items: int64(len(s.starts)), bytes: int64(len(s.data))})
	s.data, s.starts = s.data[:0], s.starts[:0]
	return w.Flush()
}

// Finish hands emit every item, each valid only during its call.
func (s *Shuffler) Finish(emit func(item []byte) error) error {
	if err := s.spill(); err != nil {
		return err
	}
	s.data, s.starts = nil, nil
	readers := s.openRuns()
	var item []byte
	for left := newUrn(s.runs); left.total() > 0; {
		r := readers[left.take(s.random.Int64N(left.total()))]
		length, err := binary.ReadUvarint(r)
		if err != nil {
			return err
		}
		item = slices.Grow(item[:0], int(length))[:length]
		if _, err := io.ReadFull(r, item); err != nil {
			return err
		}
		if err := emit(item); err != nil {
			return err
		}
	}
	return nil
}

// openRuns shares the memory out among the runs.
func (s *Shuffler) openRuns() (readers []*bufio.Reader) {
	bufferBytes := min(max(s.memory/len(s.runs), leastBufferBytes), mostBufferBytes)
	var offset int64
	for _, run := range s.runs {
		readers = append(readers, bufio.NewReaderSize(io.NewSectionReader(s.scratch, offset, run.bytes), bufferBytes))
		offset += run.bytes
	}
	return readers
}

// An urn counts the items left in each run. It is a binary tree of sums with its root
// at 1, and the runs as its second half.
type urn []int64

func newUrn(runs []run) urn {
	u := make(urn, 2*len(runs))
	for i, run := range runs {
		u[len(runs)+i] = run.items
	}
	for node := len(runs) - 1; node > 0; node-- {
		u[node] = u[2*node] + u[2*node+1]
	}
	return u
}

func (u urn) total() int64 { return u[1] }

// take removes an item by its number among those left, and returns its run.
func (u urn) take(number int64) int {
	node, runs := 1, len(u)/2
	for node < runs {
		u[node]--
		node *= 2
		if number >= u[node] {
			number -= u[node]
			node++
		}
	}
	u[node]--
	return node - runs
}
