package weights

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func princes(t *testing.T) *eval.Weights {
	t.Helper()
	v, err := rules.ParseVariant("princes+sixpoint")
	if err != nil {
		t.Fatal(err)
	}
	return eval.Material(v)
}

// numbered gives every term its index, and minus its index, as weights.
func numbered(t *testing.T) *eval.Weights {
	w := princes(t)
	for i := range w.Values {
		w.Values[i] = eval.Pair{Middlegame: eval.Score(i), Endgame: eval.Score(-i)}
	}
	w.Note = "*/ \x1b[2J\nfunc init() {}"
	return w
}

func export(t *testing.T, w *eval.Weights, options ExportOptions) string {
	t.Helper()
	text, err := Export(w, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWorthIgnoresHowItIsSplitWithTheTable(t *testing.T) {
	w := princes(t)
	w.Values[1] = eval.Pair{Middlegame: 400, Endgame: 400}
	for s := range w.Table(rules.Knight) {
		w.Table(rules.Knight)[s] = eval.Pair{Middlegame: -100, Endgame: -100}
	}
	w.Table(rules.Pawn)[rules.SquareAt(0, 8)].Endgame = 9000 // a Pawn promotes there
	for _, piece := range w.Variant.Pieces()[:2] {
		if got := words.Worth(w, piece.Kind); got != eval.Score(piece.Value) {
			t.Errorf("the %s is worth %d, want %d", piece.Name, got, piece.Value)
		}
	}
}

func TestBoardsAreTheRightWayUp(t *testing.T) {
	w := princes(t)
	w.Note = "\x1b[2J"
	w.Table(rules.Pawn)[rules.SquareAt(6, 7)] = eval.Pair{Middlegame: 45, Endgame: -90}
	var text strings.Builder
	NewSheet(w).Print(&text)
	const want = `Pawn, middlegame                   | endgame
9   .   .   .   .   .   .   .   .  |   .   .   .   .   .   .   .   .
8   0   0   0   0   0   0  45   0  |   0   0   0   0   0   0 -90   0
`
	if got := text.String(); !strings.Contains(got, want) || strings.Contains(got, "Knight,") || strings.Contains(got, "\x1b") {
		t.Errorf("got\n%s", got)
	}
}

func TestDiff(t *testing.T) {
	after := princes(t)
	after.Values[0].Endgame += 5
	after.Table(rules.Knight)[1].Middlegame = -20
	d, err := NewDiff(princes(t), after)
	if err != nil || d.Changed != 2 || d.Largest != "squares.knight.b1" || d.Difference.Pieces["pawn"] != (Pair{0, 5}) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestCodeHoldsEveryWeightInOrder(t *testing.T) {
	w := numbered(t)
	sheet := NewSheet(w)
	var want []eval.Score
	for _, piece := range w.Variant.Pieces() {
		want = append(want, sheet.Pieces[piece.Name].Middlegame, sheet.Pieces[piece.Name].Endgame)
	}
	for _, piece := range w.Variant.Pieces() {
		want = slices.Concat(want, sheet.Squares[piece.Name].Middlegame, sheet.Squares[piece.Name].Endgame)
	}
	for i, term := range eval.Terms(w.Variant) {
		if term.Group != eval.Pieces && term.Group != eval.Squares {
			want = append(want, w.Values[i].Middlegame, w.Values[i].Endgame)
		}
	}
	notValues := regexp.MustCompile(`//.*|\w+\[.*= |var .*int32`)
	for _, format := range []Format{Go, C} {
		code := export(t, w, ExportOptions{Format: format, Package: "p"})
		numbers := regexp.MustCompile(`-?\d+`).FindAllString(notValues.ReplaceAllString(code, ""), -1)
		var got []eval.Score
		if err := json.Unmarshal([]byte("["+strings.Join(numbers, ",")+"]"), &got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: other numbers than the weights, or %v", format, err)
		}
		if strings.Contains(code, "init") {
			t.Errorf("%s: the note became code", format)
		}
	}
}

func TestGoCodeCompiles(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "weights.go", export(t, numbered(t), ExportOptions{Format: Go, Package: "engine"}), 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := new(types.Config).Check("engine", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := checked.Scope().Lookup("SquareTables").Type().String(); got != "[6][2][72]int32" {
		t.Errorf("SquareTables is a %s", got)
	}
}

func TestMergeKeepsEveryScore(t *testing.T) {
	w := numbered(t)
	merged, err := eval.Parse("merged", []byte(export(t, w, ExportOptions{Format: TOML, Merge: true})))
	if err != nil {
		t.Fatal(err)
	}
	position, err := w.Variant.ParseFEN("3k4/8/2p5/8/8/8/PP6/1G6/B2CK3 w - - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	got, want := eval.NewEvaluator(merged).Evaluate(&position), eval.NewEvaluator(w).Evaluate(&position)
	if got != want || slices.Contains(merged.Groups(), eval.Pieces) {
		t.Errorf("merged weights score %d with groups %v, want %d", got, merged.Groups(), want)
	}
}

func TestJSONRoundTrips(t *testing.T) {
	want := NewSheet(numbered(t))
	got := &Sheet{weights: want.weights}
	if err := json.Unmarshal([]byte(export(t, want.weights, ExportOptions{Format: JSON})), got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read back another sheet, or %v", err)
	}
}

func TestMergeWritesNoFileThatSparWouldRefuse(t *testing.T) {
	w, err := eval.Parse("w.toml", []byte("format = 1\nvariant = 'chess'\n[pieces]\nknight = 30000"))
	if err != nil {
		t.Fatal(err)
	}
	for bonus, fits := range map[eval.Score]bool{0: true, 5: false} {
		w.Table(rules.Knight)[0].Endgame = bonus
		text, err := Export(w, ExportOptions{Format: TOML, Merge: true})
		if _, readErr := eval.Parse("merged.toml", text); (err == nil) != fits || fits && readErr != nil {
			t.Errorf("a bonus of %d: writing gave %v, and reading %v", bonus, err, readErr)
		}
	}
}

func TestTablesHaveTheBoardsColumns(t *testing.T) {
	variant, err := rules.ParseVariant("losalamos")
	if err != nil {
		t.Fatal(err)
	}
	w := eval.Material(variant)
	w.Table(rules.Knight)[rules.SquareAt(5, 1)].Middlegame = 77
	sheet := NewSheet(w)
	if table := sheet.Squares["knight"].Middlegame; len(table) != 36 || table[11] != 77 {
		t.Errorf("got %v", table)
	}
	var text strings.Builder
	sheet.Print(&text)
	if !strings.Contains(text.String(), "\n2   0   0   0   0   0  77  |") {
		t.Errorf("got\n%s", &text)
	}
	code := export(t, w, ExportOptions{Format: C})
	for _, want := range []string{"[2][36]", "rank*6 + file", "\t   0,   0,   0,   0,   0,  77,\n"} {
		if !strings.Contains(code, want) {
			t.Errorf("no %q in\n%s", want, code)
		}
	}
}

func TestAWideBoardWithHands(t *testing.T) {
	shogi, err := rules.ParseVariant("shogi")
	if err != nil {
		t.Fatal(err)
	}
	w := eval.Material(shogi)
	w.Table(rules.Royal)[rules.SquareAt(8, 1)].Middlegame = 77
	if got := slices.Index(NewSheet(w).Squares["king"].Middlegame, 77); got != 9+8 {
		t.Errorf("i2 has the index %d", got)
	}
	position, err := shogi.ParseFEN("4k4/9/9/9/9/9/9/9/4K3R[PPg] w - - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	if before, after := eval.NewEvaluator(w).Evaluate(&position), eval.NewEvaluator(merged(w)).Evaluate(&position); before != after {
		t.Errorf("merging made a score of %d into %d", before, after)
	}
}
