package uci

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

func TestInfoLines(t *testing.T) {
	for lines, want := range map[string]Reply{
		"depth 7 seldepth 9 score cp -35 upperbound nodes 900 pv e2e4": {Depth: 7, Nodes: 900},
		"pv e2e4 e7e5 score mate 2":                                    {Score: eval.WinIn(3), Scored: true},
		"score mate -2":                                                {Score: eval.LossIn(4), Scored: true},
		"score cp 5\ndepth 3 multipv 2 score cp -90":                   {Score: 5, Scored: true},
		"score cp 5\ndepth 4 currmove e2e4":                            {Score: 5, Scored: true, Depth: 4},
		"string depth 9 score cp 1":                                    {},
		"depth x nodes -4 score cp 1.5 score cp":                       {},
		"score cp 5\nscore cp 31995":                                   {},
		"score cp 5\nscore 0.35":                                       {},
		"score cp 5\nscore cp nan":                                     {},
		"depth 2 score -35 nodes 9":                                    {Score: -35, Scored: true, Depth: 2, Nodes: 9},
		"score cp +12.6":                                               {Score: 13, Scored: true},
		"score mate 100":                                               {Score: eval.WinIn(199), Scored: true},
		"score mate -500":                                              {Score: eval.LossIn(1000), Scored: true},
		"score mate 9999":                                              {},
	} {
		var got Reply
		for line := range strings.Lines(lines) {
			got.absorb(line)
		}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", lines, got, want)
		}
	}
}

func TestOnlyMatesReadAsDecisive(t *testing.T) {
	for line, decisive := range map[string]bool{"cp 99999": false, "cp -99999": false, "mate 500": true, "mate -500": true, "mate 0": true} {
		var reply Reply
		if reply.absorb("score " + line); reply.Score.IsDecisive() != decisive {
			t.Errorf("%s reads as %d", line, reply.Score)
		}
	}
}

func TestChess960RightsAreSentByTheirFiles(t *testing.T) {
	const pawns = "/pppppppp/8/8/8/8/PPPPPPPP/"
	for fen, want := range map[string]string{
		"rnbqkbnr" + pawns + "RNBQKBNR w KQkq": "HAha",
		"nrbkqbrn" + pawns + "1R3KR1 w KQkq":   "GBgb",
		"rr2k1rr" + pawns + "RR2K1RR w GQkb":   "GAhb",
		"4k3" + pawns + "4K3 w -":              "-",
	} {
		start, err := variant(t, "chess+960").ParseFEN(fen + " - 0 1")
		if err != nil {
			t.Fatal(err)
		}
		words := strings.Fields(positionCommand(rules.NewGame(start)))
		again, err := parsePosition(words[1:], start.Variant())
		if err != nil || words[4] != want || again.Position().FEN() != start.FEN() {
			t.Errorf("%s is sent as %v: %v", fen, words, err)
		}
	}
}

func TestOptionLines(t *testing.T) {
	for _, want := range []Option{
		{Name: "Skill Level", Type: Spin, Default: "20", Min: -20, Max: 20},
		{Name: "Style", Type: Combo, Default: "Very solid", Choices: []string{"Very solid", "Risky"}},
		{Name: "Log", Type: Text, Default: "/var min max.txt"},
		{Name: "Clear Hash", Type: Button},
	} {
		if got, ok := parseOption(strings.Fields(want.declaration())[1:]); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", want.declaration(), got)
		}
	}
}

func TestOptionValuesAreChecked(t *testing.T) {
	for _, c := range []struct {
		option      Option
		value, want string
	}{
		{Option{Type: Spin, Min: 1, Max: 9}, "+9", "9"},
		{Option{Type: Spin, Min: 1, Max: 9}, "10", ""},
		{Option{Type: Check}, "False", "false"},
		{Option{Type: Check}, "no", ""},
		{Option{Type: Combo, Choices: []string{"Both"}}, "both", "Both"},
		{Option{Type: Text}, "a\nquit", ""},
	} {
		if got, err := c.option.accept(c.value); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s %q: got %q, %v", c.option.Type, c.value, got, err)
		}
	}
}

func TestGoLines(t *testing.T) {
	clock := search.Clock{Remaining: 1500 * time.Millisecond, Increment: 10 * time.Millisecond, MovesToGo: 7}
	for want, request := range map[string]Request{
		"go nodes 1000 depth 5": {Nodes: 1000, Depth: 5, Clocks: [2]search.Clock{rules.First: clock}},
		"go movetime 1":         {MoveTime: time.Microsecond},
		"go wtime 1500 btime 1500 winc 10 binc 10 movestogo 7": {Clocks: [2]search.Clock{rules.Second: clock}},
	} {
		if got := request.command(rules.Second); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSearchMovesKeepsTheLegalOnes(t *testing.T) {
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	got, err := parseGo(strings.Fields("searchmoves e2e5 a2a3 depth 2"), new(chess.Start()))
	if len(got.moves) != 1 || got.moves[0].String() != "a2a3" || got.Depth != 2 || err == nil || !strings.Contains(err.Error(), "e5") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheClockKeepsAReserve(t *testing.T) {
	for remaining, want := range map[time.Duration]time.Duration{time.Second: 850 * time.Millisecond, 100 * time.Millisecond: 25 * time.Millisecond} {
		var command goCommand
		command.Clocks[rules.First].Remaining = remaining
		if got := command.limits(rules.First, defaultOverhead).Clock.Remaining; got != want {
			t.Errorf("of %v the search may use %v, want %v", remaining, got, want)
		}
	}
}

// FuzzParsers gives one line to every parser of either end.
func FuzzParsers(f *testing.F) {
	for _, line := range []string{
		"startpos moves e2e4 e7e5", "fen b1nkcn1b/1g4g1/pppppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B w - - 0 1 moves a3b4",
		"fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2 moves b7a8q", "wtime 10 btime -1 winc 3 movestogo 2 searchmoves e2e4 mate 3",
		"depth 3 multipv 1 score mate -3 nodes 9 pv a1a2", "name A b type combo default x var x var y z", "name Hash value 3",
	} {
		f.Add(line)
	}
	config := testConfig(f)
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Fields(line)
		for _, v := range []*rules.Variant{config.Variant, variant(t, "princes"), variant(t, "quangtrung")} {
			if game, err := parsePosition(words, v); err == nil {
				again, err := parsePosition(strings.Fields(positionCommand(game))[1:], v)
				if err != nil || again.Position().FEN() != game.Position().FEN() {
					t.Errorf("%s does not read back: %v", positionCommand(game), err)
				}
			}
		}

		start := config.Variant.Start()
		command, _ := parseGo(words, &start)
		if l := command.limits(rules.First, 0); min(l.MoveTime, l.Clock.Remaining, l.Clock.Increment) < 0 || l.Depth < 0 || l.HardNodes < 0 {
			t.Errorf("negative limit in %+v", l)
		}

		var reply Reply
		if reply.absorb(line); reply.Score > eval.Mate || reply.Score < -eval.Mate || reply.Depth < 0 || reply.Nodes < 0 {
			t.Errorf("impossible reply %+v", reply)
		}

		if option, ok := parseOption(words); ok && option.Name == "" {
			t.Error("an option has no name")
		}

		s := newSettings(config)
		if _ = s.set(line); s.hashMegabytes < 1 || s.multiPV < 1 || s.overhead < 0 {
			t.Errorf("impossible settings %+v", s)
		}
	})
}
