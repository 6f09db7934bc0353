package uci

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
)

// hangLimit ends a test that would otherwise wait for ever.
const hangLimit = time.Minute

func variant(t testing.TB, name string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func testConfig(t testing.TB) Config {
	return Config{
		Name: "Spar test", Variant: variant(t, "chess"), Weights: "material",
		LoadWeights: func(name string, v *rules.Variant) (*eval.Weights, error) {
			if name != "material" && name != v.String()+"  weights.toml" {
				return nil, errors.New("no such weights: " + name)
			}
			return eval.Material(v), nil
		},
	}
}

// gui is the other end of a running server.
type gui struct {
	*testing.T
	in    io.WriteCloser
	lines *bufio.Scanner
}

func newGUI(t *testing.T) *gui {
	t.Parallel()
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	config := testConfig(t)
	go func() { serverOut.CloseWithError(Serve(ctx, serverIn, serverOut, config)) }()
	t.Cleanup(func() {
		cancel()
		_ = errors.Join(in.Close(), out.Close())
	})
	return &gui{t, in, bufio.NewScanner(out)}
}

// ask sends commands and returns the answer, through the line that starts with last.
func (g *gui) ask(commands, last string) (answer []string) {
	g.Helper()
	go func() { _, _ = io.WriteString(g.in, commands+"\n") }()
	for g.lines.Scan() {
		if answer = append(answer, g.lines.Text()); strings.HasPrefix(g.lines.Text(), last) {
			return answer
		}
	}
	g.Fatalf("no %q after %.80q, only %q (%v)", last, commands, answer, g.lines.Err())
	return nil
}

// search returns the move and the last "info" line of a search.
func (g *gui) search(commands string) (move, info string) {
	g.Helper()
	answer := g.ask(commands, "bestmove")
	return strings.Fields(answer[len(answer)-1])[1], answer[len(answer)-2]
}

func (g *gui) wantLegal(v *rules.Variant, position, move string) {
	g.Helper()
	if _, err := parsePosition(strings.Fields(position+" "+move), v); err != nil {
		g.Errorf("after %q: %v", position, err)
	}
}

func hasLine(lines []string, fragment string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, fragment) })
}

func TestHandshakeOffersTheOptions(t *testing.T) {
	answer := newGUI(t).ask("\ufeffuci\r", "uciok")
	for _, want := range []string{
		"id name Spar test", "id author", "name Hash type spin", "name MultiPV type spin", "name Move Overhead type spin",
		"name UCI_Variant type combo default chess", "var princes+doublestep+sixpoint", "name Weights type string", "name futility_margin type spin",
	} {
		if !hasLine(answer, want) {
			t.Errorf("no %q in %q", want, answer)
		}
	}
}

func TestEveryLimitEndsInALegalMove(t *testing.T) {
	g := newGUI(t)
	for _, limit := range []string{
		"depth 3", "nodes 1", "nodes 0", "movetime 5", "movetime -1", "mate 1", "depth x", "wtime 100", "btime 100", "wtime 0 btime -20",
		"wtime 60 btime 60 winc 5 binc 5", "wtime 30 btime 30 movestogo 1", "depth 2 wtime 99999999999999999999999",
	} {
		move, info := g.search("position startpos moves e2e4\ngo " + limit)
		g.wantLegal(variant(t, "chess"), "startpos moves e2e4", move)
		if !strings.Contains(info, " score cp ") || !strings.Contains(info, " nps ") || !strings.Contains(info, " pv "+move) {
			t.Errorf("go %s: played %s after %q", limit, move, info)
		}
	}
}

func TestLimitsAreKept(t *testing.T) {
	g := newGUI(t)
	_, info := g.search("go nodes 3000")
	if nodes := nodesIn(info); nodes < 2500 || nodes > 3100 {
		t.Errorf("go nodes 3000: %s", info)
	}
	if _, info = g.search("go depth 4"); !strings.HasPrefix(info, "info depth 4 ") {
		t.Errorf("go depth 4: %s", info)
	}
	if move, _ := g.search("go searchmoves a2a3 depth 3"); move != "a2a3" {
		t.Errorf("searchmoves a2a3 played %s", move)
	}
	if _, info = g.search("setoption name multipv value 3\ngo depth 3"); !strings.Contains(info, "multipv 3") {
		t.Errorf("MultiPV 3 ended with %s", info)
	}
}

