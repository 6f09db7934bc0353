//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/cluster"
	"github.com/sparchess/spar/selfplay/study"
	"github.com/sparchess/spar/selfplay/tournament"
	"github.com/sparchess/spar/selfplay/train"
)

const clusterToken = "sesame-7f3a"

// A serverKind returns the command for a server on a loopback port, 0 being any.
type serverKind func(c *testCluster, port string) *exec.Cmd

func sparServe(c *testCluster, port string) *exec.Cmd {
	return sparProcess(c.t, "serve", "--listen", "127.0.0.1:"+port, "--store", c.store, "--token-file", c.tokenFile)
}

func natsServer(c *testCluster, port string) *exec.Cmd {
	if port == "0" {
		port = "-1"
	}
	program := testenv.Program(c.t, "nats-server")
	return exec.CommandContext(c.t.Context(), program, "-a", "127.0.0.1", "-p", port, "-js", "-sd", c.store, "--auth", clusterToken)
}

// A testCluster is a server process, and the way to start its clients.
type testCluster struct {
	t                      *testing.T
	kind                   serverKind
	store, tokenFile, port string
	server                 *background
}

func startCluster(t *testing.T, kind serverKind) *testCluster {
	t.Helper()
	c := &testCluster{t: t, kind: kind, store: t.TempDir(), tokenFile: clusterFile(t, clusterToken+"\r\n"), port: "0"}
	c.startServer()
	return c
}

func clusterFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var listeningPort = regexp.MustCompile(`Listening .*127\.0\.0\.1:(\d+)\n`)

func (c *testCluster) startServer() {
	c.t.Helper()
	c.server = startBackground(c.t, c.kind(c, c.port))
	c.server.until("its address", func() bool { return listeningPort.MatchString(c.server.text()) })
	c.port = listeningPort.FindStringSubmatch(c.server.text())[1]
}

// args aims a command line at the server.
func (c *testCluster) args(args ...string) []string {
	return slices.Concat(args, []string{"--server", "nats://127.0.0.1:" + c.port, "--token-file", c.tokenFile})
}

func (c *testCluster) startWorker(more ...string) *background {
	c.t.Helper()
	worker := startSpar(c.t, append(c.args("worker", "--workers", "1"), more...)...)
	worker.untilItSays("Working")
	return worker
}

// A clusterRun is self-play that is under way on one worker.
type clusterRun struct {
	*testCluster
	dir               string
	command           []string
	submitter, worker *background
}

var clusterFaults = map[string]func(r *clusterRun){
	"worker killed": func(r *clusterRun) {
		r.worker.stop(os.Kill)
		r.startWorker()
	},
	"worker frozen and thawed": func(r *clusterRun) {
		r.worker.signal(syscall.SIGSTOP)
		r.startWorker()
		r.submitter.untilShards(r.dir, clusterShards/2)
		r.worker.signal(syscall.SIGCONT)
	},
	"submitter killed": func(r *clusterRun) {
		r.submitter.stop(os.Kill)
		r.submitter = startSpar(r.t, r.command...)
	},
	"server killed": func(r *clusterRun) {
		r.server.stop(os.Kill)
		r.startServer()
	},
	"server killed and its store lost": func(r *clusterRun) {
		r.server.stop(os.Kill)
		r.store = r.t.TempDir()
		r.startServer()
	},
}

const clusterShards = 14

func TestClusterFaultsEndInTheLocalRows(t *testing.T) {
	testenv.Slow(t)
	settings := strings.Fields("--seed 9 --depth 3 --games 28 --shard-games 2")
	want := unbrokenRows(t, settings...)
	for kindName, kind := range map[string]serverKind{"spar serve": sparServe, "nats-server": natsServer} {
		for faultName, fault := range clusterFaults {
			t.Run(kindName+"/"+faultName, func(t *testing.T) {
				t.Parallel()
				r := &clusterRun{testCluster: startCluster(t, kind), dir: t.TempDir()}
				r.command = append(r.args(quickSelfplay(r.dir, settings...)...), "--lease", "400ms")
				r.worker, r.submitter = r.startWorker(), startSpar(t, r.command...)
				r.submitter.untilShards(r.dir, 1)
				fault(r)
				if code := r.submitter.wait(); code != exitDone {
					t.Fatalf("exit %d: %s", code, r.submitter.text())
				}
				wantPlayedRows(t, r.dir, want)
				manifest, err := os.ReadFile(filepath.Join(r.dir, "_manifest.json"))
				if err != nil || strings.Contains(string(manifest)+r.submitter.text()+r.worker.text()+r.server.text(), clusterToken) {
					t.Errorf("the token shows in the manifest or a log (%v)", err)
				}
			})
		}
		t.Run(kindName+"/wrong token", func(t *testing.T) {
			c := startCluster(t, kind)
			c.tokenFile = clusterFile(t, "wrong")
			for _, command := range [][]string{{"worker"}, {"status"}, quickSelfplay(t.TempDir())} {
				spar(t, c.args(command...)...).wantError(t, exitFailed, "refused the token")
			}
		})
	}
}

