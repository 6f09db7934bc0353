package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

func TestRunsShareAServerAndLeaveNothingOnIt(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	client := f.connect()
	booked := quickPlan(2)
	// This book is larger than a message may be.
	text := strings.Repeat("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\tc7c5\n\td2d4\n", 20_000)
	booked.Openings = &opening.Spec{Book: must(opening.ParseBook([]byte(text))), RandomPlies: 2, MaxImbalance: 50}

	neural := quickPlan(3)
	neural.Engines[0].Weights = must(configs.Weights(configs.Network, chess, nil))

	var runs []func()
	for _, plan := range []*job.Plan{quickPlan(1), quickPlan(1), booked, neural} {
		runs = append(runs, f.submit(client.Runner(RunSettings{}), plan, job.Range{First: 5, End: 105}))
	}
	f.untilSaid("waiting for workers")
	f.work(f.connect(), WorkerSettings{Cores: 1})
	f.work(f.connect(), WorkerSettings{Cores: 2})
	for _, finish := range runs {
		finish()
	}
	if streams := must(client.js.AccountInfo(t.Context())).Streams; streams != 0 {
		t.Errorf("%d streams are left", streams)
	}
}

func TestStorageStaysFlat(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	client := f.connect()
	f.work(f.connect(), WorkerSettings{Cores: 1})
	s := must(runner{client, RunSettings{Lease: time.Minute}}.newSubmission(quickPlan(1), job.Range{End: job.Endless}))
	err := s.run(t.Context(), func(record *game.Record) error {
		s.schedule.gameTime = time.Hour // which keeps every job to one game
		if record.Index < 150 {
			return nil
		}
		return job.Stop
	})
	queue := must(client.js.Stream(t.Context(), queuePrefix+s.notice.ID)).CachedInfo().State
	bucket := must(client.js.Stream(t.Context(), bucketStreamPrefix+s.notice.ID)).CachedInfo().State
	// An object is two messages, and there are two inputs and a probe.
	if !errors.Is(err, job.Stop) || queue.LastSeq < 150 || queue.Msgs > jobsPerCore || bucket.Msgs > 2*(jobsPerCore+3) {
		t.Errorf("%v: after %d jobs the queue holds %d messages and the bucket %d", err, queue.LastSeq, queue.Msgs, bucket.Msgs)
	}
}

func TestASilentWorkersJobIsRedoneAndItsLateResultDropped(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	plan := quickPlan(1)
	resume, delivered := make(chan struct{}), make(chan int64, 100)
	done := make(chan error, 1)
	runner := f.connect().Runner(RunSettings{Lease: 200 * time.Millisecond})
	go func() {
		done <- runner.Run(t.Context(), plan, job.Range{End: 20}, func(record *game.Record) error {
			if delivered <- record.Index; record.Index == 1 {
				<-resume
			}
			return nil
		})
	}()
	client, notice, store := f.spy()
	taken := must(parseRange(string(must(store.queue.Next()).Data())))
	f.work(f.connect(), WorkerSettings{Cores: 1})
	f.until("the job to be redone", func() bool { return len(delivered) == 2 })

	late := result{Plan: notice.Plan}
	late.add(must(job.NewWorker(plan, new(engine.Pool).Borrow).Play(t.Context(), taken.First)))
	must(0, store.putOnce(t.Context(), resultName(taken), must(late.encode())))
	client.say(notesPrefix+notice.ID, note{Games: taken})
	close(resume)
	if err := <-done; err != nil || len(delivered) != 20 {
		t.Errorf("%d games delivered, want 20: %v", len(delivered), err)
	}
}

// leasedJob reports its heartbeats.
type leasedJob struct {
	jetstream.Msg
	beats chan time.Time
}

func (j leasedJob) InProgress() error {
	j.beats <- time.Now()
	return nil
}

func TestHeartbeatsKeepAJobBeyondItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held, began := leasedJob{beats: make(chan time.Time, 1)}, time.Now()
		defer keepLease(&openRun{ctx: t.Context(), notice: runNotice{Lease: DefaultLease}}, held)()
		for last := began; last.Sub(began) < 10*DefaultLease; {
			beat := <-held.beats
			if beat.Sub(last) > DefaultLease/2 {
				t.Fatalf("%v passed between heartbeats", beat.Sub(last))
			}
			last = beat
		}
	})
}

