package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/tournament"
)

func pollUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(50 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// runningWith reports whether a live process has the word on its command line.
func runningWith(word string) bool {
	commandLines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commandLines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), word) {
			return true
		}
	}
	return false
}

func TestTournamentStoppedInALongMoveLeavesNoEngineAndNoLoss(t *testing.T) {
	testenv.Slow(t)
	// Under nohup, the runner would inherit an ignored hang-up. A caught one is not inherited.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		dir := t.TempDir()
		log, script := filepath.Join(dir, "uci.log"), filepath.Join(dir, "deaf.sh")
		// Once asked to move, this engine heeds neither commands nor their end.
		deaf := "while read c _; do case $c in uci) echo uciok;; isready) echo readyok;; go) echo info; while :; do sleep 0.1; done;; esac; done\n"
		if sent != syscall.SIGKILL {
			deaf = "(while :; do sleep 1; done) &\n" + deaf // and it has a child
		}
		if err := os.WriteFile(script, []byte(deaf), 0o600); err != nil {
			t.Fatal(err)
		}
		engine := "cmd=sh,arg=" + script
		runner := sparProcess(t, "tournament", "--variant", "chess", "--engine", engine, "--engine", engine, "--movetime", "1h", "--out", dir, "--log", log)
		if err := runner.Start(); err != nil {
			t.Fatal(err)
		}
		pollUntil(t, "an engine thinks", func() bool {
			dialogue, _ := os.ReadFile(log)
			return strings.Contains(string(dialogue), "> info")
		})
		_ = errors.Join(runner.Process.Signal(sent), runner.Wait())
		if code := runner.ProcessState.ExitCode(); sent != syscall.SIGKILL && code != exitInterrupted {
			t.Errorf("exit %d after %v", code, sent)
		}
		pollUntil(t, fmt.Sprintf("the engines are gone after %v", sent), func() bool { return !runningWith(script) })
		if summary, err := tournament.Load(dir); err != nil || summary.Result.Games != 0 {
			t.Errorf("%v: got %+v, %v", sent, summary, err)
		}
	}
}

func TestTournamentKilledAgainAndAgainEndsAsAnUnbrokenOne(t *testing.T) {
	testenv.Slow(t)
	args := func(dir string, games int64) []string {
		return []string{"tournament", "--engine", "material", "--engine", "material,nodes=20", "--nodes", "10", "--max-plies", "100",
			"--max-imbalance", "0", "--seed", "1", "--workers", "1", "--out", dir, "--games", fmt.Sprint(games)}
	}
	broken, unbroken := t.TempDir(), t.TempDir()
	counted := func() int64 {
		if summary, err := tournament.Load(broken); err == nil {
			return summary.Result.Games
		}
		return 0
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 {
		before := counted()
		runner := sparProcess(t, args(broken, 1_000_000)...)
		if err := runner.Start(); err != nil {
			t.Fatal(err)
		}
		pollUntil(t, "more games are saved", func() bool { return counted() > before })
		time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
		if err := errors.Join(runner.Process.Kill(), runner.Wait()); !errors.As(err, new(*exec.ExitError)) {
			t.Fatalf("the runner was not killed: %v", err)
		}
	}

	games := counted()/2*2 + 4
	got, want := sparJSON[tournament.Result](t, args(broken, games)...), sparJSON[tournament.Result](t, args(unbroken, games)...)
	moves := func(dir string) string {
		text, _ := os.ReadFile(filepath.Join(dir, "games.pgn"))
		return regexp.MustCompile(`\s+|\{[^}]*\}|\[Date.*`).ReplaceAllString(string(text), "")
	}
	got.Seconds = want.Seconds
	for i, e := range want.Engines {
		got.Engines[i].NodesPerSecond, got.Engines[i].SecondsPerMove = e.NodesPerSecond, e.SecondsPerMove
	}
	if !reflect.DeepEqual(got, want) || moves(broken) != moves(unbroken) {
		t.Errorf("got %+v, want %+v and the same games", got, want)
	}
}

func TestNoEngineIsChargedForTheRunnersPause(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	script := knightScript(t, "if mkdir '"+dir+"/paused'; then kill -STOP $PPID; sleep 1.2; kill -CONT $PPID; fi")
	if out, err := sparProcess(t, knightMatch(script, "--games", "2", "--tc", "1", "--log", dir+"/log")...).CombinedOutput(); err != nil || strings.Contains(string(out), "forfeits (") {
		t.Fatalf("%v: %s", err, out)
	}
	dialogue, _ := os.ReadFile(dir + "/log")
	if clocks := regexp.MustCompile(`wtime (\d+)`).FindAllSubmatch(dialogue, 2); len(clocks) < 2 || len(clocks[1][1]) < len("100") {
		t.Errorf("the clocks were %s", clocks)
	}
}

func TestALogThatCannotBeWrittenIsWarnedOfOnce(t *testing.T) {
	got := spar(t, knightMatch(knightScript(t, ":"), "--games", "2", "--log", "/dev/full")...)
	if got.code != exitDone || strings.Count(got.stderr, "no space left on device") != 1 {
		t.Errorf("exit %d with %q", got.code, got.stderr)
	}
}
