package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
)

// Status is who is on a server.
type Status struct {
	Workers []WorkerStatus `json:"workers"`
	Runs    []RunStatus    `json:"runs"`
}

// WorkerStatus describes a worker. Its rates are over the last ten seconds.
type WorkerStatus struct {
	Name  string `json:"name"`
	Build string `json:"build"`
	Cores int    `json:"cores"`
	// Busy is the number of cores that are playing a job.
	Busy           int     `json:"busy"`
	Games          int64   `json:"games"`
	GamesPerSecond float64 `json:"games_per_second"`
	NodesPerSecond float64 `json:"nodes_per_second"`
}

// RunStatus describes a run.
type RunStatus struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Variant string `json:"variant"`
	Build   string `json:"build"`
	// Games counts those that the submitter has accepted, out of Total, which
	// is zero for a run that goes on until a verdict.
	Games          int64   `json:"games"`
	Total          int64   `json:"total"`
	GamesPerSecond float64 `json:"games_per_second"`
}

// Status asks every worker and run to report, and waits a second for them.
func (c *Client) Status(ctx context.Context) (Status, error) {
	defer c.dialer.hurry(ctx)()
	workers, stopWorkers, workersErr := latest(c, workersSubject, func(n workerNotice) (string, WorkerStatus, bool) {
		return n.ID, n.WorkerStatus, n.Left
	})
	defer stopWorkers()
	runs, stopRuns, runsErr := latest(c, runsSubject, func(n runNotice) (string, RunStatus, bool) {
		return n.ID, n.RunStatus, n.Ended
	})
	defer stopRuns()
	c.callRoll()
	if err := cmp.Or(workersErr, runsErr, sleep(ctx, c.tick), c.closed()); err != nil {
		return Status{}, err
	}
	status := Status{workers(), runs()}
	slices.SortFunc(status.Workers, func(a, b WorkerStatus) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(status.Runs, func(a, b RunStatus) int { return cmp.Compare(a.Title+a.ID, b.Title+b.ID) })
	return status, nil
}

// latest listens on a subject, and lists what each sender that has not gone said last.
func latest[N, S any](
	c *Client, subject string, read func(N) (id string, status S, gone bool),
) (list func() []S, stop func(), err error) {
	var mu sync.Mutex
	byID := map[string]S{}
	stop, err = listen(c, subject, func(notice N) {
		mu.Lock()
		defer mu.Unlock()
		id, status, gone := read(notice)
		byID[id] = status
		if gone {
			delete(byID, id)
		}
	})
	return func() []S {
		mu.Lock()
		defer mu.Unlock()
		return slices.AppendSeq([]S{}, maps.Values(byID))
	}, stop, err
}
