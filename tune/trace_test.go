package tune

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "tracer" {
		runTracer(os.Args[2])
		return
	}
	m.Run()
}

// runTracer traces piece values, a tempo that is not tapered and counts in
// halves, and the Knight's squares. It flushes only when it must.
func runTracer(quirk string) {
	out := bufio.NewWriter(os.Stdout)
	defer func() { _ = out.Flush() }() // Spar may have stopped reading.
	weights := []float64{100, 300, 300, 500, 900, 0}
	endgameTimes := 1.0
	switch {
	case strings.HasPrefix(quirk, "zero"):
		clear(weights)
	case quirk == "pawns":
		weights = []float64{1, 3.2, 3.3, 5, 9, 0}
	case quirk == "backward phase", strings.HasPrefix(quirk, "scale"):
		endgameTimes = 1.5
	}
	for i, weight := range weights[:5] {
		fmt.Fprintf(out, "term value[%d] %v %v\r\n", i, weight, weight*endgameTimes)
	}
	fmt.Fprintln(out, "term tempo 0")
	squares := 64
	if quirk == "huge" {
		squares = 19_994
	}
	for i := range squares {
		fmt.Fprintf(out, "term knight[%d] 0 0\n", i)
	}
	if quirk == "fickle" {
		fmt.Fprintf(out, "term pid%d 0\n", os.Getpid())
	}
	fmt.Fprintln(out, "ready")

	var input io.Reader = os.Stdin
	if quirk == "slurps" {
		all, _ := io.ReadAll(input)
		input = strings.NewReader(string(all))
	}
	extractor, terms := linear.NewExtractor(chess, []eval.Group{eval.Pieces, eval.Squares, eval.Tempo}), eval.Terms(chess)
	for lines, n := bufio.NewScanner(input), 1; lines.Scan(); n++ {
		if n == 3 && misbehave(quirk, out) {
			continue
		}
		position, _ := chess.ParseFEN(lines.Text())
		features, phase := extractor.Features(&position, nil)
		score, counts, share := 0.0, "", float64(phase)/float64(taper.FullPhase)
		negates := func(part string) bool {
			return position.Turn() == rules.Second && strings.Contains(quirk, "mover's") && strings.Contains(quirk, part)
		}
		if negates("counts") {
			for i := range features {
				features[i].Count *= -1
			}
		}
		for _, f := range features {
			switch term, count := terms[f.Term], float64(f.Count); {
			case term.Group == eval.Tempo:
				counts += fmt.Sprintf(" 5:%v", count/2)
			case term.Group == eval.Squares && term.Kind == rules.Knight:
				counts += fmt.Sprintf(" %d:%v", 6+squares-64+int(term.Square), count)
			case term.Group == eval.Squares:
			case term.Name == "rook" && quirk == "no rook":
				score += count * trueValues["rook"]
			case term.Name == "bishop" && quirk == "wrong sign":
				score, counts = score+count*300, counts+fmt.Sprintf(" 2:%v", -count)
			default:
				score, counts = score+count*weights[f.Term], counts+fmt.Sprintf(" %d:%v", f.Term, count)
			}
		}
		if negates("score") != negates("counts") {
			score = -score
		}
		if strings.HasPrefix(quirk, "scale") {
			// The constant is a rest, which no scale touches.
			scale := endgameScale(&position)
			score = score*(share+(1-share)*endgameTimes*scale) + 20
			if quirk == "scale" {
				counts = fmt.Sprintf(" scale=%v%s", scale, counts)
			}
			fmt.Fprintf(out, "%v %v%s\n", score, share, counts)
			continue
		}
		fmt.Fprintf(out, "%v %v%s\n", score*(1+share*(endgameTimes-1)), share, counts)
	}
	if quirk == "lingers" {
		misbehave("stalls", out)
	}
}

// endgameScale is one of five, from 0 to 1.
func endgameScale(p *rules.Position) float64 { return float64(uint64(p.Hash())%5) / 4 }

// misbehave reports whether it has dealt with the position.
func misbehave(quirk string, out *bufio.Writer) bool {
	switch line, isLine := strings.CutPrefix(quirk, "says "); {
	case isLine:
		fmt.Fprintln(out, line)
		return true
	case quirk == "dies":
		fmt.Fprint(out, "0 1")
		_ = out.Flush()
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
	case quirk == "stalls":
		_ = out.Flush()
		time.Sleep(time.Hour)
	}
	return quirk == "skips"
}

