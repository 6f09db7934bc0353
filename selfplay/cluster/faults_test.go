package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// natsServer starts a server on loopback with more lines in its config.
func natsServer(t *testing.T, config string) *server.Server {
	t.Helper()
	config = fmt.Sprintf("listen: %q\njetstream {store_dir: %q}\n%s\n", anyLoopbackPort, t.TempDir(), config)
	options := must(server.ProcessConfigFile(writeFile(t, "nats.conf", []byte(config))))
	options.Port, options.NoSigs = server.RANDOM_PORT, true
	s := must(server.NewServer(options))
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s
}

// interrupted is a runner that calls fault once, amid its games.
type interrupted struct {
	job.Runner
	fault func()
}

func (r interrupted) Run(ctx context.Context, plan *job.Plan, games job.Range, deliver func(*game.Record) error) error {
	return r.Runner.Run(ctx, plan, games, func(record *game.Record) error {
		if record.Index == 1 {
			r.fault()
		}
		return deliver(record)
	})
}

func TestARunOutlivesTheNodeThatLeadsItsStore(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	var addresses, routes []string
	var held []net.Listener
	for range replicas {
		free := must(net.Listen("tcp", anyLoopbackPort))
		held, addresses = append(held, free), append(addresses, free.Addr().String())
		routes = append(routes, fmt.Sprintf(`"nats://%s"`, free.Addr()))
	}
	nodes := map[string]*server.Server{}
	for i, address := range addresses {
		name := fmt.Sprint("node", i)
		must(0, held[i].Close())
		nodes[name] = natsServer(t, fmt.Sprintf("server_name: %s\ncluster {name: trio, listen: %q, routes: [%s]}", name, address, strings.Join(routes, ",")))
	}
	f := &fixture{T: t, access: Access{URL: nodes["node0"].ClientURL()}}
	f.until("a leader of all", func() bool {
		for _, node := range nodes {
			if len(node.JetStreamClusterPeers()) == replicas {
				return true
			}
		}
		return false
	})
	f.timeout = 2 * time.Second
	client := f.connect()
	f.work(f.connect(), WorkerSettings{Cores: 1})
	f.submit(interrupted{client.Runner(RunSettings{Lease: time.Second}), func() {
		var leader string
		for info := range client.js.ListStreams(t.Context()).Info() {
			if info.Config.Replicas != replicas {
				t.Errorf("%s has %d replicas", info.Config.Name, info.Config.Replicas)
			}
			if strings.HasPrefix(info.Config.Name, bucketStreamPrefix) {
				leader = info.Cluster.Leader
			}
		}
		nodes[leader].Shutdown()
	}}, quickPlan(1), job.Range{End: 40})()
}

func TestOrdinaryAccounts(t *testing.T) {
	testenv.Slow(t)
	const needed = `"spar.>", "$JS.>", "$O.>"`
	for name, c := range map[string]struct{ limits, publish, subscribe, want string }{
		"sized streams": {limits: "max_bytes_required: true, max_file: 50MB, disk_max_stream_bytes: 20MB, max_ack_pending: 100, max_consumers: 2"},
		"no room":       {limits: "max_bytes_required: true, max_file: 1500KB", want: "room for 1.0 MB"},
		"one stream":    {limits: "max_streams: 1", want: "maximum number of streams reached; a run needs two streams"},
		"spar alone":    {publish: `"spar.>"`, subscribe: `"spar.>"`, want: `Subscription to "_INBOX.`},
		"no JetStream":  {publish: `"spar.>"`, want: `Publish to "$JS.API.INFO"; the account must be allowed`},
		"no objects":    {publish: `"spar.>", "$JS.>"`, want: `Publish to "$O.spar_`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := natsServer(t, fmt.Sprintf(`max_payload: 64KB
				accounts {team {jetstream {%s}, users [{user: ada, password: secret-1, permissions {publish [%s], subscribe [%s]}}]}}`,
				c.limits, cmp.Or(c.publish, needed), cmp.Or(c.subscribe, `"spar.>", "_INBOX.>"`)))
			f := &fixture{T: t, access: Access{URL: s.ClientURL(), User: "ada", Password: "secret-1"}}
			if c.want == "" {
				wantAccess(t, Access{URL: s.ClientURL(), User: "ada", Password: "secret-2"}, "refused the token, password")
				f.work(f.connect(), WorkerSettings{Cores: 1})
				f.submit(f.connect().Runner(RunSettings{}), quickPlan(1), job.Range{End: 200})()
				return
			}
			client, err := Connect(t.Context(), f.access, nil)
			if err == nil {
				defer client.Close()
				err = play(t.Context(), client.Runner(RunSettings{}), quickPlan(1), job.Range{End: 1}).err
			}
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestInputsMayBeManyMegabytesOfAnyBytes(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	sent := make([]byte, 9<<20+1)
	must(rand.NewChaCha8([32]byte{}).Read(sent))
	must(0, must(f.connect().createStore(t.Context(), "run", time.Minute, 0)).putOnce(t.Context(), "input", sent))
	if got := must(must(f.connect().openStore(t.Context(), "run")).get(t.Context(), "input")); !bytes.Equal(got, sent) {
		t.Errorf("%d bytes came back changed", len(got))
	}
}

// A relay passes connections on to a server until it is frozen, and from then
// on neither reads nor answers.
type relay struct {
	net.Listener
	frozen atomic.Bool
}

func newRelay(t *testing.T, url string) *relay {
	t.Helper()
	r := &relay{Listener: must(net.Listen("tcp", anyLoopbackPort))}
	context.AfterFunc(t.Context(), func() { _ = r.Close() })
	pass := func(to, from net.Conn) {
		context.AfterFunc(t.Context(), func() { _ = from.Close() })
		buffer := make([]byte, 4096)
		for n, err := from.Read(buffer); err == nil && !r.frozen.Load(); n, err = from.Read(buffer) {
			_, _ = to.Write(buffer[:n])
		}
	}
	go func() {
		for near, err := r.Accept(); err == nil; near, err = r.Accept() {
			if far, err := net.Dial("tcp", strings.TrimPrefix(url, "nats://")); err == nil {
				go pass(near, far)
				go pass(far, near)
			}
		}
	}()
	return r
}

// Each call would wait for linkTimeout or more if it did not heed its context.
func TestAFrozenServerHoldsUpNoInterruption(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t)
	r := newRelay(t, f.access.URL)
	f.access.URL, f.timeout = "nats://"+r.Addr().String(), time.Hour
	submitter, worker := f.connect(), f.connect()
	r.frozen.Store(true)
	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	var calls sync.WaitGroup
	for _, client := range []*Client{submitter, worker} {
		// A full socket blocks every user of the connection.
		go func() {
			for err := error(nil); err == nil; {
				err = client.conn.Publish("spar.filler", make([]byte, 1<<19))
			}
		}()
	}
	for name, call := range map[string]func() error{
		"connect": func() error { _, err := Connect(ctx, f.access, nil); return err },
		"run":     func() error { return play(ctx, submitter.Runner(RunSettings{}), quickPlan(1), job.Range{End: 1}).err },
		"work":    func() error { return worker.Work(ctx, WorkerSettings{Cores: 1}) },
	} {
		calls.Go(func() {
			began := time.Now()
			if err := call(); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > linkTimeout/2 {
				t.Errorf("%s ended with %v after %v", name, err, time.Since(began))
			}
		})
	}
	calls.Wait()
}