func TestWorkersDropTheJobsOfARunThatEnds(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	client, plan := f.connect(), quickPlan(1)
	plan.Engines[0].Limit = engine.Limit{Nodes: 1 << 50}
	f.work(f.connect(), WorkerSettings{Cores: 1})
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan played, 1)
	go func() {
		done <- play(ctx, client.Runner(RunSettings{}), plan, job.Range{End: 1})
	}()
	busy := func(cores int) func() bool {
		return func() bool {
			status := must(client.Status(t.Context()))
			return len(status.Workers) == 1 && status.Workers[0].Busy == cores && len(status.Runs) == cores
		}
	}
	f.until("one busy core", busy(1))
	stop()
	if p := <-done; !errors.Is(p.err, context.Canceled) {
		t.Errorf("got %v", p.err)
	}
	f.until("the worker to stop", busy(0))
}

func TestABadResultIsPlayedAgain(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	plan := quickPlan(1)
	finish := f.submit(f.connect().Runner(RunSettings{}), plan, job.Range{End: 10})
	_, notice, store := f.spy()
	msg := must(store.queue.Next())
	record := must(job.NewWorker(plan, new(engine.Pool).Borrow).Play(t.Context(), 0))
	record.Outcome.Result = rules.FirstWins
	forged := result{Plan: notice.Plan, Worker: "faulty"}
	forged.add(record)
	must(0, store.putOnce(t.Context(), resultName(job.Range{End: 1}), must(forged.encode())))
	must(0, msg.Ack())
	f.work(f.connect(), WorkerSettings{Cores: 1})
	finish()
	f.untilSaid("bad result: from worker faulty: game 0: recorded as 1-0")
}

