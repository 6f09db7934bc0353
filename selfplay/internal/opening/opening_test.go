package opening

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	chess   = must(rules.ParseVariant("chess"))
	princes = must(rules.ParseVariant("princes"))
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return packed.String()
}

func zipped(name, text string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	must(io.WriteString(must(w.Create(name)), text))
	must(0, w.Close())
	return packed.String()
}

const (
	afterE4   = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
	afterNf3  = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq -"
	cleanEPD  = afterE4 + " 0 1\n" + afterNf3 + " 2 4\n"
	cleanPGN  = "[Event \"a\"]\n\n1. e4 e5 2. Nc3 Nc6 3. Nge2 *\n\n[Event \"b\"]\n\n1. d4 d5 *\n"
	pgnAsBook = "\te2e4 e7e5 b1c3 b8c6 g1e2\n\td2d4 d7d5\n"
)

func TestOrdinaryBooks(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"clean.epd", cleanEPD, cleanEPD},
		{"windows.epd", "\ufeff" + strings.ReplaceAll(cleanEPD, "\n", "\r\n"), cleanEPD},
		{"operations.epd", "# two lines\n" + afterE4 + "\n\n" + afterNf3 + " hmvc 2; fmvn 4;", cleanEPD},
		{"book.epd.gz", gzipped(cleanEPD), cleanEPD},
		{"misnamed.pgn", cleanEPD, cleanEPD},
		{"clean.pgn", cleanPGN, pgnAsBook},
		{"book.zip", zipped("lines.pgn", cleanPGN), pgnAsBook},
		{"untagged.txt", "1. e4 e5 2. Nc3 Nc6 3. Nge2 *\n1. d4 d5 *", pgnAsBook},
		{"bad-variation.pgn", "1. e4 (1. Ke5) e5 2. Nc3 Nc6 3. Nge2 *\n1. d4 d5 *", pgnAsBook},
		{"closed.fen", strings.ReplaceAll(cleanEPD, "\n", ";\n"), cleanEPD},
		{"annotated.pgn", "[Event \"a\"]\n1. e4 {best} e5 $1 (1... c5 (1... e6 2. d4) 2. Nf3) 2. Nbc3! Nc6 3. Nge2 *\n[Event \"b\"]\n1.d4 d5 1/2-1/2", pgnAsBook},
	} {
		book, err := readBook(t.Context(), Settings{Book: writeFile(t, test.name, test.content)}, chess, nil)
		if err != nil || string(book.Bytes()) != test.want {
			t.Errorf("%s: got %+v, %v; want %q", test.name, book, err, test.want)
		}
	}
}