func TestClusterGivesTheLocalCounts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	c := startCluster(t, sparServe)
	config := clusterFile(t, fmt.Sprintf("[engines.outside]\ncmd = %q\nargs = ['uci']\noptions = ['Weights']\n", sparPath(t)))
	worker := c.startWorker("--config", config, "--name", "one")

	sprt := strings.Fields("tournament --seed 1 --sprt 0,200 --max-plies 120 --engine weights=material,depth=2 --engine weights=material,depth=1")
	local, remote := sparJSON[tournament.Result](t, sprt...), sparJSON[tournament.Result](t, c.args(sprt...)...)
	if local.Pairings[0].Verdict == "inconclusive" || !reflect.DeepEqual(local.Pairings, remote.Pairings) {
		t.Errorf("the SPRT gives %+v here and %+v on the cluster", local.Pairings, remote.Pairings)
	}

	match := strings.Fields("tournament --games 2 --depth 1 --max-plies 20 --engine material --engine name=outside,cmd=only-on-workers,weights=material")
	if result := sparJSON[tournament.Result](t, c.args(match...)...); result.Games != 2 || result.Pairings[0].Forfeits != 0 {
		t.Errorf("the worker's own engine gives %+v", result)
	}

	here, there := sparJSON[study.Result](t, quickStudy()...), sparJSON[study.Result](t, c.args(quickStudy()...)...)
	if !reflect.DeepEqual(here.Setups, there.Setups) {
		t.Errorf("the study gives %+v here and %+v on the cluster", here, there)
	}

	training := strings.Fields("train --variant princes --seed 1 --generations 1 --games 40 --nodes 200 --gate-games 4 --final-games 4 --match-nodes 20 --out")
	mine := sparJSON[train.Result](t, append(slices.Clip(training), t.TempDir())...)
	theirs := sparJSON[train.Result](t, c.args(append(training, t.TempDir())...)...)
	if mine.History[0].Candidate != theirs.History[0].Candidate || mine.Final.Pentanomial != theirs.Final.Pentanomial {
		t.Errorf("training gives %+v here and %+v on the cluster", mine, theirs)
	}

	var status cluster.Status
	worker.until("its report", func() bool {
		status = sparJSON[cluster.Status](t, c.args("status")...)
		return len(status.Workers) > 0
	})
	if w := status.Workers[0]; w.Name != "one" || w.Games < remote.Games+2+there.Games+theirs.Games || len(status.Runs) != 0 {
		t.Errorf("status: %+v", status)
	}
	if code := worker.stop(syscall.SIGTERM); code != exitInterrupted {
		t.Errorf("the worker ends with %d: %s", code, worker.text())
	}
}

func TestClusterTakesNoGamesFromAnotherProgram(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	c := startCluster(t, sparServe)
	startWith := func(searchTable string) *background {
		config := fmt.Sprintf("[engines.mine]\ncmd = %q\nargs = ['uci', '--config', %q]\n", sparPath(t), clusterFile(t, "[search]\n"+searchTable))
		return c.startWorker("--config", clusterFile(t, config))
	}
	command := c.args(append(strings.Fields("selfplay --depth 1 --max-plies 20 --engine name=mine,cmd=mine --out"), t.TempDir())...)
	worker := startWith("razor_margin = 100")
	mustSpar(t, append(command, "--games=2")...)
	worker.stop(syscall.SIGTERM)

	worker = startWith("razor_margin = 200")
	if got := spar(t, append(command, "--games=4")...); got.code != exitFailed || !strings.Contains(got.stderr, "give every worker the same files") {
		t.Errorf("with another file: %+v", got)
	}
	worker.stop(syscall.SIGTERM)
	startWith("razor_margin = 100")
	mustSpar(t, append(command, "--games=4")...)
}

func TestClusterTakesAUserAndPassword(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	c := startCluster(t, func(c *testCluster, port string) *exec.Cmd {
		cmd := natsServer(c, port)
		cmd.Args = append(cmd.Args[:len(cmd.Args)-2], "--user", "ada", "--pass", clusterToken)
		return cmd
	})
	login := []string{"status", "--server", "nats://127.0.0.1:" + c.port, "--password-file", c.tokenFile}
	spar(t, login...).wantError(t, exitUsage, "needs --user")
	spar(t, append(login, "--user", "bob")...).wantError(t, exitFailed, "refused the token, password")
	sparJSON[cluster.Status](t, append(login, "--user", "ada")...)
}

func TestClusterEncryptsWithTheServersOwnCertificate(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	c := startCluster(t, func(c *testCluster, port string) *exec.Cmd {
		cmd := sparServe(c, port)
		cmd.Args = append(cmd.Args, "--tls")
		return cmd
	})
	spar(t, c.args("status")...).wantError(t, exitFailed, "--tls-ca", "server.pem")
	trust := []string{"--tls-ca", filepath.Join(c.store, "server.pem")}
	c.startWorker(trust...)
	match := strings.Fields("tournament --games 2 --depth 1 --max-plies 20 --engine material --engine tuned")
	if result := sparJSON[tournament.Result](t, append(c.args(match...), trust...)...); result.Games != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestClusterCommandsRefuseBadInput(t *testing.T) {
	spar(t, "worker").wantError(t, exitUsage, "--server")
	spar(t, "status").wantError(t, exitUsage, "--server")
	spar(t, "serve").wantError(t, exitUsage, "--store")
	spar(t, "serve", "--store", t.TempDir(), "--listen", "127.0.0.1:0", "--token-file", clusterFile(t, "\n")).wantError(t, exitFailed, "want a token")
}
