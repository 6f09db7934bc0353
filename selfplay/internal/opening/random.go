package opening

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// randomFor returns the generator of one opening. Hashing keeps the streams of
// neighbouring seeds and numbers unrelated.
func randomFor(seed uint64, number int64) *rand.Rand {
	var key [16]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(number))
	return rand.New(rand.NewChaCha8(sha256.Sum256(key[:])))
}

// Mix is the SplitMix64 step: a bijection in which every bit of x moves every
// bit of the result.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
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
			key = Mix(key)
			left, right = right, left^Mix(key+right)&mask
		}
		if x = left<<half | right; x < uint64(n) {
			return int(x)
		}
	}
}
