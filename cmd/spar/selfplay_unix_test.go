//go:build unix

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
)

// A background is a running process whose output can be read meanwhile.
type background struct {
	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output bytes.Buffer // stdout and stderr
}

func startBackground(t *testing.T, cmd *exec.Cmd) *background {
	t.Helper()
	b := &background{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = b, b
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // wait reports the exit code
		close(b.exited)
	}()
	t.Cleanup(func() { b.stop(os.Kill) })
	return b
}

func startSpar(t *testing.T, args ...string) *background {
	t.Helper()
	return startBackground(t, sparProcess(t, args...))
}

func (b *background) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.output.Write(p)
}

func (b *background) text() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.output.String()
}

// signal does nothing to a process that has ended.
func (b *background) signal(signal os.Signal) { _ = b.cmd.Process.Signal(signal) }

func (b *background) stop(signal os.Signal) int {
	b.signal(signal)
	return b.wait()
}

func (b *background) ended() bool {
	select {
	case <-b.exited:
		return true
	default:
		return false
	}
}

// wait returns the exit code, or -1 after a signal.
func (b *background) wait() int {
	b.t.Helper()
	b.until("its end", b.ended)
	return b.cmd.ProcessState.ExitCode()
}

// until fails the test if the process ends, or hangs, before the condition holds.
func (b *background) until(what string, holds func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(time.Millisecond) {
		over := b.ended() || time.Now().After(deadline)
		if holds() {
			return
		}
		if over {
			b.t.Fatalf("%v: waited in vain for %s; it wrote:\n%s", b.cmd.Args[1:], what, b.text())
		}
	}
}

func (b *background) untilItSays(text string) {
	b.t.Helper()
	b.until(text, func() bool { return strings.Contains(b.text(), text) })
}

func (b *background) untilShards(dir string, count int) {
	b.t.Helper()
	b.until("shards", func() bool { return len(shardFiles(dir)) >= count })
}

func shardFiles(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "part-*.parquet")) // only a bad pattern fails
	return files
}

func TestSelfplaySurvivesSignalsAtAnyMoment(t *testing.T) {
	testenv.Slow(t)
	const stops, shards = 30, 120
	settings := []string{"--seed", "7", "--games", "240", "--shard-games", "2"}
	whole, dir := t.TempDir(), t.TempDir()
	mustSpar(t, quickSelfplay(whole, settings...)...)

	random := rand.New(rand.NewPCG(1, 2))
	for stop := range stops {
		before := len(shardFiles(dir))
		run := startSpar(t, quickSelfplay(dir, settings...)...)
		// Some stops fall while it starts up, and the rest among its writes.
		if stop%3 == 0 {
			time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		} else {
			run.untilShards(dir, min(before+1, shards))
			time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
		}
		signal := []os.Signal{os.Kill, os.Kill, syscall.SIGTERM, os.Interrupt}[random.IntN(4)]
		if code := run.stop(signal); !slices.Contains([]int{-1, exitDone, exitInterrupted}, code) {
			t.Fatalf("stop %d: exit %d: %s", stop, code, run.text())
		}
		t.Logf("stop %d by %v leaves %d of %d shards", stop, signal, len(shardFiles(dir)), shards)
		for _, file := range shardFiles(dir) {
			got, _ := os.ReadFile(file)
			if want, err := os.ReadFile(filepath.Join(whole, filepath.Base(file))); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("stop %d by %v: %s is not whole (%v)", stop, signal, file, err)
			}
		}
	}
	// A shard that was renamed but not yet listed is played again.
	kept := int64(2 * (len(shardFiles(dir)) - 1))
	if result := sparJSON[selfplay.Result](t, quickSelfplay(dir, settings...)...); result.Played > 240-kept {
		t.Errorf("played %d games although %d were kept", result.Played, kept)
	}
	wantPlayedRows(t, dir, playedRows(t, whole))
}

func TestSelfplayHoldsItsFolderOnlyWhileItLives(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	endless := quickSelfplay(dir, "--games", "1000000000000")
	first := startSpar(t, endless...)
	first.untilShards(dir, 1)
	spar(t, endless...).wantError(t, exitFailed, "in use")
	first.stop(os.Kill)

	second := startSpar(t, endless...)
	second.untilShards(dir, len(shardFiles(dir))+2)
	if code := second.stop(os.Interrupt); code != exitInterrupted {
		t.Errorf("exit %d: %s", code, second.text())
	}
}

func TestSelfplayStopsInTheMiddleOfALongMove(t *testing.T) {
	dir := t.TempDir()
	run := startSpar(t, "selfplay", "--weights", "material", "--nodes", "100000000000", "--out", dir)
	run.until("a manifest", func() bool {
		_, err := os.Stat(filepath.Join(dir, "_manifest.json"))
		return err == nil
	})
	if code := run.stop(os.Interrupt); code != exitInterrupted || len(shardFiles(dir)) > 0 {
		t.Errorf("exit %d with %v: %s", code, shardFiles(dir), run.text())
	}
}

func TestSelfplaySurvivesAFullDisk(t *testing.T) {
	testenv.Slow(t)
	settings := []string{"--seed", "3", "--games", "120", "--shard-games", "1"}
	dir := t.TempDir()
	// A limit on file size, in blocks of 512 bytes, fails writes as a full disk
	// does: the manifest's first, then a shard's, then the list of shards'.
	for _, blocks := range []string{"0", "2", "16"} {
		args := slices.Concat([]string{"-c", "ulimit -f " + blocks + ` && exec "$0" "$@"`, sparPath(t)}, quickSelfplay(dir, settings...))
		run := startBackground(t, exec.CommandContext(t.Context(), "sh", args...))
		outcome{code: run.wait(), stderr: run.text()}.wantError(t, exitFailed, dir, "file too large")
	}
	if result := sparJSON[selfplay.Result](t, quickSelfplay(dir, settings...)...); result.Played == result.Games {
		t.Error("no game was kept")
	}
	wantPlayedRows(t, dir, unbrokenRows(t, "--seed", "3", "--games", "120"))
}
