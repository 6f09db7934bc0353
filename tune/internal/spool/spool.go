// Package spool keeps more short records than fit in memory, and gives them back shuffled.
//
// Records are dealt at random into pages, so a page holds few that were neighbours. Pages stay in
// memory while there is room, and go to a scratch file after that. They are read back a window at a
// time. What a window holds depends on the records and the seeds, and never on where its pages were.
package spool

import (
	"iter"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/sparchess/spar/internal/memory"
)

const (
	// MaxRecord is the length of the longest record.
	MaxRecord = 255
	// Slack is how far beyond its end a record of a window can be sliced.
	Slack = 16

	pageBytes = 64 << 10
	// openPages is the number of pages that are filled at once, and windowPages the most in a window.
	openPages, windowPages = 256, 256
	// WorkingBytes is about what a Spool needs besides the room of its Store.
	WorkingBytes = 3 * windowPages * pageBytes
)

// A Spool is a set of records. Add them all, call Finish, and then read its Windows.
type Spool struct {
	store   *Store
	random  *rand.PCG
	open    [openPages][]byte // each record follows a byte that holds its length
	pages   []page
	count   int
	windows [2]Window // one is filled while the other is read
}

// New returns an empty spool, whose pages go into a store.
func New(store *Store, seed uint64) *Spool { return &Spool{store: store, random: rand.NewPCG(seed, 0)} }

// Len returns the number of records.
func (s *Spool) Len() int { return s.count }

// Add copies a record of up to MaxRecord bytes.
func (s *Spool) Add(record []byte) error {
	open := &s.open[s.random.Uint64()%openPages]
	if len(*open)+1+len(record) > pageBytes {
		if err := s.flush(open); err != nil {
			return err
		}
	}
	*open = append(append(*open, byte(len(record))), record...)
	s.count++
	return nil
}

func (s *Spool) flush(open *[]byte) error {
	p, err := s.store.put(*open)
	s.pages, *open = append(s.pages, p), (*open)[:0]
	return err
}

// Finish ends the adding.
func (s *Spool) Finish() error {
	for i := range s.open {
		if len(s.open[i]) == 0 {
			continue
		}
		if err := s.flush(&s.open[i]); err != nil {
			return err
		}
		s.open[i] = nil
	}
	return nil
}

// Windows yields each record in one window, as the seed decides. The windows are of about one size, and
// each is valid until the next, which is read meanwhile. Only one such sequence may be in use at a time.
func (s *Spool) Windows(seed uint64) iter.Seq2[*Window, error] {
	return func(yield func(*Window, error) bool) {
		pages := slices.Clone(s.pages)
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(pages), func(i, j int) { pages[i], pages[j] = pages[j], pages[i] })
		count, filled := (len(pages)+windowPages-1)/windowPages, make(chan error, 1)
		fill := func(i int) {
			if i >= count {
				filled <- nil
				return
			}
			filled <- s.windows[i%2].fill(s.store, pages[i*len(pages)/count:(i+1)*len(pages)/count])
		}
		fill(0)
		for i := range count {
			if err := <-filled; err != nil {
				yield(nil, err)
				return
			}
			go fill(i + 1)
			if !yield(&s.windows[i%2], nil) {
				break
			}
		}
		<-filled
	}
}

// A Window is some records in memory.
type Window struct {
	data   []byte
	starts []uint32
}

// Len returns the number of records.
func (w *Window) Len() int { return len(w.starts) }

// Record returns one of them.
func (w *Window) Record(i int) []byte {
	start := w.starts[i]
	return w.data[start+1:][:w.data[start]]
}

// Fetch sets to[i] to the record at each index, and brings them into the cache. Records lie
// far apart, and fetching many before using any lets their cache misses overlap.
func (w *Window) Fetch(to [][]byte, indices []int) {
	const usualBytes = 32
	var touched byte
	for _, index := range indices {
		start := int(w.starts[index])
		touched += w.data[start] + w.data[min(start+usualBytes, len(w.data)-1)]
	}
	runtime.KeepAlive(touched)
	for i, index := range indices {
		to[i] = w.Record(index)
	}
}

func (w *Window) fill(store *Store, pages []page) error {
	size := 0
	for _, p := range pages {
		size += p.length
	}
	if cap(w.data) < size+Slack {
		w.data = memory.NewTable[byte](min(size+size/4, windowPages*pageBytes) + Slack)
	}
	w.data, w.starts = w.data[:0], w.starts[:0]
	for _, p := range pages {
		at := len(w.data)
		w.data = w.data[:at+p.length]
		if err := store.get(w.data[at:], p); err != nil {
			return err
		}
		for ; at < len(w.data); at += 1 + int(w.data[at]) {
			w.starts = append(w.starts, uint32(at))
		}
	}
	return nil
}
