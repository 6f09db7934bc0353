package search

import (
	"math/bits"
	"sync/atomic"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
)

// bound says how a stored score relates to the true one.
type bound uint8

const (
	lowerBound bound = 1 << iota
	upperBound
	exact = lowerBound | upperBound

	generationStep = 4 // generations count in the bits above those
)

// An entry keeps the whole hash, so that its move can be played without generating any. It keeps
// it as the difference from the contents, so that one which two threads have each half written matches nothing.
type entry struct{ lock, contents uint64 }

// contents are a move, and above it a score, a depth and the flags.
type contents uint64

func (c contents) move() rules.Move { return rules.Move(c) }
func (c contents) depth() int       { return int(uint8(c >> 48)) }
func (c contents) flags() uint8     { return uint8(c >> 56) }

func (e *entry) load() (rules.Hash, contents) {
	c := atomic.LoadUint64(&e.contents)
	return rules.Hash(atomic.LoadUint64(&e.lock) ^ c), contents(c)
}

// bucket is half a cache line.
type bucket [2]entry

const (
	bucketBytes       = 32
	defaultTableBytes = 16 << 20
)

// table is the transposition table.
type table struct {
	buckets    []bucket
	generation uint8
	shared     bool // between threads, whose stores must be atomic
}

// TableBytesFor returns a table size that suits a game played under the limits:
// large enough to serve, and small enough to clear cheaply and stay in cache.
func TableBytesFor(limits Limits) int {
	const bytesPerNode, smallest = 32, 16 << 10
	nodes := min(limits.nodesAllowed(), defaultTableBytes/bytesPerNode)
	if limits.Depth > 0 {
		nodes = min(nodes, 64<<min(limits.Depth, 20)) // each ply about doubles the tree
	}
	return max(smallest, int(nodes)*bytesPerNode)
}

func newTable(bytes int) table {
	return table{buckets: memory.NewTable[bucket](max(1, bytes/bucketBytes))}
}

func (t *table) clear() {
	clear(t.buckets)
	t.generation = 0
}

func (t *table) bucket(hash rules.Hash) *bucket {
	index, _ := bits.Mul64(uint64(hash), uint64(len(t.buckets)))
	return &t.buckets[index]
}

func (t *table) prefetch(hash rules.Hash) { memory.Prefetch(&t.bucket(hash)[0].lock) }

// record is what the table remembers of a position. The zero value is a miss.
type record struct {
	move  rules.Move
	score eval.Score
	depth int
	bound bound
}

// settles reports whether the score decides a search of the window.
func (r record) settles(alpha, beta eval.Score) bool {
	return r.bound&lowerBound != 0 && r.score >= beta || r.bound&upperBound != 0 && r.score <= alpha
}

// refine returns the better guess of the stored score and a static one.
func (r record) refine(static eval.Score) eval.Score {
	if r.settles(static, static) {
		return r.score
	}
	return static
}

func (t *table) probe(hash rules.Hash, height int) record {
	b := t.bucket(hash)
	stored, c := b[0].load()
	if stored != hash {
		if stored, c = b[1].load(); stored != hash {
			return record{}
		}
	}
	score := shiftWin(eval.Score(int16(c>>32)), -height)
	return record{c.move(), score, c.depth(), bound(c.flags()) & exact}
}

func (t *table) store(hash rules.Hash, height int, r record) {
	b := t.bucket(hash)
	e := &b[0]
	stored, old := e.load()
	if other, c := b[1].load(); stored != hash && (other == hash || t.worth(c) < t.worth(old)) {
		e, stored, old = &b[1], other, c
	}
	if stored == hash {
		if r.bound != exact && r.depth+4 <= t.worth(old) {
			return
		}
		if r.move == rules.NoMove {
			r.move = old.move()
		}
	}
	flags := t.generation | uint8(r.bound)
	score := uint16(shiftWin(r.score, height))
	c := uint64(r.move) | uint64(score)<<32 | uint64(uint8(r.depth))<<48 | uint64(flags)<<56
	if t.shared {
		atomic.StoreUint64(&e.contents, c)
		atomic.StoreUint64(&e.lock, uint64(hash)^c)
	} else {
		*e = entry{uint64(hash) ^ c, c}
	}
}

// worth ranks entries for replacement: depth, less four plies for each search since.
func (t *table) worth(c contents) int {
	return c.depth() - int(t.generation-c.flags()&^(generationStep-1))
}

// shiftWin brings a forced result the given plies nearer. The table counts them
// from the position, and the search from the root.
func shiftWin(score eval.Score, plies int) eval.Score {
	switch {
	case !score.IsDecisive():
		return score
	case score > 0:
		return score + eval.Score(plies)
	default:
		return score - eval.Score(plies)
	}
}
