package uci

import (
	"fmt"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/search"
)

// formatScore calls every forced win a mate, whichever rule it ends by.
func formatScore(score eval.Score) string {
	if !score.IsDecisive() {
		return fmt.Sprintf("cp %d", score)
	}
	moves := (score.Plies() + 1) / 2
	if score < 0 {
		moves = -moves
	}
	return fmt.Sprintf("mate %d", moves)
}

// formatInfo returns one "info" line for each of a result's lines.
func formatInfo(result search.Result) string {
	lines := result.Lines
	if len(lines) == 0 {
		lines = []search.Line{{Score: result.Score}}
	}
	nodesPerSecond := int64(float64(result.Nodes) / max(result.Elapsed, time.Microsecond).Seconds())
	var text strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&text, "info depth %d seldepth %d multipv %d score %s nodes %d nps %d time %d",
			result.Depth, result.SelDepth, i+1, formatScore(line.Score),
			result.Nodes, nodesPerSecond, result.Elapsed.Milliseconds())
		for ply, move := range line.Moves {
			if ply == 0 {
				text.WriteString(" pv")
			}
			text.WriteString(" " + move.String())
		}
		text.WriteByte('\n')
	}
	return text.String()
}
