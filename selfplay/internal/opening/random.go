package opening

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/sparchess/spar/internal/splitmix"
)

// randomFor returns the generator of one opening. Hashing keeps the streams of
// neighbouring seeds and numbers unrelated.
func randomFor(seed uint64, number int64) *rand.Rand {
	var key [16]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(number))
	return rand.New(rand.NewChaCha8(sha256.Sum256(key[:])))
}

// shuffled returns the i-th element of a seeded permutation of 0..n-1 without
// storing it. A Feistel network permutes a power of four, and is applied again
// until the result is in range.
func shuffled(seed uint64, i, n int) int {
	const rounds = 8
	half := (bits.Len(uint(n)) + 1) / 2
	mask := uint64(1)<<half - 1
	for x := uint64(i); ; {
		left, right, key := x>>half, x&mask, seed
		for range rounds {
			key = splitmix.Mix(key)
			left, right = right, left^splitmix.Mix(key+right)&mask
		}
		x = left<<half | right
		if x < uint64(n) {
			return int(x)
		}
	}
}
