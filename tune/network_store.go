package tune

import (
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"math"
	"runtime"

	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/tune/internal/neural"
	"github.com/sparchess/spar/tune/internal/spool"
)

// A sampleStore is a network's data. It gathers the batches of a load.
type sampleStore struct {
	train, holdout samples
	pages          *spool.Store
	seen           map[uint64]struct{} // the fingerprints of games, while loading
	bytes          int64

	losses                  losses // sums, over the held-out samples
	unscored, repeatedGames int64
	checksum                uint64
}

func newSampleStore(codec *sampleCodec, pages *spool.Store, mirror bool, seed uint64) *sampleStore {
	return &sampleStore{
		train:   samples{spool.New(pages, seed), codec, mirror && !codec.variant.Info().Asymmetric},
		holdout: samples{spool.New(pages, seed), codec, false},
		pages:   pages, seen: map[uint64]struct{}{},
	}
}

func (st *sampleStore) len() int { return st.train.Len() + st.holdout.Len() }

func (st *sampleStore) add(b *sampleBatch) error {
	const collectEvery = 1 << 20 // samples
	if st.len()/collectEvery != (st.len()+len(b.bounds))/collectEvery {
		runtime.GC() // or the garbage of reading would grow as large as the samples
	}
	for _, game := range b.games {
		if !st.admit(game) {
			continue
		}
		if err := st.addGame(b, game); err != nil {
			return err
		}
	}
	return nil
}

// admit reports whether a game is new. Different games often share a position
// or two, and a file may hold no more of each.
func (st *sampleStore) admit(game sampledGame) bool {
	const leastPositions = 3
	if game.end-game.first < leastPositions {
		return true
	}
	if _, seen := st.seen[game.fingerprint]; seen {
		st.repeatedGames++
		return false
	}
	st.seen[game.fingerprint] = struct{}{}
	return true
}

func (st *sampleStore) addGame(b *sampleBatch, game sampledGame) error {
	set := st.train
	if game.held {
		set = st.holdout
	}
	for i := game.first; i < game.end; i++ {
		if err := set.Add(b.samples[b.bounds[i]:b.bounds[i+1]]); err != nil {
			return err
		}
	}
	all := b.samples[b.bounds[game.first]:b.bounds[game.end]]
	st.bytes += int64(len(all) + game.end - game.first)
	st.losses.start += game.losses.start
	st.losses.evenGuess += game.losses.evenGuess
	st.unscored += game.unscored
	st.checksum = splitmix.Mix(st.checksum+uint64(crc32.ChecksumIEEE(all))) + uint64(st.holdout.Len())
	return nil
}

func (st *sampleStore) finish() error {
	st.seen = nil
	if err := st.train.Finish(); err != nil {
		return err
	}
	return st.holdout.Finish()
}

// explain says how much room would do, if an error is the disk's.
func (st *sampleStore) explain(err error, expected, room int64) error {
	if !errors.Is(err, spool.ErrDisk) {
		return err
	}
	need := float64(st.bytes)/float64(max(st.len(), 1))*float64(expected) - float64(room)
	return fmt.Errorf("%w; the positions that do not fit in memory need up to %.0f MB there, "+
		"so make room, give --out on another disk, or sample them with --max-positions",
		err, math.Ceil(max(need, 1)/1e6))
}

// samples is a neural.Data.
type samples struct {
	*spool.Spool
	codec  *sampleCodec
	mirror bool // half of them are shown with left and right exchanged
}

func (s samples) Windows(seed uint64) iter.Seq2[neural.Window, error] {
	return func(yield func(neural.Window, error) bool) {
		for window, err := range s.Spool.Windows(seed) {
			if !yield(sampleWindow{window, s.codec, s.mirror}, err) {
				return
			}
		}
	}
}

type sampleWindow struct {
	*spool.Window
	codec  *sampleCodec
	mirror bool
}

func (w sampleWindow) Read(to *neural.Examples, indices []int, salt uint64) {
	var found [64][]byte
	for len(indices) > 0 {
		count := min(len(indices), len(found))
		w.Fetch(found[:], indices[:count])
		flips := uint64(0)
		if w.mirror {
			flips = splitmix.Mix(salt + uint64(len(indices)))
		}
		for i, sample := range found[:count] {
			w.codec.unpack(to, sample, flips>>i)
		}
		indices = indices[count:]
	}
}
