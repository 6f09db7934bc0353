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

// check refuses the load if its first positions show that it will not fit.
func (b memoryBudget) check(positions, bytes int64) error {
	each := memoryHeadroom * float64(bytes) / float64(positions)
	need := each * float64(b.expected)
	if positions < memorySample || need <= b.bytes {
		return nil
	}
	// Advise a round number, with room for a sample whose positions are larger.
	fits := max(0.9*b.bytes/each, 1)
	unit := math.Pow(10, max(math.Floor(math.Log10(fits))-1, 0))
	return fmt.Errorf("%d positions need about %.0f MB of memory and %.0f MB is free; "+
		"sample them with --max-positions %.0f",
		b.expected, need/1e6, b.bytes/1e6, math.Floor(fits/unit)*unit)
}

// roomForSamples returns how many bytes of a network's samples stay in memory, unless that is given. It is
// half of what is spare, since the rest cost little to read from disk, and other programs may grow.
func roomForSamples(given, reserve int64) int64 {
	if given > 0 {
		return given
	}
	return max(memory.Available()-workingBytes-reserve, 0) / 2
}

// checkTrainerFits refuses a network whose training would not fit even with all its samples on disk.
func checkTrainerFits(bytes int64) error {
	if free := memory.Available(); bytes > free {
		return fmt.Errorf("training this network needs about %d MB of memory and %d MB is free; "+
			"give it fewer --hidden neurons or --royal-buckets, or raise any GOMEMLIMIT", bytes/1e6, free/1e6)
	}
	return nil
}
