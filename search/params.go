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
	doubleExtensionMargin
	tripleExtensionMargin
	deeperMargin
	noisyReduction
	cutNodeReduction
	stagnantReduction
	pvRelief
	forcingRelief
	bonusPerPly
	mostBonus
	malusPerPly
	mostMalus
	movesToPlanFor // the first of those for a clock
	effortTime
	unstableTime
	stableTimeStep
	paramCount
)

// Param is one adjustable number of the search.
type Param struct {
	Name            string
	Value, Min, Max int
	Step            int // a change large enough to measure
}

// NeedsClock reports whether the parameter has no effect but in a game on a clock.
func (p Param) NeedsClock() bool {
	return slices.ContainsFunc(defaultParams[movesToPlanFor:], func(other Param) bool { return other.Name == p.Name })
}

// Margins are in centipawns, per ply of depth where they scale with it.
var defaultParams = [paramCount]Param{
	aspirationWindow:      {"aspiration_window", 20, 2, 500, 5},
	reverseFutilityMargin: {"reverse_futility_margin", 78, 0, 1000, 12},
	razorMargin:           {"razor_margin", 247, 0, 2000, 40},
	nullMoveReduction:     {"null_move_reduction", 4, 1, 8, 1},      // plies
	nullMoveDivisor:       {"null_move_divisor", 210, 20, 2000, 30}, // centipawns over beta for each ply more
	futilityBase:          {"futility_base", 88, 0, 1000, 20},
	futilityMargin:        {"futility_margin", 83, 0, 1000, 15},
	lateMoveBase:          {"late_move_base", 5, 0, 100, 1}, // moves
	quietExchangeMargin:   {"quiet_exchange_margin", 55, 0, 1000, 10},
	noisyExchangeMargin:   {"noisy_exchange_margin", 100, 0, 1000, 15},
	reductionBase:         {"reduction_base", 80, 0, 300, 12},           // hundredths of a ply
	reductionDivisor:      {"reduction_divisor", 230, 50, 1000, 20},     // hundredths
	historyDivisor:        {"history_divisor", 9300, 1000, 50000, 1000}, // history points for each ply
	singularMargin:        {"singular_margin", 2, 1, 50, 1},
	deltaMargin:           {"delta_margin", 138, 0, 2000, 25},
	doubleExtensionMargin: {"double_extension_margin", 15, 0, 500, 6},
	tripleExtensionMargin: {"triple_extension_margin", 95, 0, 1000, 20},
	deeperMargin:          {"deeper_margin", 50, 0, 1000, 12},
	noisyReduction:        {"noisy_reduction", -100, -400, 200, 25}, // hundredths of a ply, as are the next
	cutNodeReduction:      {"cut_node_reduction", 95, 0, 400, 25},
	stagnantReduction:     {"not_improving_reduction", 100, 0, 400, 25},
	pvRelief:              {"pv_relief", 92, 0, 400, 25},
	forcingRelief:         {"forcing_relief", 108, 0, 400, 25},
	bonusPerPly:           {"history_bonus", 270, 100, 2000, 35}, // history points for each ply
	mostBonus:             {"history_bonus_limit", 2100, 100, 8000, 250},
	malusPerPly:           {"history_malus", 270, 100, 2000, 35},
	mostMalus:             {"history_malus_limit", 2150, 100, 8000, 250},
	movesToPlanFor:        {"moves_to_plan_for", 22, 5, 100, 3}, // in sudden death
	effortTime:            {"effort_time", 146, 105, 300, 12},   // percent of the target
	unstableTime:          {"unstable_time", 138, 100, 300, 14}, // percent, for a best move that is new
	stableTimeStep:        {"stable_time_step", 9, 0, 16, 2},    // percent less for each iteration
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
