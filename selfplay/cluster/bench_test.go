package cluster

import (
	"context"
	"fmt"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// BenchmarkSubmitter times all that a submitter does, one job after another, for
// a job of a few games: queue it, fetch and replay it, delete it.
func BenchmarkSubmitter(b *testing.B) {
	server := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: b.TempDir()}, nil))
	defer server.Close()
	client := must(Connect(b.Context(), Access{URL: server.URL()}, nil))
	defer client.Close()
	plan := quickPlan(1)
	plan.Engines[0].Limit, plan.Adjudication = engine.Limit{Nodes: 1000}, game.Adjudication{MaxPlies: 200}

	for _, count := range []int64{4, 40} {
		b.Run(fmt.Sprintf("games=%d", count), func(b *testing.B) {
			ctx, games := b.Context(), job.Range{End: count}
			s := must(runner{client, RunSettings{Lease: DefaultLease}}.newSubmission(plan, games))
			must(0, s.onStore(ctx, func(context.Context) error { return nil }))
			sent, plies := result{Plan: s.notice.Plan}, 0
			for _, record := range play(ctx, job.Cores{Borrow: new(engine.Pool).Borrow}, plan, games).records {
				sent.add(&record)
				plies += len(record.Plies)
			}
			data := must(sent.encode())
			for b.Loop() {
				b.StopTimer()
				must(0, s.store.putOnce(ctx, resultName(games), data))
				s.inFlight = []ticket{{games: games}}
				s.delivered.Store(0)
				b.StartTimer()
				must(0, s.enqueue(ctx, games))
				must(0, s.accept(ctx, must(s.collect(ctx)), func(*game.Record) error { return nil }))
			}
			b.ReportMetric(float64(plies), "plies/job")
			b.ReportMetric(float64(len(data)), "bytes/job")
		})
	}
}
