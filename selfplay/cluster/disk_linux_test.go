package cluster

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/internal/job"
)

const storeVariable = "SPAR_TEST_STORE"

// TestMain makes the test binary a server when it is started as one.
func TestMain(m *testing.M) {
	if store := os.Getenv(storeVariable); store != "" {
		fmt.Println(must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: store}, nil)).URL())
		must(io.Copy(io.Discard, os.Stdin))
		return
	}
	m.Run()
}

// newDiskFixture has a server process whose writes fail while it is set full.
func newDiskFixture(t *testing.T) (f *fixture, setFull func(bool)) {
	t.Helper()
	t.Parallel()
	server := exec.CommandContext(t.Context(), must(os.Executable()))
	server.Env = append(os.Environ(), storeVariable+"="+t.TempDir())
	must(server.StdinPipe())
	output := bufio.NewReader(must(server.StdoutPipe()))
	must(0, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	f = &fixture{T: t, access: Access{URL: strings.TrimSpace(must(output.ReadString('\n')))}, timeout: 400 * time.Millisecond}
	return f, func(full bool) {
		var limit unix.Rlimit
		must(0, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
		if full {
			limit.Cur = 0
		}
		must(0, unix.Prlimit(server.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	}
}

func TestARunOutlivesADiskThatWasFull(t *testing.T) {
	testenv.Slow(t)
	for name, subject := range map[string]func(id string) string{
		"queue":   func(id string) string { return jobsPrefix + id },
		"results": func(id string) string { return chunkSubject(id, "any") },
	} {
		t.Run(name, func(t *testing.T) {
			f, setFull := newDiskFixture(t)
			finish := f.submit(f.connect().Runner(RunSettings{}), quickPlan(1), job.Range{End: 30})
			client, notice, _ := f.spy()
			setFull(true)
			if _, err := client.js.Publish(t.Context(), subject(notice.ID), []byte("lost")); err == nil {
				t.Fatal("the full disk took a message")
			}
			setFull(false)
			f.work(f.connect(), WorkerSettings{Cores: 1})
			finish()
			f.untilSaid("is its disk full?")
		})
	}
}

func TestADiskThatStaysFullEndsTheRunWithTheCause(t *testing.T) {
	testenv.Slow(t)
	f, setFull := newDiskFixture(t)
	f.timeout /= 2
	f.work(f.connect(), WorkerSettings{Cores: 1})
	runner := interrupted{f.connect().Runner(RunSettings{}), func() { setFull(true) }}
	// The server names the cause for some requests, and does not answer others.
	cause := regexp.MustCompile(unix.EFBIG.Error() + "|is its disk full")
	if err := play(t.Context(), runner, quickPlan(1), job.Range{End: job.Endless}).err; !cause.MatchString(fmt.Sprint(err)) {
		t.Errorf("got %v", err)
	}
}
