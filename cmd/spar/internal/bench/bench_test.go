package bench_test

import (
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/bench"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func BenchmarkSearch(b *testing.B) {
	for _, name := range []string{"quangtrung", "princes", "chess"} {
		b.Run(name, func(b *testing.B) {
			v, _ := rules.ParseVariant(name)
			var nodes, seconds float64
			for b.Loop() {
				result, err := bench.Run(b.Context(), eval.Material(v), bench.Depth, nil)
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

func TestTheNodeCountRepeats(t *testing.T) {
	weights := eval.Material(rules.Variants()[0])
	count := func(depth int) int64 {
		result, err := bench.Run(t.Context(), weights, depth, nil)
		if err != nil {
			t.Fatal(err)
		}
		return result.Nodes
	}
	if first, second, deeper := count(2), count(2), count(3); first != second || deeper <= first {
		t.Errorf("counted %d and %d nodes, and %d a ply deeper", first, second, deeper)
	}
}