func TestBadBooks(t *testing.T) {
	start := princes.Start()
	for _, test := range []struct{ name, content, want string }{
		{"illegal.pgn", cleanPGN + "\n1. e4 e4 *\n", "illegal.pgn:9: "},
		{"other-game.epd", cleanEPD + start.FEN(), "other-game.epd:3: "},
		{"other-game.pgn", "[Variant \"princes\"]\n\n1. c3d4 *\n", "other-game.pgn:1: the opening is for princes"},
		{"empty.epd", "", "empty.epd:1: the book has no openings"},
		{"remarks.pgn", "% nothing\n\n", "remarks.pgn:1: the book has no openings"},
		{"tags.pgn", "[Event \"a\"]\n\n*\n", "tags.pgn:1: the game has neither moves nor a FEN"},
		{"over.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n", "over.pgn:1: the opening's game is already over"},
	} {
		if _, err := readBook(t.Context(), Settings{Book: writeFile(t, test.name, test.content)}, chess, nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestABookOfAnotherGameIsRefusedWithAdvice(t *testing.T) {
	quangtrung, start := must(rules.ParseVariant("quangtrung")), princes.Start()
	for _, test := range []struct {
		name, content string
		chosen        *rules.Variant
		advised       bool
	}{
		{"book.zip", zipped("lines.pgn", cleanPGN), quangtrung, true},
		{"book.epd", cleanEPD, quangtrung, true},
		{"flawed.epd", cleanEPD + "junk\n", princes, true},
		{"princes.epd", start.FEN(), chess, true},
		{"illegal.pgn", cleanPGN + "1. e4 e4 *", chess, false},
	} {
		_, err := readBook(t.Context(), Settings{Book: writeFile(t, test.name, test.content)}, test.chosen, nil)
		if err == nil || !strings.Contains(err.Error(), test.name+":") || strings.HasSuffix(err.Error(), otherGame) != test.advised {
			t.Errorf("%s: got %v", test.name, err)
		}
	}
}

func TestOneBadOpening(t *testing.T) {
	const flawed = "testdata/16-one-bad-opening.pgn"
	for _, test := range []struct {
		settings Settings
		openings int
		said     string
	}{
		{Settings{Book: flawed}, 0, "16-one-bad-opening.pgn:8: "},
		{Settings{Book: flawed, SkipInvalid: true}, 2, "skipped 1 invalid"},
		{Settings{Book: "testdata/17-stray-end-of-fen.book"}, 1, ""},
		{Settings{Book: "testdata/09-chess960-book.epd", SkipInvalid: true}, 0, "--variant chess+960"},
		{Settings{Book: "testdata/18-polyglot.bin", SkipInvalid: true}, 0, "Polyglot book"},
		{Settings{Book: writeFile(t, "junk.epd", cleanEPD+strings.Repeat("junk\n", 30)), SkipInvalid: true}, 0, "30 of the 32"},
	} {
		said, openings := "", 0
		if book, err := readBook(t.Context(), test.settings, chess, func(warning string) { said = warning }); err != nil {
			said = err.Error()
		} else {
			openings = book.Len()
		}
		if openings != test.openings || !strings.Contains(said, test.said) || (said == "") != (test.said == "") {
			t.Errorf("%+v: %d openings, and %q", test.settings, openings, said)
		}
	}
}

func TestReadingABookCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	read, path := 0, writeFile(t, "long.epd", strings.Repeat(cleanEPD, 10_000))
	err := readOpenings(ctx, path, chess, func(Line, error) error {
		read++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || read > 5000 {
		t.Errorf("read %d openings, then %v", read, err)
	}
}

// deal returns the first openings of a run, as text.
func deal(t *testing.T, spec *Spec, variant *rules.Variant, seed uint64, count int64) []string {
	t.Helper()
	source := NewSource(spec, variant, seed, nil, search.NodeBudget(100))
	var lines []string
	for number := range count {
		lines = append(lines, fmt.Sprint(must(source.Line(t.Context(), number)).Moves))
	}
	return lines
}

func different(lines []string) int { return len(slices.Compact(slices.Sorted(slices.Values(lines)))) }

func TestABookIsUsedWholeBeforeItWraps(t *testing.T) {
	path := writeFile(t, "book.pgn", "1. a3 * 1. b3 * 1. c3 * 1. d3 * 1. e3 * 1. f3 * 1. g3 * 1. h3 *")
	inOrder := must(Load(t.Context(), Settings{Book: path, Order: Sequential}, chess, nil))
	mixed := must(Load(t.Context(), Settings{Book: path}, chess, nil))
	for _, spec := range []*Spec{inOrder, mixed} {
		lines := deal(t, spec, chess, 1, 9)
		if different(lines[:8]) != 8 || lines[8] != lines[0] || slices.IsSorted(lines[:8]) != (spec == inOrder) {
			t.Errorf("%s: %v", spec.Order, lines)
		}
		if spec.RepeatWarning(8) != "" || spec.RepeatWarning(9) == "" {
			t.Errorf("%s: want a warning from the ninth opening on", spec.Order)
		}
	}
	if slices.Equal(deal(t, mixed, chess, 1, 8), deal(t, mixed, chess, 2, 8)) {
		t.Error("two seeds shuffle alike")
	}
}

func TestShuffledIsAPermutation(t *testing.T) {
	for n := 1; n < 300; n++ {
		seen := make([]bool, n)
		for i := range n {
			seen[shuffled(uint64(n), i, n)] = true
		}
		if slices.Contains(seen, false) {
			t.Fatalf("some of %d lines are never dealt", n)
		}
	}
}

func TestRandomOpeningsDifferAndRepeatBySeed(t *testing.T) {
	spec := must(Load(t.Context(), DefaultSettings(), princes, nil))
	one, two := deal(t, spec, princes, 1, 200), deal(t, spec, princes, 2, 200)
	if got := different(slices.Concat(one, two)); got != 400 {
		t.Errorf("seeds 1 and 2 give %d different openings of 400", got)
	}
	alone := must(NewSource(spec, princes, 1, nil, search.NodeBudget(100)).Line(t.Context(), 199))
	if fmt.Sprint(alone.Moves) != one[199] || len(alone.Moves) != defaultRandomPlies {
		t.Errorf("opening 199 is %v alone and %v after the others", alone.Moves, one[199])
	}
}

func TestScreeningKeepsOpeningsLevel(t *testing.T) {
	testenv.Slow(t)
	judge := search.New(eval.Material(chess), search.Options{TableBytes: 1 << 16})
	lopsided := func(maxImbalance int) (count int) {
		source := NewSource(&Spec{RandomPlies: 12, MaxImbalance: maxImbalance}, chess, 1, nil, search.Limits{})
		for number := range int64(100) {
			game := must(must(source.Line(t.Context(), number)).Game())
			if score := judge.Search(t.Context(), game, search.NodeBudget(2000), nil).Score; max(score, -score) >= 200 {
				count++
			}
		}
		return count
	}
	if screened, unscreened := lopsided(50), lopsided(0); screened > 5 || unscreened < 20 {
		t.Errorf("%d of 100 screened openings are lopsided, and %d unscreened", screened, unscreened)
	}
}

func TestBalanceIsMeasuredFromTheBookLine(t *testing.T) {
	queenOdds := writeFile(t, "odds.epd", "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -")
	spec := must(Load(t.Context(), Settings{Book: queenOdds, RandomPlies: new(3), MaxImbalance: 50}, chess, nil))
	if lines := deal(t, spec, chess, 1, 10); different(lines) != 10 {
		t.Errorf("got %v, want ten different openings", lines)
	}
}

func TestARuleThatNoOpeningMeetsIsAnError(t *testing.T) {
	// Every move here is the hundredth without a capture.
	spec := must(Load(t.Context(), Settings{Book: writeFile(t, "end.epd", "7k/8/8/8/8/8/8/KR6 w - - 99 80"), RandomPlies: new(2)}, chess, nil))
	_, err := NewSource(spec, chess, 1, nil, search.Limits{}).Line(t.Context(), 0)
	if err == nil || !strings.Contains(err.Error(), "--random-plies") {
		t.Errorf("got %v, want advice on the opening rule", err)
	}
}

func TestOneStaleCastlingRightIsThatLinesFault(t *testing.T) {
	settings := Settings{Book: "testdata/stale-castling-right.epd"}
	if _, err := Load(t.Context(), settings, chess, nil); err == nil || !strings.Contains(err.Error(), "epd:2: ") ||
		!strings.Contains(err.Error(), "--skip-invalid") {
		t.Errorf("got %v", err)
	}
	settings.SkipInvalid = true
	if _, err := Load(t.Context(), settings, chess, nil); err != nil {
		t.Error(err)
	}
}

func TestSkippingGivesUpOnAFileThatIsNoBook(t *testing.T) {
	settings := Settings{Book: writeFile(t, "junk.epd", strings.Repeat("junk\n", 2*mostBadInARow)), SkipInvalid: true}
	if _, err := Load(t.Context(), settings, chess, nil); err == nil || !strings.Contains(err.Error(), "epd:10000: ") {
		t.Errorf("got %v", err)
	}
}

func TestBalanceIsMeasuredFromUnequalArmies(t *testing.T) {
	spec := &Spec{RandomPlies: 2, MaxImbalance: 50}
	deal(t, spec, must(rules.ParseVariant("horde")), 1, 3)
}
