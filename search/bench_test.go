package search_test

import (
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

func BenchmarkSearch(b *testing.B) {
	for _, name := range []string{"quangtrung", "princes", "chess"} {
		b.Run(name, func(b *testing.B) {
			v, _ := rules.ParseVariant(name)
			var nodes, seconds float64
			for b.Loop() {
				result, err := search.Bench(b.Context(), eval.Material(v), search.BenchDepth, nil)
				if err != nil {
					b.Fatal(err)
				}
				nodes, seconds = nodes+float64(result.Nodes), seconds+result.Seconds
			}
			b.ReportMetric(nodes/1e6/seconds, "Mnodes/s")
			b.ReportMetric(nodes/float64(b.N), "nodes")
		})
	}
}
