package tune

import (
	"fmt"
	"math"

	"github.com/sparchess/spar/internal/memory"
)

const (
	// memorySample is how many positions it takes to know the size of the rest.
	memorySample = 2000
	// memoryHeadroom allows for the garbage of reading.
	memoryHeadroom = 1.3
	// workingBytes is what a tuning needs besides its positions.
	workingBytes = 128 << 20
)

// A memoryBudget refuses a load that will not fit, as soon as the first
// positions show how large they are.
type memoryBudget struct {
	bytes    float64
	expected int64 // positions, at most
}

func newMemoryBudget(bytes, expected int64) memoryBudget {
	if bytes <= 0 {
		free := float64(memory.Available())
		return memoryBudget{max(free-workingBytes, free/4), expected}
	}
	return memoryBudget{float64(bytes), expected}
}

func (b memoryBudget) check(positions, bytes int64) error {
	if positions < memorySample {
		return nil
	}
	return b.allow(memoryHeadroom*float64(bytes)/float64(positions), 0)
}

// allow refuses positions of a size that would not leave reserve bytes free.
func (b memoryBudget) allow(each float64, reserve int64) error {
	need := each*float64(b.expected) + float64(reserve)
	if need <= b.bytes {
		return nil
	}
	// Advise a round number, with room for a sample whose positions are larger.
	fits := max(0.9*(b.bytes-float64(reserve))/each, 1)
	unit := math.Pow(10, max(math.Floor(math.Log10(fits))-1, 0))
	return fmt.Errorf("%d positions need about %.0f MB of memory and %.0f MB is free; "+
		"sample them with --max-positions %.0f",
		b.expected, need/1e6, b.bytes/1e6, math.Floor(fits/unit)*unit)
}
