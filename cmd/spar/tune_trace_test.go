package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/tune"
)

func TestTheManualsTracerIsTuned(t *testing.T) {
	testenv.Slow(t)
	python := testenv.Program(t, "python3")
	script := regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(readFileText(t, "../../docs/engines.md"))[1]
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"games.epd": labelledLines(), "tracer.py": script} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := []string{"tune", "games.epd", "--variant", "chess", "--trace", "cmd=" + python + ",arg=tracer.py", "--k", "1", "--holdout", "0.02", "--ridge", "0.01"}
	result := sparJSON[tune.TraceResult](t, append(command, "--freeze", "pawn_rank", "--out", "new.json", "--errors", "errors.csv")...)
	var arrays map[string][][2]float64
	if err := json.Unmarshal([]byte(readFileText(t, "new.json")), &arrays); err != nil {
		t.Fatal(err)
	}
	// At a K of 1, 70% is worth 147 and 90% is worth 382. The phases are 14 and 13 of 24.
	for i, want := range []struct{ phase, worth float64 }{{14.0 / 24, 147}, {13.0 / 24, 382}} {
		pair := arrays["piece_value"][i]
		if got := want.phase*pair[0] + (1-want.phase)*pair[1]; got < 0.93*want.worth || got > 1.07*want.worth {
			t.Errorf("piece %d is worth %v, want about %v", i, got, want.worth)
		}
	}
	if len(result.Terms) != 13 || result.Rest.Largest > 0.5 || arrays["pawn_rank"][1] != [2]float64{} ||
		!strings.Contains(readFileText(t, "errors.csv"), "\npiece_value[1],") {
		t.Errorf("got %+v and %v", result, arrays)
	}
	if text := mustSpar(t, append(command, "--out", "new.h")...); !strings.Contains(text, "Rest of the score") ||
		!strings.Contains(readFileText(t, "new.h"), "static const int pawn_rank[8][2] = {") {
		t.Errorf("got %s", text)
	}
	spar(t, append(command, "--out", "new.h", "--freeze", "pawn_ranks")...).wantError(t, exitUsage, `the nearest is "pawn_rank"`)
	spar(t, append(command, "--out", "tracer.py")...).wantError(t, exitUsage, "also an input")
}

func TestATracerIsRewrittenInPlace(t *testing.T) {
	testenv.Slow(t)
	python := testenv.Program(t, "python3")
	const script = `import sys
MG_VALUE = [100, 300]  # a Pawn is 100
EG_VALUE = [100, 300]
for i in range(2):
    print(f"term value[{i}]", MG_VALUE[i], EG_VALUE[i])
print("ready")
for fen in sys.stdin:
    n = [fen.split()[0].count(c.upper()) - fen.split()[0].count(c) for c in "pn"]
    print(sum(n[i] * (MG_VALUE[i] / 2 + EG_VALUE[i] / 4) for i in range(2)), 0.5, f"scale=0.5 0:{n[0]} 1:{n[1]}")
`
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"games.epd": labelledLines(), "tracer.py": script, "old.py": script} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := func(more string) []string {
		return append(strings.Fields("tune games.epd --variant chess --k 1 --holdout 0.02 --ridge 0.01 "+more),
			"--trace", "cmd="+python+",arg=tracer.py")
	}
	type output struct {
		tune.TraceResult
		Changes []tune.Change `json:"changes"`
	}
	first := sparJSON[output](t, command("--rewrite tracer.py")...)
	pawn, knight := first.Terms[0], first.Terms[1]
	want := strings.Replace(script, "100, 300", fmt.Sprint(pawn.Middlegame, ", ", knight.Middlegame), 1)
	want = strings.Replace(want, "100, 300", fmt.Sprint(pawn.Endgame, ", ", knight.Endgame), 1)
	if got := readFileText(t, "tracer.py"); got != want || len(first.Changes) != 4 {
		t.Fatalf("the changes %v gave\n%s", first.Changes, got)
	}
	if second := sparJSON[output](t, command("--out new.h")...); second.HoldoutLossBefore != first.HoldoutLoss {
		t.Errorf("the rewritten tracer has a loss of %v, want %v", second.HoldoutLossBefore, first.HoldoutLoss)
	}
	spar(t, command("--rewrite old.py")...).wantError(t, exitFailed, "old.py:2: the middlegame weight of value[0] is 100")
	spar(t, command("--rewrite old.py --out old.py")...).wantError(t, exitUsage, "also an input")
	spar(t, command("--rewrite old.py --format c")...).wantError(t, exitUsage, "are for --out")
	spar(t, command("")...).wantError(t, exitUsage, "--out or --rewrite is required")
	if readFileText(t, "old.py") != script {
		t.Error("a refused rewrite changed its file")
	}
}

func TestChangesAreShownByName(t *testing.T) {
	var text strings.Builder
	printChanges(&text, []tune.Change{
		{File: "e.c", Line: 3, Term: "table[0]", Phase: "middlegame", Old: 1, New: 2},
		{File: "e.c", Line: 4, Term: "table[9]", Phase: "endgame", Old: 5, New: -5},
		{File: "e.c", Line: 7, Term: "tempo", Old: 10, New: 12},
	})
	const want = "e.c:3 table 2 5 to -5 [9] endgame e.c:7 tempo 1 10 to 12"
	if got := strings.Join(strings.Fields(text.String()), " "); !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTraceRefusesWhatItCannotUse(t *testing.T) {
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"--trace cmd=x --weights tuned":          "--weights is for Spar's own",
		"--trace cmd=x --symmetric":              "--symmetric is for Spar's own",
		"--trace cmd=x --format java":            "--format must be c, go",
		"--trace cmd=x --format go --package 1a": "--package must be",
		"--trace cmd=x,nodes=5":                  "no weights, options or limits",
		"--rewrite a.c":                          "--rewrite needs --trace",
		"--format c":                             "need --trace",
	} {
		sparWithInput(t, labelledLines(), strings.Fields("tune - --variant chess --out new.h "+args)...).wantError(t, exitUsage, want)
	}
	sparWithInput(t, labelledLines(), strings.Fields("tune - --variant chess --out new.h --trace ./absent")...).wantError(t, exitFailed, "cannot start the tracer")
}
