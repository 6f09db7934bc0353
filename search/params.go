package search

import (
	"fmt"
	"slices"
	"strings"
)

type paramID uint8

const (
	aspirationWindow paramID = iota
	reverseFutilityMargin
	razorMargin
	nullMoveReduction
	nullMoveDivisor
	futilityBase
	futilityMargin
	lateMoveBase
	quietExchangeMargin
	noisyExchangeMargin
	reductionBase
	reductionDivisor
	historyDivisor
	singularMargin
	deltaMargin
	paramCount
)

// Param is one adjustable number of the search.
type Param struct {
	Name            string
	Value, Min, Max int
	Step            int // a change large enough to measure
}

// Margins are in centipawns, per ply of depth where they scale with it.
var defaultParams = [paramCount]Param{
	aspirationWindow:      {"aspiration_window", 20, 2, 500, 5},
	reverseFutilityMargin: {"reverse_futility_margin", 80, 0, 1000, 12},
	razorMargin:           {"razor_margin", 260, 0, 2000, 40},
	nullMoveReduction:     {"null_move_reduction", 4, 1, 8, 1},      // plies
	nullMoveDivisor:       {"null_move_divisor", 200, 20, 2000, 30}, // centipawns over beta for each ply more
	futilityBase:          {"futility_base", 90, 0, 1000, 20},
	futilityMargin:        {"futility_margin", 90, 0, 1000, 15},
	lateMoveBase:          {"late_move_base", 5, 0, 100, 1}, // moves
	quietExchangeMargin:   {"quiet_exchange_margin", 55, 0, 1000, 10},
	noisyExchangeMargin:   {"noisy_exchange_margin", 100, 0, 1000, 15},
	reductionBase:         {"reduction_base", 80, 0, 300, 12},           // hundredths of a ply
	reductionDivisor:      {"reduction_divisor", 230, 50, 1000, 20},     // hundredths
	historyDivisor:        {"history_divisor", 9000, 1000, 50000, 1000}, // history points for each ply
	singularMargin:        {"singular_margin", 2, 1, 50, 1},
	deltaMargin:           {"delta_margin", 150, 0, 2000, 25},
}

// retiredParam has no effect, but files that releases wrote name it.
const retiredParam = "measured_share"

// Params lists the adjustable numbers with their defaults. [ParseOptions] sets them.
func Params() []Param { return slices.Clone(defaultParams[:]) }

// params holds a value for each adjustable number.
type params struct {
	values  [paramCount]int
	neutral bool
}

func newParams() params {
	var p params
	for id, param := range defaultParams {
		p.values[id] = param.Value
	}
	return p
}

// set changes the parameter with the given name, in any letter case.
func (p *params) set(name string, value int) error {
	if name == Neutral {
		p.neutral = value != 0
		return nil
	}
	if strings.EqualFold(name, retiredParam) {
		return nil
	}
	var names []string
	for id, param := range defaultParams {
		if strings.EqualFold(param.Name, name) {
			if value < param.Min || value > param.Max {
				return fmt.Errorf("%s must be from %d to %d, not %d", param.Name, param.Min, param.Max, value)
			}
			p.values[id] = value
			return nil
		}
		names = append(names, param.Name)
	}
	return fmt.Errorf("no search parameter %q; there are %s", name, strings.Join(names, ", "))
}
