package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"time"

	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// DefaultLease is how long a silent worker keeps its job unless told otherwise.
const DefaultLease = 15 * time.Second

// RunSettings describe the runs that a Runner submits.
type RunSettings struct {
	// Title is what a status report calls them.
	Title string
	// Folder is the absolute path where their games are kept, if anywhere. A run
	// that is resumed there takes over the results that wait on the server.
	Folder string
	// Lease is how long a worker may be silent before its job goes to another;
	// zero means DefaultLease.
	Lease time.Duration
}

// Runner returns a runner whose games are played by the server's workers.
func (c *Client) Runner(settings RunSettings) job.Runner {
	settings.Lease = cmp.Or(settings.Lease, DefaultLease)
	return runner{c, settings}
}

type runner struct {
	*Client
	settings RunSettings
}

func (r runner) Run(ctx context.Context, plan *job.Plan, games job.Range, deliver func(*game.Record) error) error {
	if err := plan.Validate(); err != nil || games.Len() <= 0 {
		return err
	}
	s, err := r.newSubmission(plan, games)
	if err != nil {
		return err
	}
	defer r.dialer.hurry(ctx)()
	err = s.run(ctx, deliver)
	if errors.Is(err, job.Stop) {
		err = nil
	}
	// A server that does not answer soon keeps the run until a later sweep.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	keepResults := err != nil && r.settings.Folder != ""
	_ = r.whileConnected(ctx, func(ctx context.Context) error { return r.deleteStore(ctx, s.notice.ID, keepResults) })
	return err
}

func (r runner) newSubmission(plan *job.Plan, games job.Range) (*submission, error) {
	hash, inputs, err := encodePlan(plan)
	if err != nil {
		return nil, err
	}
	notice := runNotice{Engine: r.build, Plan: hash, Lease: r.settings.Lease}
	notice.RunStatus = RunStatus{
		ID: r.runID(hash), Title: r.settings.Title, Variant: plan.Variant.String(), Build: r.build.String(),
	}
	if games.End != job.Endless {
		notice.Total = games.End
	}
	s := &submission{
		Client: r.Client, plan: plan, inputs: inputs, notice: notice,
		answered: time.Now(),
		schedule: schedule{next: games.First, end: games.End},
		roster:   &roster{run: notice.ID, notify: r.notify, workers: map[string]member{}},
		notes:    make(chan note, maxJobsInFlight),
	}
	s.delivered.Store(games.First)
	return s, nil
}

// runID is the same when a folder is resumed, and otherwise unique.
func (r runner) runID(planHash string) string {
	const digits = 16
	host, _ := os.Hostname() // Without one, the folder still tells runs apart.
	place := cmp.Or(r.settings.Folder, rand.Text())
	return hashOf([]byte(host + "\n" + place + "\n" + planHash + "\n" + r.build.String()))[:digits]
}
