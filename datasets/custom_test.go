package datasets

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

func TestEveryTextHoldsHandsChecksAndWideBoards(t *testing.T) {
	for _, name := range []string{"shogi", "crazyhouse", "3check", "xiangqi", "atomic", "antichess"} {
		variant := variantNamed(name)
		dir := newDataset(t, variant, 2)
		if _, err := verify(t, dir); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		rows := readRows(t, dir)
		for _, format := range []ExportFormat{"epd", "epd-standard", "text", "csv"} {
			text := []byte(format.codec().Header)
			for i := range rows {
				text = must(format.codec().AppendRow(text, &rows[i]))
			}
			back, err := tryRows(t, ReadOptions{Variant: variant}, writeFile(t, "a.txt", string(text)))
			if err != nil || len(back) != len(rows) {
				t.Fatalf("%s as %s: %d of %d rows, and %v", name, format, len(back), len(rows), err)
			}
			for i, row := range back {
				if row.Position.FEN() != rows[i].Position.FEN() || row.Result != rows[i].Result {
					t.Fatalf("%s as %s: got\n%swant\n%s", name, format, describe(row), describe(rows[i]))
				}
			}
		}
	}
}

func TestALabelFollowsHandsAndChecks(t *testing.T) {
	const kings = "4k3/8/8/8/8/8/4P3/4K3"
	for name, lines := range map[string][]string{
		"crazyhouse": {"[Qp] b - - [1.0] 30", "[] b - - 0 1 1", "/Q b - - 0 1; 1-0"},
		"3check":     {" b - - 2+3 1", " b - - 2+3 0 1 1", " b - - 0 1 +1+0 1", " b - - 2+3,1"},
	} {
		for _, line := range lines {
			rows, err := tryRows(t, ReadOptions{Variant: variantNamed(name)}, writeFile(t, "a.txt", kings+line))
			if err != nil || rows[0].Result != 1 {
				t.Errorf("%s: got %v", line, err)
			}
		}
	}
}

func TestVerifyJudgesPerpetualCheck(t *testing.T) {
	const checks = "a9a10 e10e9 a10a9 e9e10 "
	start := must(variantNamed("xiangqi").ParseFEN("4k4/R8/9/9/9/9/9/9/9/3K5 w - - 0 1"))
	for _, c := range []struct {
		opening int
		outcome rules.Outcome
		sound   bool
	}{
		{0, rules.Outcome{Result: rules.SecondWins, Termination: rules.PerpetualCheck}, true},
		{2, rules.Outcome{Result: rules.SecondWins, Termination: rules.PerpetualCheck}, true},
		{2, rules.Outcome{Result: rules.FirstWins, Termination: rules.PerpetualCheck}, false},
		{0, rules.Outcome{Result: rules.Draw, Termination: rules.Repetition}, false},
	} {
		var judge referee
		row := Row{Position: start, HasScore: true, Result: float32(c.outcome.Result.Score()), Termination: c.outcome.Termination}
		for ply, text := range strings.Fields(checks + checks) {
			row.Ply, row.Move = ply, must(row.Position.ParseMove(text))
			row.Quiet = labelled.LooksQuiet(&row)
			if ply >= c.opening {
				check(judge.see(&row))
			}
			row.Position.Play(row.Move)
		}
		if err := judge.endGame(); (err == nil) != c.sound {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
