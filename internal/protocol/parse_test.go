package protocol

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
		"score cp +12":                                                 {Score: 12, Scored: true},
		"score cp 0.35":                                                {},
		"score mate 100":                                               {Score: eval.WinIn(199), Scored: true},
		"score mate -500":                                              {Score: eval.LossIn(1000), Scored: true},
		"score mate 9999":                                              {},
	} {
		var got Reply
		for line := range strings.Lines(lines) {
			got.absorb(line)
		}
		if !reflect.DeepEqual(got, want) {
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

func TestOptionLines(t *testing.T) {
	for _, want := range []Option{
		{Name: "Skill Level", Type: Spin, Default: "20", Min: -20, Max: 20},
		{Name: "Style", Type: Combo, Default: "Very solid", Choices: []string{"Very solid", "Risky"}},
		{Name: "Log", Type: Text, Default: "/var min max.txt"},
		{Name: "Clear Hash", Type: Button},
	} {
		if got, ok := parseOption(strings.Fields(want.Declaration())[1:]); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", want.Declaration(), got)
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
		if got, err := c.option.Accept(c.value); got != c.want || (err == nil) != (c.want != "") {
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

func variant(t testing.TB, name string) *rules.Variant {
	t.Helper()
	found, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func FuzzAnswers(f *testing.F) {
	f.Add("depth 3 multipv 1 score mate -3 nodes 9 pv a2a3 a7a6")
	f.Add("name A b type combo default x var x var y z")
	start := variant(f, "chess").Start()
	f.Fuzz(func(t *testing.T, line string) {
		var reply Reply
		reply.absorb(line)
		if reply.Score > eval.Mate || reply.Score < -eval.Mate || reply.Depth < 0 || reply.Nodes < 0 {
			t.Errorf("impossible reply %+v", reply)
		}
		if option, ok := parseOption(strings.Fields(line)); ok && option.Name == "" {
			t.Error("an option has no name")
		}
		(&listener{engine: new(Engine), game: rules.NewGame(start)}).hear(line)
	})
}

func TestAPVMayHoldAReplyThatComesTooLate(t *testing.T) {
	start, err := variant(t, "racingkings").ParseFEN("8/7K/8/8/8/8/k7/8 w - -")
	if err != nil {
		t.Fatal(err)
	}
	for pv, isLegal := range map[string]bool{"h7h8 a2a3": true, "h7h6 a2a4": false} {
		heard := listener{game: rules.NewGame(start)}
		heard.hear("pv " + pv)
		if (heard.illegal == nil) != isLegal {
			t.Errorf("%s: got %v", pv, heard.illegal)
		}
	}
}
