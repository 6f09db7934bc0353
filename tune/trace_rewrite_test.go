package tune

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// These hold the test tracer's terms, but for its Knight's table.
const (
	valuesSource = "int value[5] = { S(100, 100), S(300, 300), S(300, 300), S(500, 500), S(900, 900) };\r\n"
	tempoSource  = "int tempo = 0;\n"
)

func writeSources(t *testing.T, tempo string) {
	t.Helper()
	for name, text := range map[string]string{"values.c": valuesSource, "tempo.c": tempo} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func wantSources(t *testing.T, values, tempo string) {
	t.Helper()
	for name, want := range map[string]string{"values.c": values, "tempo.c": tempo} {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
}

func traceForRewriting(t *testing.T, options Options, freeze ...string) (TraceResult, error) {
	t.Helper()
	tracer := tracerWith("")
	tracer.Rewrite = []string{"values.c", "tempo.c", "./tempo.c"}
	settings := DefaultSettings()
	settings.K, settings.Ridge, settings.Freeze = trueK, new(0.01), freeze
	text := asText(labelExactly(wander(1, 300, 1), tracedTruth()))
	return RunTrace(t.Context(), openText(t, text), tracer, settings, options)
}

func TestARewriteChangesEveryFileOrNone(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSources(t, tempoSource)
	result, err := traceForRewriting(t, Options{}, "knight", "value[0]")
	if err != nil {
		t.Fatal(err)
	}
	wantSources(t, valuesSource, tempoSource)

	writeSources(t, "int tempo = 1;\n")
	if _, err := result.Rewrite(); err == nil || !strings.Contains(err.Error(), "tempo.c:1: tempo is 1") {
		t.Errorf("an edited number gave %v", err)
	}
	wantSources(t, valuesSource, "int tempo = 1;\n")

	const edit = "// added during the tuning\n"
	writeSources(t, edit+tempoSource)
	changes, err := result.Rewrite()
	tempo := result.Terms[5].Endgame
	if err != nil || changes[len(changes)-1] != (Change{"tempo.c", 2, "tempo", "", 0, float64(tempo)}) {
		t.Fatalf("got %v, %v", changes, err)
	}
	values := "int value[5] = { S(100, 100)"
	for _, term := range result.Terms[1:5] {
		values += fmt.Sprintf(", S(%d, %d)", term.Middlegame, term.Endgame)
	}
	wantSources(t, values+" };\r\n", fmt.Sprintf("%sint tempo = %d;\n", edit, tempo))
}

func TestASourceThatDoesNotMatchIsRefusedBeforeTheFit(t *testing.T) {
	t.Chdir(t.TempDir())
	options := Options{Progress: func(p Progress) {
		if p.Stage == Fitting || p.Stage == ChoosingRidge {
			t.Errorf("got as far as %s", p.Stage)
		}
	}}
	for knight, want := range map[string]string{
		"":                               "no file has plain numbers for knight;",
		"int knight[64] = {S(0, 1)};":    "tempo.c:2: the endgame weight of knight[0] is 1",
		"int knight[64] = {S(0, 0), 0};": "tempo.c:2: knight[1] counts in",
	} {
		writeSources(t, tempoSource+knight)
		if _, err := traceForRewriting(t, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
