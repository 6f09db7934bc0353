package pgn

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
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

// The parts of an evaluation, in the order of their groups.
const (
	// Tags such as [%clk 0:03:00], or a line of play in brackets, may come first.
	leadPattern  = `^(?:\[[^\]]*\] ?|\([^)]*\) ?)*`
	scorePattern = `([+-]?) ?(?:([M#])([+-]?)(\d{1,4})|(\d{1,5}[.,]\d+)|(\d{1,6}))`
	depthPattern = `(?: ?/ ?(\d{1,4})| (\d{1,4}) ?/ ?\d{1,4})?`
	timePattern  = `(?: (\d{1,7}(?:\.\d+)?)(m?s))?`
)

var evaluationPattern = regexp.MustCompile(leadPattern + scorePattern + depthPattern + timePattern + `($|[ ,;])`)

// ParseEvaluation reads the evaluation that opens a comment, if one does. It also
// knows centipawns, as in {31/12 40ms}, and two depths, as in {+0.57 17/28}.
func ParseEvaluation(comment string) (Evaluation, bool) {
	match := evaluationPattern.FindStringSubmatch(comment)
	if match == nil {
		return Evaluation{}, false
	}
	sign, mateMark, distance, pawns, centipawns := match[1]+match[3], match[2], match[4], match[5], match[6]
	depth, elapsed, unit, alone := match[7]+match[8], match[9], match[10], match[11] == ""
	// Prose has numbers too, and a draw is "1/2".
	bareNumber := depth == "" && (sign == "" || centipawns != "" || !alone && unit == "")
	doubtfulPair := centipawns != "" && unit == "" && (match[8] != "" || sign+centipawns+depth == "12")
	if bareNumber || doubtfulPair {
		return Evaluation{}, false
	}
	// The pattern admits only numbers, and a part that is absent reads as zero.
	scaled := func(text string, scale float64) int {
		value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return int(math.Round(value * scale))
	}
	score := min(scaled(pawns, 100)+scaled(centipawns, 1), mate-farthestWin-1)
	if plies := scaled(distance, 1); mateMark == "M" {
		score = mate - min(plies, farthestWin)
	} else if mateMark == "#" { // counts moves
		score = mate - min(max(2*plies-1+strings.Count(sign, "-"), 0), farthestWin)
	}
	if strings.Contains(sign, "-") {
		score = -score
	}
	milliseconds := scaled(elapsed, 1000)
	if unit == "ms" {
		milliseconds = scaled(elapsed, 1)
	}
	spent := time.Duration(milliseconds) * time.Millisecond
	return Evaluation{Score: int32(score), Depth: scaled(depth, 1), Elapsed: spent}, true
}
