package report

import (
	"fmt"
	"strconv"

	"github.com/sparchess/spar/selfplay/spsa"
)

// Params returns where SPSA took each parameter.
func Params(params []spsa.Tuned) *Table {
	table := NewTable("Parameter", "Start", "End", "Steps moved")
	for _, p := range params {
		start, end := strconv.FormatFloat(p.Start, 'f', -1, 64), strconv.FormatFloat(p.Value, 'f', -1, 64)
		table.Add(p.Name, start, end, fmt.Sprintf("%+.1f", (p.Value-p.Start)/p.Step))
	}
	return table
}
