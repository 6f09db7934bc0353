package protocol

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/subprocess"
	"github.com/sparchess/spar/rules"
)

// fakeEngine answers "go" by calling think, in memory, so that a fake clock can time it.
func fakeEngine(t *testing.T, think func(say func(string), sleep func(time.Duration))) *Engine {
	commands, stdin := io.Pipe()
	lines := make(chan string, 1000) // An operating system's pipe is buffered too.
	ctx, kill := context.WithCancel(t.Context())
	exited := make(chan struct{})
	p := &subprocess.Process{
		Stdin: stdin, Stdout: io.NopCloser(lineReader(lines)), Kill: kill,
		Alive: func() bool { return ctx.Err() == nil },
		Wait:  func() (*os.ProcessState, []byte) { <-exited; return nil, nil },
	}
	context.AfterFunc(ctx, func() { _ = commands.Close() })
	say := func(line string) {
		if ctx.Err() == nil {
			lines <- line + "\n"
		}
	}
	sleep := func(span time.Duration) {
		select {
		case <-time.After(span):
		case <-ctx.Done():
		}
	}
	go func() {
		defer close(exited)
		defer close(lines)
		for input := bufio.NewScanner(commands); input.Scan(); {
			if strings.HasPrefix(input.Text(), "go") {
				think(say, sleep)
			}
		}
	}()
	return &Engine{process: p, output: bufio.NewScanner(p.Stdout), log: func(Stream, string) {}}
}

type lineReader chan string

func (r lineReader) Read(p []byte) (int, error) {
	if line, ok := <-r; ok {
		return copy(p, line), nil
	}
	return 0, io.EOF
}

func ask(t *testing.T, e *Engine, request Request, patience time.Duration) (Reply, error) {
	chess, _ := rules.ParseVariant("chess")
	return e.Search(t.Context(), rules.NewGame(chess.Start()), request, patience, nil)
}

func TestPatienceBoundsSilenceAndNotThinking(t *testing.T) {
	for name, c := range map[string]struct {
		request Request
		want    error
	}{
		"within its nodes": {Request{Nodes: 3000}, nil},
		"past its nodes":   {Request{Nodes: 500}, ErrSilent},
		"on a clock":       {Request{MoveTime: time.Second}, ErrSilent},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := fakeEngine(t, func(say func(string), sleep func(time.Duration)) {
				for step := range 30 {
					say(fmt.Sprint("info nodes ", 100*(step+1)))
					sleep(40 * time.Second)
				}
				say("bestmove e2e4")
			})
			if reply, err := ask(t, e, c.request, time.Minute); !errors.Is(err, c.want) || err == nil && reply.Elapsed != 20*time.Minute {
				t.Errorf("%s: got %+v, %v", name, reply, err)
			} else if ignored := strings.Contains(fmt.Sprint(err), `ignored the limit in "go nodes 500"`); ignored != (c.request.Nodes == 500) {
				t.Errorf("%s: the cause is %v", name, err)
			}
		})
	}
}

func TestAnAnswerThatWaitedUnreadStillCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := fakeEngine(t, func(say func(string), _ func(time.Duration)) { say("info depth 1"); say("bestmove e2e4") })
		e.log = func(_ Stream, line string) {
			if line == "info depth 1" {
				time.Sleep(time.Hour)
			}
		}
		if reply, err := ask(t, e, Request{MoveTime: time.Second}, time.Second); err != nil || reply.Move != "e2e4" || !reply.Killed {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestAnEngineThatWasKilledIsNotReady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := fakeEngine(t, nil)
		e.output = bufio.NewScanner(strings.NewReader("readyok\n"))
		e.log = func(stream Stream, _ string) {
			if stream == Stdout {
				time.Sleep(2 * time.Second) // The answer came in time, and is read too late.
			}
		}
		if err := e.NewGame(t.Context(), time.Second); !errors.Is(err, ErrSilent) || e.Alive() {
			t.Errorf("got %v, and alive is %v", err, e.Alive())
		}
	})
}

func TestABusyMachineEarnsTheEngineOneExtension(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const patience, late = time.Second, 50 * time.Millisecond
		began, gaveUp := time.Now(), make(chan time.Time)
		w := newWatchdog(patience, func() { gaveUp <- time.Now() })
		w.timer.Reset(patience + late)
		if got := (<-gaveUp).Sub(began); got != patience+2*late {
			t.Errorf("gave up after %v", got)
		}
	})
}

func TestABoundIsNoScore(t *testing.T) {
	var reply Reply
	for _, line := range []string{"depth 6 score cp 20 nodes 1500", "depth 7 score cp 55 lowerbound nodes 1800", "depth 7 score upperbound mate -3 nodes 2000"} {
		reply.absorb(line)
	}
	if want := (Reply{Score: 20, Scored: true, Depth: 7, Nodes: 2000}); !reflect.DeepEqual(reply, want) {
		t.Errorf("got %+v, want %+v", reply, want)
	}
}

func TestScoresAreTheMoversOrUnknown(t *testing.T) {
	const white, black = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1"
	const unknown = eval.Score(0)
	for _, c := range []struct {
		fen, score, move string
		forFirstPlayer   bool
		want             eval.Score
	}{
		{white, "mate 0", "a1a8", false, eval.WinIn(1)},
		{black, "mate 0", "a8a1", true, eval.WinIn(1)},
		{white, "mate 0", "a1a7", false, unknown},
		{white, "cp 40", "a1a7", true, 40},
		{black, "cp -40", "a8a7", true, 40},
		{black, "mate -2", "a8a7", true, eval.WinIn(3)},
		{black, "mate 2", "a8a7", true, eval.LossIn(4)},
	} {
		start, err := variant(t, "chess").ParseFEN(c.fen)
		if err != nil {
			t.Fatal(err)
		}
		e := fakeEngine(t, func(say func(string), _ func(time.Duration)) {
			say("info depth 1 score " + c.score + " pv " + c.move)
			say("bestmove " + c.move)
		})
		e.firstPlayerScores = c.forFirstPlayer
		reply, err := e.Search(t.Context(), rules.NewGame(start), Request{Depth: 1}, 0, nil)
		if err != nil || reply.Score != c.want || reply.Scored != (c.want != unknown) {
			t.Errorf("%+v: got %+v, %v", c, reply, err)
		}
		if (len(reply.Lines) == 0) != (c.want == unknown) || len(reply.Lines) > 0 && reply.Lines[0].Score != c.want {
			t.Errorf("%+v: the lines are %+v", c, reply.Lines)
		}
	}
}