func TestMatesAreCountedInMoves(t *testing.T) {
	g := newGUI(t)
	for _, c := range []struct{ fen, move, score string }{
		{"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", "score mate 1 "},
		{"7k/5K2/8/8/8/8/8/6R1 b - - 0 1", "h8h7", "score mate -1 "},
		{"R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "0000", "score mate 0 "},
		{"7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "0000", "score cp 0 "},
	} {
		if move, info := g.search("position fen " + c.fen + "\ngo depth 9"); move != c.move || !strings.Contains(info, c.score) {
			t.Errorf("%s: %s after %q, want %s and %q", c.fen, move, info, c.move, c.score)
		}
	}
}

func TestEndlessSearchesWaitForStop(t *testing.T) {
	g := newGUI(t)
	// The mate is found at once, so only the protocol holds the answer back.
	const mateInOne = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\n"
	for start, end := range map[string]string{"go infinite": "stop", "go ponder depth 2": "ponderhit", "go ponder movetime 1": "stop"} {
		answer := append(g.ask(mateInOne+start, "info depth"), g.ask("isready", "readyok")...)
		if hasLine(answer, "bestmove") {
			t.Errorf("%s answered before %s", start, end)
		}
		if answer = g.ask(end, "bestmove"); answer[len(answer)-1] != "bestmove a1a8" {
			t.Errorf("%s, %s: %q", start, end, answer)
		}
		if answer = g.ask("stop\nisready", "readyok"); len(answer) != 1 {
			t.Errorf("%s, %s: a second answer, %q", start, end, answer)
		}
	}
}

func TestBadCommandsAreReportedAndSurvived(t *testing.T) {
	g := newGUI(t)
	for _, command := range []string{
		"xyzzy", "\x00\xff", "position", "position fen", "position fen 8/8/8/8 w", "position startpos moves e2e5", "position startpos e2e4",
		"setoption", "setoption name", "setoption name Hashh value 1", "setoption name Hash value -1", "setoption name Hash value 1e99",
		"setoption name UCI_Variant value janggi", "setoption name futility_margin value 99999",
		strings.Repeat("long ", protocol.MaxLineBytes/2), "setoption name Weights value missing",
	} {
		if answer := g.ask(command+"\nisready", "readyok"); len(answer) != 2 || !strings.HasPrefix(answer[0], "info string error: ") {
			t.Errorf("%.40q: got %q, want one error", command, answer)
		}
	}
	g.ask("setoption name UCI_Variant value chess\nsetoption name futility_margin value 90\nsetoption name Weights\nisready", "readyok")
	move, _ := g.search("position startpos moves d2d4\n \t\nnoise go\tdepth  2")
	g.wantLegal(variant(t, "chess"), "startpos moves d2d4", move)
}

func TestNoOtherPlayerGameOrPositionStandsIn(t *testing.T) {
	g := newGUI(t)
	for bad, good := range map[string]string{
		"setoption name Weights value nope.net":      "setoption name Weights value material",
		"setoption name UCI_Variant value janggi":    "setoption name UCI_Variant value chess",
		"setoption name VariantFile value nope.toml": "setoption name VariantFile value <empty>",
		"setoption name UCI_Chess960 value maybe":    "setoption name UCI_Chess960 value false",
		"setoption name razor_margin value -5":       "setoption name razor_margin value 200",
		"position startpos moves e2e5":               "position startpos",
	} {
		for _, search := range []string{"\ngo depth 2", "\nisready\ngo infinite"} {
			if move, why := g.search(bad + search); move != "0000" || !strings.HasPrefix(why, "info string error: go: ") {
				t.Errorf("%s: played %s after %q", bad, move, why)
			}
		}
		move, _ := g.search(good + "\ngo depth 2")
		g.wantLegal(variant(t, "chess"), "startpos moves", move)
	}
	move, _ := g.search("setoption name Hash value -1\nsetoption name SyzygyPath value x\ngo depth 2")
	g.wantLegal(variant(t, "chess"), "startpos moves", move)
}

func TestMoveTimeLeavesRoomForTheOverhead(t *testing.T) {
	s := newSettings(testConfig(t))
	if err := s.set("name Move Overhead value 300"); err != nil {
		t.Fatal(err)
	}
	for asked, want := range map[time.Duration]time.Duration{time.Second: 700 * time.Millisecond, time.Second / 10: time.Millisecond, 0: 0} {
		if got := s.limits(goCommand{Request: protocol.Request{MoveTime: asked}}, rules.First).MoveTime; got != want {
			t.Errorf("movetime %v searches for %v, want %v", asked, got, want)
		}
	}
}

func TestVariantAndWeightsMayComeInEitherOrder(t *testing.T) {
	g := newGUI(t)
	answer := g.ask("setoption name Weights value princes  weights.toml\nsetoption name UCI_Variant value princes\ngo depth 2", "bestmove")
	if hasLine(answer, "error") {
		t.Errorf("got %q", answer)
	}
	g.wantLegal(variant(t, "princes"), "startpos moves", strings.Fields(answer[len(answer)-1])[1])
}

func TestSearchParametersChangeTheSearch(t *testing.T) {
	g := newGUI(t)
	nodes := func(commands string) int64 {
		_, info := g.search(commands + "\nucinewgame\nposition startpos moves e2e4 d7d5\ngo depth 7")
		return nodesIn(info)
	}
	if first, again, changed := nodes(""), nodes(""), nodes("setoption name reduction_base value 0"); first != again || first == changed {
		t.Errorf("searched %d and %d nodes, then %d with fewer reductions", first, again, changed)
	}
}

func TestEndOfInputAndQuitEndAnySearch(t *testing.T) {
	t.Parallel()
	for _, input := range []string{"go infinite", "go", "go movetime 600000\nquit\nuci"} {
		ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
		var out strings.Builder
		err := Serve(ctx, strings.NewReader(input), &out, testConfig(t))
		cancel()
		if err != nil || strings.Count(out.String(), "bestmove") != 1 || strings.Contains(out.String(), "uciok") {
			t.Errorf("%q: error %v after %q", input, err, out.String())
		}
	}
}

func nodesIn(info string) int64 {
	_, rest, _ := strings.Cut(info, " nodes ")
	nodes, _ := protocol.LeadingNumber(strings.Fields(rest))
	return nodes
}

func TestGamesGoByOtherProgramsNames(t *testing.T) {
	g := newGUI(t)
	const position = "startpos moves a2a3"
	move, _ := g.search("setoption name UCI_Variant value mini\nposition " + position + "\ngo depth 1")
	g.wantLegal(variant(t, "minishogi"), position, move)
}
