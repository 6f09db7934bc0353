package cluster

import (
	"fmt"
	"sync"
	"time"
)

// roster is a submitter's view of the workers.
type roster struct {
	run    string
	notify func(string)

	mu      sync.Mutex
	workers map[string]member
	total   int
}

type member struct {
	cores   int // that may play this run
	heard   time.Time
	refused bool
}

func (r *roster) hear(worker workerNotice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.workers[worker.ID]
	now := member{cores: worker.Cores, heard: time.Now()}
	var reason string
	if reason, now.refused = worker.Refusals[r.run]; now.refused || worker.Left {
		now.cores = 0
	}
	if now.refused && !before.refused {
		r.notify(fmt.Sprintf("worker %s is turned away: %s", worker.Name, reason))
	}
	r.workers[worker.ID] = now
	r.total += now.cores - before.cores
}

// forgetSilent drops the workers that have stopped announcing themselves.
func (r *roster) forgetSilent() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, worker := range r.workers {
		if time.Since(worker.heard) > silenceLimit {
			r.total -= worker.cores
			delete(r.workers, id)
		}
	}
}

// cores returns the number of cores that can play the run.
func (r *roster) cores() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.total
}