func tracerWith(quirk string) Tracer {
	program, _ := os.Executable()
	return Tracer{Command: []string{program, "tracer", quirk}}
}

// tracedTruth is knownWeights' piece values, with a tempo and a Knight's table.
func tracedTruth() *eval.Weights {
	truth := knownWeights(false)
	truth.Values[termIndex("tempo.move")] = eval.Pair{Middlegame: 15, Endgame: 15}
	copy(truth.Table(rules.Knight), knownWeights(true).Table(rules.Knight))
	return truth
}

func mustTrace(t *testing.T, text, quirk string, settings Settings, workers int) TraceResult {
	t.Helper()
	result, err := RunTrace(t.Context(), openText(t, text), tracerWith(quirk), settings, Options{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	result.Seconds, result.LoadSeconds, result.PassSeconds = 0, 0, 0
	return result
}

func TestTraceRecoversKnownWeights(t *testing.T) {
	slow(t)
	truth := tracedTruth()
	text := asText(labelExactly(wander(1, 1500, 2), truth))
	for _, quirk := range []string{"", "zero", "no rook", "huge"} {
		settings := DefaultSettings()
		if settings.Ridge = new(0.003); quirk != "zero" {
			settings.K = trueK
		}
		result := mustTrace(t, text, quirk, settings, 1)
		if tempo := result.Terms[5]; tempo.Term != "tempo" || tempo.Middlegame != tempo.Endgame || tempo.Endgame < 29 || tempo.Endgame > 31 {
			t.Errorf("%q: got %+v, want 30", quirk, tempo)
		}
		// Only the sum of a piece's value and its square's is determined.
		table := result.Terms[len(result.Terms)-64:]
		for _, s := range []rules.Square{18, 27, 45} {
			got, want := result.Terms[1].Endgame+table[s].Endgame, truth.Values[1].Endgame+truth.Table(rules.Knight)[s].Endgame
			if max(got-want, want-got) > 8 {
				t.Errorf("%q: a Knight on %s is worth %d, want %d", quirk, s, got, want)
			}
		}
		if queen := result.Terms[4]; math.Abs(float64(queen.Middlegame+queen.Endgame)/2-trueValues["queen"]) > 10 {
			t.Errorf("%q: got %+v", quirk, queen)
		}
		if result.Stop != Converged || len(result.Rest.MovesWith) > 0 || (result.Rest.RMS > 100) != (quirk == "no rook") ||
			strings.Contains(result.NoErrors, "too many to relate") != (quirk == "huge") ||
			result.ApproximateErrors != (quirk == "huge") || (result.Terms[0].EndgameError == nil) != (quirk == "huge") {
			t.Errorf("%q: %s, with %+v and %q", quirk, result.Stop, result.Rest, result.Warnings)
		}
	}
}

func TestAScaledEndgameIsTunedAndItsTempoIsNotScaled(t *testing.T) {
	middlegame, endgame := []float64{80, 330, 350, 450, 1000}, []float64{120, 290, 320, 560, 940}
	const tempo, rest = 30, 20
	rows := wander(1, 1500, 1)
	extractor := linear.NewExtractor(chess, []eval.Group{eval.Pieces})
	for i := range rows {
		p := &rows[i].Position
		features, phase := extractor.Features(p, nil)
		share := float64(phase) / float64(taper.FullPhase)
		score := rest + tempo*(0.5-float64(p.Turn()))
		for _, f := range features {
			score += float64(f.Count) * (share*middlegame[f.Term] + (1-share)*endgameScale(p)*endgame[f.Term])
		}
		rows[i].Result = float32(1 / (1 + math.Pow(10, -score/400)))
	}
	settings := DefaultSettings()
	settings.K, settings.Ridge, settings.Freeze = 1, new(0.0), []string{"knight"}
	result := mustTrace(t, asText(rows), "scale", settings, 1)
	middlegame, endgame = append(middlegame, tempo), append(endgame, tempo)
	for i, got := range result.Terms[:6] {
		if float64(got.Middlegame) != middlegame[i] || float64(got.Endgame) != endgame[i] {
			t.Errorf("%s is %d, %d, want %v, %v", got.Term, got.Middlegame, got.Endgame, middlegame[i], endgame[i])
		}
	}
	if result.Rest.Largest != rest || len(result.Rest.MovesWith) > 0 {
		t.Errorf("got %+v", result.Rest)
	}
	wantWarning(t, mustTrace(t, asText(rows), "scale untold", settings, 1).Result, "lacked a scale=")
}

func TestTraceDependsOnNeitherWorkersNorBuffering(t *testing.T) {
	slow(t)
	text := asText(labelByChance(wander(1, 1500, 6), tracedTruth(), 1))
	settings := DefaultSettings()
	settings.Lambda, settings.Freeze = 0.5, []string{"value[0]", "tempo"}
	want := mustTrace(t, text, "", settings, 1)
	for quirk, workers := range map[string]int{"": 5, "slurps": 2, "lingers": 1} {
		if got := mustTrace(t, text, quirk, settings, workers); !reflect.DeepEqual(got, want) {
			t.Errorf("%q on %d workers differs", quirk, workers)
		}
	}
	if source := string(want.Source); !strings.HasPrefix(source, "term value[0] 100 100\nterm value[1] ") || !strings.Contains(source, "term tempo 0\n") ||
		want.Games != 1500 || len(want.RidgeTrials) == 0 {
		t.Errorf("%d games and %d ridges gave %.200s", want.Games, len(want.RidgeTrials), source)
	}
}

func TestAWronglyTracedTermKeepsItsWeights(t *testing.T) {
	settings := DefaultSettings()
	settings.Ridge = new(1.0)
	result := mustTrace(t, asText(labelByChance(wander(1, 800, 1), tracedTruth(), 1)), "wrong sign", settings, 1)
	wantWarning(t, result.Result, "moves with the count of value[2] (-600.0 a count)")
	if !slices.Equal(result.Rest.MovesWith, []string{"value[2]"}) || result.Rest.Largest != 1200 {
		t.Errorf("got %+v", result.Rest)
	}
	if bishop := result.Terms[2]; bishop.Middlegame != 300 || bishop.Endgame != 300 || bishop.EndgameError != nil {
		t.Errorf("got %+v", bishop)
	}
}

func TestATracerThatMisreadsTheProtocolIsRefused(t *testing.T) {
	testenv.Slow(t)
	text := asText(labelByChance(wander(1, 600, 1), tracedTruth(), 1))
	settings := DefaultSettings()
	settings.K = 1
	for quirk, want := range map[string]string{
		"mover's score":            "scores for the side to move",
		"mover's counts":           "scores for the side to move",
		"mover's score and counts": "scores for the side to move",
		"zero, mover's counts":     "scores for the side to move",
		"backward phase":           "phase runs the wrong way",
		"pawns":                    "trace in a finer unit",
	} {
		_, err := RunTrace(t.Context(), openText(t, text), tracerWith(quirk), settings, Options{Workers: 1})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", quirk, err, want)
		}
	}
}

func TestABadTracerIsAnErrorThatNamesTheLineAndTheFEN(t *testing.T) {
	rows := labelByChance(wander(1, 50, 1), tracedTruth(), 1)
	third := []string{"line 74 ", rows[2].Position.FEN()}
	for quirk, want := range map[string][]string{
		"dies":             append(third, "exit status 7", "out of cheese"),
		"stalls":           append(third, "stalled"),
		"says info string": append(third, `the score "info"`),
		"says 1 0.5 70:1":  append(third, `index "70" is out of range`),
		"skips":            {"exited at line 121 ", rows[49].Position.FEN()},
		"says 0 1\n0 1":    {"line 122 ", "every FEN has been answered"},
		"fickle":           {"other terms"},
	} {
		tracer := tracerWith(quirk)
		if quirk == "stalls" {
			if testing.Short() {
				continue
			}
			tracer.Patience = time.Second
		}
		_, err := RunTrace(t.Context(), openText(t, asText(rows)), tracer, DefaultSettings(), Options{Workers: 2})
		for _, fragment := range want {
			if err == nil || !strings.Contains(err.Error(), fragment) {
				t.Errorf("%q: got %v, want %q", quirk, err, fragment)
			}
		}
	}
}

func TestCancellingEndsAStalledTracer(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	tracer := tracerWith("stalls")
	tracer.Patience = time.Hour
	text := asText(labelByChance(wander(1, 20, 500), tracedTruth(), 1))
	if _, err := RunTrace(ctx, openText(t, text), tracer, DefaultSettings(), Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
