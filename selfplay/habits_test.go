package selfplay_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search/uci"
)

// habitFlag makes the test binary act as Spar's engine with one habit of real ones.
const habitFlag = "-habit"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == habitFlag {
		serveWith(os.Args[2])
		return
	}
	m.Run()
}

// withHabit returns the engine with a habit, and any more pairs of a spec.
func withHabit(t *testing.T, habit string, pairs ...string) engine.Spec {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprintf("name=%s,cmd=%s,arg=%s,arg=%[1]s,option.Hash=1,%[4]s", habit, self, habitFlag, strings.Join(pairs, ","))
	spec, err := engine.ParseSpec(text, "")
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func serveWith(habit string) {
	out := &habitWriter{habit: habit}
	commands, in := io.Pipe()
	go func() {
		defer in.Close()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			line := lines.Text()
			switch words := strings.Fields(line); {
			case words[0] == "position":
				plies := len(words) - 1 - slices.Index(append(words, "moves"), "moves")
				out.black.Store(slices.Contains(words, "b") != (plies%2 == 1))
				if habit == "pv-differs" {
					out.other.Store(legalAfter(words[len(words)-plies:]))
				}
			case words[0] == "go" && habit == "ignores-limits":
				line = "go depth 7"
			}
			fmt.Fprintln(in, line)
		}
	}()
	chess, _ := rules.ParseVariant("chess")
	material := func(_ string, variant *rules.Variant) (*eval.Weights, error) { return eval.Material(variant), nil }
	_ = uci.Serve(context.Background(), commands, out, uci.Config{Name: habit, Variant: chess, LoadWeights: material})
}

type habitWriter struct {
	habit       string
	black, once atomic.Bool
	other       atomic.Value // a legal move
}

var firstOfPV = regexp.MustCompile(` pv \w+`)

var scorePattern = regexp.MustCompile(`(cp|mate) -?\d+`)

func (w *habitWriter) Write(text []byte) (int, error) {
	said := string(text)
	switch w.habit {
	case "illegal-pv":
		said = firstOfPV.ReplaceAllString(said, "$0 a1a1")
	case "no-nodes":
		said = regexp.MustCompile(` nodes \d+`).ReplaceAllString(said, "")
	case "over-nodes":
		if strings.Contains(said, "depth 3 ") && w.once.CompareAndSwap(false, true) {
			said += "info nodes 9000\n"
		}
	case "pv-differs":
		said = strings.Replace(said, "bestmove", fmt.Sprintf("info pv %s\nbestmove", w.other.Load()), 1)
	case "leaks":
		if strings.Contains(said, "uciok") {
			fmt.Fprintln(os.Stderr, "a new process")
		}
	}
	fmt.Print(scorePattern.ReplaceAllStringFunc(said, func(score string) string {
		unit, number, _ := strings.Cut(score, " ")
		value, _ := strconv.Atoi(number)
		switch {
		case w.habit == "white-view" && w.black.Load(), w.habit == "negated",
			w.habit == "white-view-mates" && w.black.Load() && unit == "mate":
			return fmt.Sprint(unit, " ", -value)
		case w.habit == "false-mate" && !w.black.Load():
			return "mate 2"
		case w.habit == "boasts":
			return "cp 900"
		case w.habit == "no-cp" && unit == "cp":
			return number
		case w.habit == "mute-as-black" && w.black.Load():
			return "unknown"
		}
		return score
	}))
	return len(text), nil
}

func legalAfter(moves []string) rules.Move {
	chess, _ := rules.ParseVariant("chess")
	position := chess.Start()
	for _, text := range moves {
		move, _ := position.ParseMove(text)
		position.Play(move)
	}
	return position.LegalMoves()[0]
}