func TestAResultThatFailsItsHashIsUnreadable(t *testing.T) {
	f := newFixture(t)
	client := f.connect()
	store := must(client.createStore(t.Context(), "run", time.Minute, 0))
	info := must(store.objects.PutBytes(t.Context(), "object", []byte("whole")))
	must(0, store.bucket.Purge(t.Context(), jetstream.WithPurgeSubject(chunkSubject("run", info.NUID))))
	must(client.js.Publish(t.Context(), chunkSubject("run", info.NUID), []byte("wrong")))
	if data, err := store.get(t.Context(), "object"); !errors.Is(err, errUnreadable) {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestResultsAreChecked(t *testing.T) {
	plan, games := quickPlan(1), job.Range{First: 4, End: 6}
	for want, tamper := range map[string]func(*result){
		"":               func(*result) {},
		"another run":    func(r *result) { r.Plan = "other" },
		"holds 1 games":  func(r *result) { r.Games = r.Games[:1] },
		"in place of":    func(r *result) { slices.Reverse(r.Games) },
		"wrong opening":  func(r *result) { r.Games[0].Opening = nil },
		"illegal move":   func(r *result) { r.Games[1].Plies[3].Move = 0xffffffff },
		"out of range":   func(r *result) { r.Games[1].Plies[0].Score = 1 << 20 },
		"cannot forfeit": func(r *result) { r.Games[0].Forfeit = &game.Forfeit{} },
	} {
		sent := result{Plan: "plan"}
		for _, record := range play(t.Context(), job.Cores{Borrow: new(engine.Pool).Borrow}, plan, games).records {
			sent.add(&record)
		}
		tamper(&sent)
		_, err := must(decodeResult(must(sent.encode()))).records(plan, "plan", games)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAJobThatKeepsFailingEndsTheRunWithItsCause(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	plan := quickPlan(1)
	plan.Openings.Book = must(opening.ParseBook([]byte("7k/8/8/8/8/8/8/KR6 w - - 99 80\n")))
	f.work(f.connect(), WorkerSettings{Name: "lone", Cores: 1})
	err := play(t.Context(), f.connect().Runner(RunSettings{}), plan, job.Range{End: 1}).err
	if err == nil || !strings.Contains(err.Error(), "failed 3 times: worker lone: none of 2000 openings") {
		t.Errorf("got %v", err)
	}
}

func TestAJobThatNoWorkerSurvivesCountsAsAFailure(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	finish := f.submit(f.connect().Runner(RunSettings{}), quickPlan(1), job.Range{End: 1})
	_, _, store := f.spy()
	for range maxDeliveries {
		must(0, must(store.queue.Next()).Nak())
	}
	f.work(f.connect(), WorkerSettings{Cores: 1})
	finish()
	f.untilSaid("5 workers took the job, and none finished it")
}

func TestAWorkerOfAnotherBuildIsTurnedAway(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	old := f.connect()
	old.build.Signature = "0123456789ab"
	f.work(old, WorkerSettings{Name: "old", Cores: 1})
	finish := f.submit(f.connect().Runner(RunSettings{Title: "new"}), quickPlan(1), job.Range{End: 4})
	f.untilSaid(`turned away from "new": the worker's engine build is`)
	f.untilSaid("worker old is turned away")
	f.untilSaid("waiting for workers")
	f.work(f.connect(), WorkerSettings{Cores: 1})
	finish()
}

func TestCommandsNeverTravel(t *testing.T) {
	plan := quickPlan(1)
	plan.Engines[0] = engine.Spec{Name: "fish", Limit: engine.Limit{Depth: 1}, Command: []string{"submitters-program"}}
	read := func(engines map[string]Engine, options map[string]string) (*job.Plan, error) {
		plan.Engines[0].Options = options
		hash, in, err := encodePlan(plan)
		if err != nil || strings.Contains(string(in[hash]), "submitters-program") {
			t.Fatalf("%v: %s", err, in[hash])
		}
		return planReader{engines: engines, fetch: func(hash string) ([]byte, error) { return in[hash], nil }}.plan(hash)
	}
	listed := map[string]Engine{"fish": {Command: "workers-program", Args: []string{"uci"}, Options: []string{"Hash"}}}
	if got := must(read(listed, map[string]string{"hash": "8"})).Engines[0].Command; !slices.Equal(got, []string{"workers-program", "uci"}) {
		t.Errorf("the worker would run %v", got)
	}
	for want, test := range map[string]struct {
		engines map[string]Engine
		options map[string]string
	}{
		`no engine named "fish"`: {},
		`option "Log File"`:      {listed, map[string]string{"Log File": "log"}},
		"control character":      {listed, map[string]string{"Hash": "8\nquit"}},
	} {
		if _, err := read(test.engines, test.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAResumedRunTakesOverUnsavedResults(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	runner, plan := f.connect().Runner(RunSettings{Folder: "/data"}), quickPlan(1)
	var saved int64
	plan.Saved = func() int64 { return saved }
	workerCtx, stopWorker := context.WithCancel(t.Context())
	worker, stopped := f.connect(), make(chan error)
	go func() { stopped <- worker.Work(workerCtx, WorkerSettings{Cores: 1}) }()

	crash := errors.New("crash")
	err := runner.Run(t.Context(), plan, job.Range{End: 100}, func(record *game.Record) error {
		if saved = min(record.Index, 30); record.Index == 60 {
			return crash
		}
		return nil
	})
	if stopWorker(); !errors.Is(err, crash) || !errors.Is(<-stopped, context.Canceled) {
		t.Fatal(err)
	}
	// There is no worker now, so these games can only come from the server.
	f.submit(runner, plan, job.Range{First: 30, End: 60})()
}

func TestSweepTakesOnlyAbandonedRuns(t *testing.T) {
	f := newFixture(t)
	client := f.connect()
	must(client.createStore(t.Context(), "run", time.Minute, 0))
	must(client.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "ORDERS"}))
	for _, test := range []struct {
		age  time.Duration
		left int
	}{{time.Hour, 3}, {0, 1}} {
		must(0, sweep(t.Context(), client.js, test.age))
		if streams := must(client.js.AccountInfo(t.Context())).Streams; streams != test.left {
			t.Errorf("sweeping at an age of %v leaves %d streams, want %d", test.age, streams, test.left)
		}
	}
}
