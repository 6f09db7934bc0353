package cluster

import (
	"fmt"
	"maps"
	"sync"
	"time"
)

// roster is a submitter's view of the workers.
type roster struct {
	run    string
	notify func(string)

	mu      sync.Mutex
	workers map[string]member
}

type member struct {
	cores   int // that may play this run
	heard   time.Time
	refused bool
}

func (r *roster) hear(worker workerNotice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := member{cores: worker.Cores, heard: time.Now()}
	var reason string
	reason, now.refused = worker.Refusals[r.run]
	if now.refused || worker.Left {
		now.cores = 0
	}
	if now.refused && !r.workers[worker.ID].refused {
		r.notify(fmt.Sprintf("worker %s is turned away: %s", worker.Name, reason))
	}
	r.workers[worker.ID] = now
}

// forgetSilent drops the workers that have stopped announcing themselves.
func (r *roster) forgetSilent() {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.workers, func(_ string, worker member) bool { return time.Since(worker.heard) > silenceLimit })
}

// cores returns the number of cores that can play the run.
func (r *roster) cores() (total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, worker := range r.workers {
		total += worker.cores
	}
	return total
}
