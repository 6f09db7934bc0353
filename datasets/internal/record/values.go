package record

import (
	"fmt"
	"hash/fnv"
	"math"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

// ParseWhole reads a whole number from low to high. A fraction is refused: as
// a score it is probably in pawns.
func ParseWhole(column Column, cell table.Cell, low, high int) (int, error) {
	x, ok := Number(cell)
	if !ok || x != math.Trunc(x) || x < float64(low) || x > float64(high) || mayGroupThousands(cell.Text) {
		unit := ""
		if column == Score {
			unit = " of centipawns"
		}
		const fault = "%s is %s, want a whole number%s from %d to %d"
		return 0, fmt.Errorf(fault, column, Quote(cell.String()), unit, low, high)
	}
	return int(x), nil
}

// mayGroupThousands reports whether text is like "2,000" or "2.000", which is
// two in one country and two thousand in the next.
func mayGroupThousands(text string) bool {
	mark := len(text) - len(",000")
	return mark > 0 && (text[mark] == ',' || text[mark] == '.')
}

// ParseGame reads a game's number. Any other kind of name becomes a number
// that stands for it.
func ParseGame(cell table.Cell) int64 {
	if cell.Kind == table.Integer {
		return cell.Integer
	}
	name := cell.String()
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return n
	}
	const exactInFloat = 1 << 53
	if x, ok := Number(cell); ok && x == math.Trunc(x) && math.Abs(x) < exactInFloat {
		return int64(x)
	}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return int64(hash.Sum64() >> 1)
}

// ParseBool reads true or false.
func ParseBool(column Column, cell table.Cell) (bool, error) {
	if x, ok := Number(cell); ok && (x == 0 || x == 1) {
		return x == 1, nil
	}
	switch strings.ToLower(cell.Text) {
	case "true", "t", "yes", "y":
		return true, nil
	case "false", "f", "no", "n":
		return false, nil
	}
	return false, fmt.Errorf("%s is %s, want true or false", column, Quote(cell.String()))
}

// Number reads a cell as a finite number, with a decimal point or comma.
func Number(cell table.Cell) (float64, bool) {
	switch cell.Kind {
	case table.Integer:
		return float64(cell.Integer), true
	case table.Real:
		return cell.Real, true
	case table.Text:
		digits := strings.Replace(strings.Replace(cell.Text, ",", ".", 1), "−", "-", 1)
		x, err := strconv.ParseFloat(digits, 64)
		// ParseFloat also takes Go's own spellings, and words such as "inf".
		return x, err == nil && !strings.ContainsAny(digits, "xXnN_")
	default:
		return 0, false
	}
}

// terminations lists the values of the termination column, less those that a game file names.
var terminations = []rules.Termination{
	rules.Checkmate, rules.Stalemate, rules.Pawnmate, rules.SixPoint,
	rules.Repetition, rules.FiftyMoves, rules.MoveLimit, rules.InsufficientMaterial,
	rules.PerpetualCheck, rules.CheckCount, rules.Explosion,
	rules.AdjudicatedWin, rules.AdjudicatedDraw, rules.MaxPlies, rules.Unknown,
}

// ParseTermination takes the words of other tools as unknown.
func ParseTermination(text string, variant *rules.Variant) rules.Termination {
	info := variant.Info()
	named := [...]rules.Termination{info.GoalEnding, info.LeadEnding, info.ExtinctionEnding}
	for _, list := range [...][]rules.Termination{named[:], terminations} {
		for _, termination := range list {
			if text != "" && len(text) == len(termination) && strings.EqualFold(text, string(termination)) {
				return termination
			}
		}
	}
	return rules.Unknown
}
