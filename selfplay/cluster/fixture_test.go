package cluster

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

const anyLoopbackPort = "127.0.0.1:0"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var chess = must(rules.ParseVariant("chess"))

func quickPlan(seed uint64) *job.Plan {
	weights := eval.Material(chess)
	return &job.Plan{
		Variant: chess, Seed: seed, Engines: []engine.Spec{{Name: "spar", Weights: weights, Limit: engine.Limit{Depth: 1}}},
		Round: [][2]int{{0, 0}}, Openings: &opening.Spec{RandomPlies: 6}, Judge: weights, Adjudication: game.Adjudication{MaxPlies: 16},
	}
}

// fixture is a server, and all that its clients have said.
type fixture struct {
	*testing.T
	access  Access
	timeout time.Duration

	mu       sync.Mutex
	messages []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	server := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir()}, nil))
	t.Cleanup(server.Close)
	return &fixture{T: t, access: Access{URL: server.URL()}}
}

func (f *fixture) connect() *Client {
	client := &Client{build: job.ThisBuild(), tick: 50 * time.Millisecond, timeout: cmp.Or(f.timeout, requestTimeout), notify: func(message string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.messages = append(f.messages, message)
	}}
	must(0, client.connect(f.Context(), f.access, isLoopback))
	f.Cleanup(client.Close)
	return client
}

// work starts a worker, which the end of the test stops.
func (f *fixture) work(client *Client, settings WorkerSettings) {
	var running sync.WaitGroup
	running.Go(func() { _ = client.Work(f.Context(), settings) })
	f.Cleanup(running.Wait)
}

func (f *fixture) until(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("waited in vain for %s", what)
		}
	}
}

func (f *fixture) untilSaid(text string) {
	f.Helper()
	f.until(text, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return slices.ContainsFunc(f.messages, func(message string) bool { return strings.Contains(message, text) })
	})
}

// played is the outcome of a run: its games, with their timings wiped.
type played struct {
	records []game.Record
	err     error
}

func play(ctx context.Context, runner job.Runner, plan *job.Plan, games job.Range) (p played) {
	p.err = runner.Run(ctx, plan, games, func(record *game.Record) error {
		for i := range record.Plies {
			record.Plies[i].Elapsed = 0
		}
		p.records = append(p.records, *record)
		return nil
	})
	return p
}

// submit starts a run. The function that it returns waits for its end, and
// checks that it played the local pool's games.
func (f *fixture) submit(runner job.Runner, plan *job.Plan, games job.Range) (finish func()) {
	done := make(chan played, 1)
	go func() { done <- play(f.Context(), runner, plan, games) }()
	return func() {
		f.Helper()
		if got, want := <-done, play(f.Context(), job.Cores{Borrow: new(engine.Pool).Borrow}, plan, games); got.err != nil || !reflect.DeepEqual(got, want) {
			f.Errorf("%d games that differ from the %d of a local run: %v", len(got.records), len(want.records), got.err)
		}
	}
}

// spy returns the store of the first run to announce itself.
func (f *fixture) spy() (*Client, runNotice, *runStore) {
	client, notices := f.connect(), make(chan runNotice, 1)
	defer must(listen(client, runsSubject, func(notice runNotice) { offer(notices, notice) }))()
	client.callRoll()
	notice := <-notices
	return client, notice, must(client.openStore(f.Context(), notice.ID))
}
