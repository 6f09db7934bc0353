package pgn

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
)

// An Evaluation is what an engine thought of its move, in the comment that
// match runners write after it: {+0.35/12 0.123s} or {-M6/20 0.004s}. Scores
// are for the side that made the move.
type Evaluation struct {
	// Score is in centipawns. As everywhere in Spar, a forced win in n plies is
	// 32000 − n, and a forced loss the negative of that.
	Score int32
	Depth int
	// Elapsed is left out of the comment when zero.
	Elapsed time.Duration
}

// A score within farthestWin of mate is a forced result.
const mate, farthestWin = 32000, 1000

// String returns the text of the comment.
func (e Evaluation) String() string {
	var text string
	switch {
	case e.Score >= mate-farthestWin:
		text = fmt.Sprintf("+M%d/%d", max(mate-e.Score, 0), e.Depth)
	case e.Score <= farthestWin-mate:
		text = fmt.Sprintf("-M%d/%d", max(mate+e.Score, 0), e.Depth)
	default:
		text = fmt.Sprintf("%+.2f/%d", float64(e.Score)/100, e.Depth)
	}
	if e.Elapsed > 0 {
		text += fmt.Sprintf(" %.3fs", e.Elapsed.Seconds())
	}
	return text
}

var evaluationPattern = regexp.MustCompile(`^([+-]?)(?:M(\d{1,4})|(\d{1,5}\.\d+))/(\d{1,4})(?: (\d{1,6}(?:\.\d+)?)s)?(?:$|[ ,])`)

// ParseEvaluation reads the evaluation that opens a comment, if one does.
func ParseEvaluation(comment string) (Evaluation, bool) {
	match := evaluationPattern.FindStringSubmatch(comment)
	if match == nil {
		return Evaluation{}, false
	}
	// The pattern admits only numbers, and a part that is absent reads as zero.
	scaled := func(text string, scale float64) int {
		value, _ := strconv.ParseFloat(text, 64)
		return int(math.Round(value * scale))
	}
	score := min(scaled(match[3], 100), mate-farthestWin-1)
	if match[2] != "" {
		score = mate - min(scaled(match[2], 1), farthestWin)
	}
	if match[1] == "-" {
		score = -score
	}
	return Evaluation{Score: int32(score), Depth: scaled(match[4], 1), Elapsed: time.Duration(scaled(match[5], 1000)) * time.Millisecond}, true
}
