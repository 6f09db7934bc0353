package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/internal/ordered"
)

// WorkerSettings configure a worker.
type WorkerSettings struct {
	// Name is what messages and status reports call it; empty means HOST:PID.
	Name string
	// Cores is the number of jobs played at once; zero means all.
	Cores int
	// Engines are the only outside programs that the worker will run, by the
	// names that a tournament gives them.
	Engines map[string]Engine
}

// worker is one process's share in the cluster.
type worker struct {
	*Client
	name  string
	board *board

	busy, games, nodes atomic.Int64
}

// Work plays the jobs of every run on the server until ctx ends, and then hands
// back those that it holds and returns ctx's error.
func (c *Client) Work(ctx context.Context, settings WorkerSettings) error {
	if settings.Name == "" {
		host, _ := os.Hostname() // Without one, the process ID has to do.
		settings.Name = fmt.Sprintf("%s:%d", host, os.Getpid())
	}
	settings.Cores = ordered.Workers(settings.Cores)
	w := &worker{Client: c, name: settings.Name}
	w.board = &board{Client: c, engines: settings.Engines, runs: map[string]*openRun{}, changed: make(chan struct{})}

	defer c.dialer.hurry(ctx)()
	group, ctx := errgroup.WithContext(ctx)
	stopRuns, err := listen(c, runsSubject, func(notice runNotice) { w.board.hear(ctx, notice) })
	if err != nil {
		return err
	}
	defer stopRuns()
	notice := workerNotice{
		ID: rand.Text(), WorkerStatus: WorkerStatus{Name: w.name, Build: w.build.String(), Cores: settings.Cores},
	}
	var games, nodes meter
	withdraw, err := w.announce(workersSubject, func(last bool) any {
		notice.Refusals, notice.Left = w.board.review(), last
		notice.Busy, notice.Games = int(w.busy.Load()), w.games.Load()
		notice.GamesPerSecond, notice.NodesPerSecond = games.rate(notice.Games), nodes.rate(w.nodes.Load())
		return notice
	})
	if err != nil {
		return err
	}
	defer withdraw()

	c.callRoll()
	for range settings.Cores {
		group.Go(func() error { return w.runCore(ctx) })
	}
	return group.Wait()
}
