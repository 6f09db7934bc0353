package spsa

import (
	"cmp"
	"math"
	"math/rand/v2"
)

// Spall's exponents for the decay of the gain and of the perturbation, and the
// share of the run by which the gain's decay is delayed.
const (
	gainDecay         = 0.602
	perturbationDecay = 0.101
	stability         = 0.1
)

// A trial is one iteration's experiment: two sets of values on opposite sides
// of the current ones, and how far one net win for plus moves each value.
type trial struct {
	plus, minus []float64
	gains       []float64
}

// newTrial sets up iteration k, counting from 0, of n.
func newTrial(params []Param, values []float64, learningRate float64, k, n int64, random *rand.Rand) trial {
	done, all := float64(k+1), float64(n)
	spread := math.Pow(all/done, perturbationDecay)
	decay := math.Pow((stability*all+all)/(stability*all+done), gainDecay)

	var t trial
	for i, p := range params {
		step := p.Step * float64(2*random.IntN(2)-1)
		// Rounding at random keeps whole numbers right on average, even under a
		// step of less than one.
		dither := random.Float64()
		nudged := func(by float64) float64 {
			if p.Float {
				return p.round(values[i] + by)
			}
			return p.clamp(math.Floor(values[i] + by + dither))
		}
		t.plus, t.minus = append(t.plus, nudged(spread*step)), append(t.minus, nudged(-spread*step))
		t.gains = append(t.gains, cmp.Or(p.Rate, learningRate)*decay/spread*step)
	}
	return t
}

// learn moves the values toward the side that won.
func (t trial) learn(params []Param, values []float64, netWins int) {
	for i, p := range params {
		values[i] = p.clamp(values[i] + t.gains[i]*float64(netWins))
	}
}

func (p Param) clamp(value float64) float64 {
	return min(max(value, p.Min), p.Max)
}
