package search

import (
	"math/bits"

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

	generationStep = 4 // generations count in the bits above the bound
)

// entry keeps the whole hash, so that its move can be played without generating any.
type entry struct {
	hash  rules.Hash
	move  rules.Move
	score int16
	depth uint8
	flags uint8 // generation and bound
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

func (t *table) prefetch(hash rules.Hash) { memory.Prefetch((*uint64)(&t.bucket(hash)[0].hash)) }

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
	e := &b[0]
	if e.hash != hash {
		e = &b[1]
		if e.hash != hash {
			return record{}
		}
	}
	return record{e.move, shiftWin(eval.Score(e.score), -height), int(e.depth), bound(e.flags) & exact}
}

func (t *table) store(hash rules.Hash, height int, r record) {
	b := t.bucket(hash)
	e := &b[0]
	if e.hash != hash && (b[1].hash == hash || t.worth(&b[1]) < t.worth(e)) {
		e = &b[1]
	}
	if e.hash == hash {
		if r.bound != exact && r.depth+4 <= t.worth(e) {
			return
		}
		if r.move == rules.NoMove {
			r.move = e.move
		}
	}
	*e = entry{hash, r.move, int16(shiftWin(r.score, height)), uint8(r.depth), t.generation | uint8(r.bound)}
}

// worth ranks entries for replacement: depth, less a few plies for each search since.
func (t *table) worth(e *entry) int {
	return int(e.depth) - int(t.generation-e.flags&^uint8(exact))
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
