package cluster

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/job"
)

const (
	// pollEvery is how often an idle core asks for a job.
	pollEvery = 100 * time.Millisecond
	// maxDeliveries of a job that no worker lives to finish count as one failure.
	maxDeliveries = 5
	// heartbeatsPerLease lets a few heartbeats be lost or late.
	heartbeatsPerLease = 4
)

// core plays one job at a time.
type core struct {
	*worker
	players map[*openRun]*players // kept between jobs, so that engines start once
}

type players struct {
	*job.Worker
	pool engine.Pool
}

func (w *worker) runCore(ctx context.Context) error {
	c := &core{w, map[*openRun]*players{}}
	defer func() {
		for run := range c.players {
			c.release(run)
		}
	}()
	for ctx.Err() == nil {
		for run := range c.players {
			if run.ctx.Err() != nil {
				c.release(run)
			}
		}
		runs, changed := c.board.ready()
		if c.playOne(runs) {
			continue
		}
		if err := c.closed(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(pollEvery):
		}
	}
	return ctx.Err()
}

func (c *core) release(run *openRun) {
	if players := c.players[run]; players != nil {
		players.Close()
		players.pool.Close()
		delete(c.players, run)
	}
}

// playOne plays a job of the first run that has one. A queue that cannot be
// reached counts as empty; mending it is the submitter's part.
func (c *core) playOne(runs []*openRun) bool {
	for _, run := range runs {
		batch, err := run.store.queue.FetchNoWait(1)
		if err != nil {
			continue
		}
		select {
		case <-run.ctx.Done():
		case msg := <-batch.Messages():
			if msg != nil {
				c.handle(run, msg)
				return true
			}
		}
	}
	return false
}

// handle plays a job and settles its message. A lost acknowledgement only has
// the job played twice, so their errors are dropped.
func (c *core) handle(run *openRun, msg jetstream.Msg) {
	c.busy.Add(1)
	defer c.busy.Add(-1)
	games, err := parseRange(string(msg.Data()))
	if err != nil {
		_ = msg.Term()
		return
	}
	if meta, metaErr := msg.Metadata(); metaErr == nil && meta.NumDelivered > maxDeliveries {
		err = fmt.Errorf("%d workers took the job, and none finished it", maxDeliveries)
	} else {
		stop := keepLease(run, msg)
		err = c.play(run, games)
		stop()
	}

	outcome := note{Games: games, Worker: c.name}
	switch {
	case err == nil:
		_ = msg.Ack()
	case run.ctx.Err() != nil:
		_ = msg.Nak()
		return
	default:
		outcome.Failure = err.Error()
		c.notify(fmt.Sprintf("a job of %q failed: %v", run.notice.Title, err))
		c.release(run)
		_ = msg.Term()
		// A broken worker fails at once, and must not outrun the sound ones to the retry.
		defer func() { _ = sleep(run.ctx, retryWait) }()
	}
	c.say(notesPrefix+run.notice.ID, outcome)
}

// keepLease sends heartbeats for a job until stop is called.
func keepLease(run *openRun, msg jetstream.Msg) (stop func()) {
	ctx, stop := context.WithCancel(run.ctx)
	go func() {
		for sleep(ctx, max(run.notice.Lease/heartbeatsPerLease, time.Millisecond)) == nil {
			_ = msg.InProgress()
		}
	}()
	return stop
}

// play plays the games and stores their result.
func (c *core) play(run *openRun, games job.Range) (err error) {
	// One run's bug must not take every worker from the others.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if c.players[run] == nil {
		fresh := new(players)
		fresh.Worker = job.NewWorker(run.plan, fresh.pool.Borrow)
		c.players[run] = fresh
	}
	began := time.Now()
	played := result{Plan: run.notice.Plan, Worker: c.name, Programs: run.programs}
	for index := games.First; index < games.End; index++ {
		record, err := c.players[run].Play(run.ctx, index)
		if err != nil {
			return err
		}
		played.add(record)
		c.games.Add(1)
		c.nodes.Add(record.Nodes())
	}
	played.Elapsed = time.Since(began)
	data, err := played.encode()
	if err != nil {
		return err
	}
	put := func(ctx context.Context) error { return run.store.putOnce(ctx, resultName(games), data) }
	if err := c.persist(run.ctx, put); err != nil {
		return fmt.Errorf("the server did not store the result: %w", err)
	}
	return nil
}
