package trace

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
)

func readHeader(text string) (h header, err error) {
	for line := range strings.Lines(text) {
		if _, err := h.read(line); err != nil {
			return h, err
		}
	}
	return h, nil
}

func TestBadTerms(t *testing.T) {
	var many strings.Builder
	for i := range MaxTerms + 1 {
		fmt.Fprintf(&many, "term t%d 0\n", i)
	}
	for text, want := range map[string]string{
		"ready":                                "no term",
		"Engine 1.0 by its author":             "other output belongs on stderr",
		"term a":                               `want "term NAME WEIGHT"`,
		"term a 1 2 3":                         `want "term NAME WEIGHT"`,
		"term a 1,5":                           `the weight "1,5"`,
		"term a 1 nan":                         `the weight "nan"`,
		"term a 1e7":                           "from -1000000 to 1000000",
		"term \x1b[2J 1":                       "printable",
		"term a[1] 1\nterm a[01] 2":            "an earlier term is named a[01]",
		"term a 1\nterm a[0] 2":                "had 0 indices before",
		"term a[99999999999999999999] 1":       "at most 1048576 elements",
		"term a[9999][0] 1\nterm a[0][9999] 1": "at most 1048576 elements",
		many.String():                          "at most 20000 terms",
	} {
		if _, err := readHeader(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

var someTerms = []Term{
	{"pawn", [2]float64{80, 100}, true},
	{"knight_table[1][2]", [2]float64{-5, 7}, true},
	{"double", [2]float64{10, 10}, false},
	{"knight_table[0][0]", [2]float64{1, 2}, true},
	{`2*/"x\[1]`, [2]float64{-3, -3}, false},
}

func TestAnswers(t *testing.T) {
	reader := newAnswerReader(someTerms)
	for line, want := range map[string]Answer{
		"0 0 0:-1 1:12 3:9 0:-2":           {0, 0, 1, []Count{{0, -3}, {1, 12}, {3, 9}}, 198, -93},
		"100 0.75 0:1":                     {100, 0.75, 1, []Count{{0, 1}}, 15, -20},
		"100 0.75 scale=0.5 0:1 2:1":       {100, 0.75, 0.5, []Count{{0, 1}, {2, 1}}, 17.5, 30},
		"\t-0.5  1e0 2:+0.5 1:1 2:1 1:-1 ": {-0.5, 1, 1, []Count{{2, 1.5}}, -15.5, 0},
	} {
		if err := reader.read([]byte(line)); err != nil || !reflect.DeepEqual(reader.Answer, want) {
			t.Errorf("%q: got %+v, %v", line, reader.Answer, err)
		}
	}
	for line, want := range map[string]string{
		"": "SCORE PHASE", "35 0:1": "SCORE PHASE", "35 24": "from 0 to 1", "35 0,5": "from 0 to 1", "inf 1": "the score",
		"0 scale=1": "SCORE PHASE", "0 1 scale=64": "from 0 to 8", "0 1 scale=-1": "from 0 to 8", "0 1 scale=": "from 0 to 8",
		"0 1 0:1 scale=1": "straight after the phase",
		"0 1 3":           "INDEX:COUNT", "0 1 5:1 0:1": "out of range", "0 1 0:1x 1:1": "the count", "0 1 0:- 1:1": "the count", "0 1 -1:1": "out of range", "0 1 :1": "out of range", "0 1 0:": "the count",
	} {
		if err := newAnswerReader(someTerms).read([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("term a[1][2] 1 2\nterm b 3\nready", "35 0.75 0:1 1:-0.5")
	f.Fuzz(func(t *testing.T, text, line string) {
		h, err := readHeader(text)
		if err != nil || h.arrays.cells > 1000 {
			return
		}
		_ = newAnswerReader(h.terms).read([]byte(line))
		if _, err := Go(h.terms, "p"); err != nil && !strings.Contains(err.Error(), "rename one") {
			t.Error(err)
		}
	})
}

func TestFormats(t *testing.T) {
	const arrays = `"pawn"=[80,100]|"knight_table"=[[[1,2],[0,0],[0,0]],[[0,0],[0,0],[-5,7]]]|"double"=10|"2*/\"x\\"=[0,-3]`
	bare := strings.NewReplacer(" ", "", "\n", "")
	if got, err := JSON(someTerms); err != nil || bare.Replace(string(got)) != "{"+strings.NewReplacer("=", ":", "|", ",").Replace(arrays)+"}" {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := TOML(someTerms); err != nil || !strings.HasSuffix(strings.ReplaceAll(bare.Replace(string(got)), ",]", "]"), strings.ReplaceAll(arrays, "|", "")) {
		t.Errorf("got %s, %v", got, err)
	}
	if h, err := readHeader(string(Lines(someTerms))); err != nil || !reflect.DeepEqual(h.terms, someTerms) {
		t.Errorf("got %v, %v", h.terms, err)
	}
	if got, err := Rust(someTerms[:3]); err != nil || !strings.HasSuffix(string(got), `
pub const PAWN: [i32; 2] = [80, 100];
pub const KNIGHT_TABLE: [[[i32; 2]; 3]; 2] = [
    [
        [0, 0], [0, 0], [0, 0],
    ],
    [
        [0, 0], [0, 0], [-5, 7],
    ],
];
pub const DOUBLE: i32 = 10;
`) {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := Rust([]Term{{Name: "a.b"}, {Name: "A_b"}}); err == nil || !strings.Contains(err.Error(), "a.b and A_b would both be written as A_B") {
		t.Errorf("got %v", err)
	}
}

func TestSourceCompilesToTheWeights(t *testing.T) {
	testenv.Slow(t)
	for compiler, c := range map[string]struct {
		write      func([]Term) ([]byte, error)
		file, main string
		args       []string
	}{
		"gcc": {C, "w.c", "#include <stdio.h>\n" + `int main(void) { printf("%d %d %d %d", pawn[1], knight_table[1][2][0], double_, term_2_x[1]); }`, nil},
		"go": {func(terms []Term) ([]byte, error) { return Go(terms, "main") }, "w.go",
			`func main() { print(Pawn[1], " ", KnightTable[1][2][0], " ", Double, " ", Term2X[1]) }`, []string{"build"}},
	} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			source, err := c.write(someTerms)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, c.file), append(source, c.main...), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			build := exec.CommandContext(t.Context(), testenv.Program(t, compiler), append(c.args, "-o", "w.exe", c.file)...)
			build.Dir = dir
			if output, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s\n%s", err, output, source)
			}
			if got, err := exec.CommandContext(t.Context(), filepath.Join(dir, "w.exe")).CombinedOutput(); string(got) != "100 -5 10 -3" {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestReservedNamesGiveValidSource(t *testing.T) {
	testenv.Slow(t)
	names := strings.Fields(`namespace main std typename co_await static_assert and_eq char8_t size_t asm linux NULL errno
		abs time index y1 fork SPAR_TERMS_H func type init range self crate fn impl match _ 9`)
	if testenv.Full() {
		names = append(names, strings.Fields(reservedInC)...)
	}
	var terms []Term
	seen := map[string]bool{}
	for _, name := range names {
		if key := strings.ToLower(name); !seen[key] {
			terms, seen[key] = append(terms, Term{Name: name}), true
		}
	}
	const program = "#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n%sint main(void) { return main_; }"
	for compiler, c := range map[string]struct {
		write        func([]Term) ([]byte, error)
		file, layout string
		args         []string
	}{
		"gcc":   {C, "w.c", program, []string{"-fsyntax-only", "-Werror"}},
		"g++":   {C, "w.cpp", program, []string{"-fsyntax-only", "-Werror", "-std=gnu++20"}},
		"rustc": {Rust, "w.rs", "%sfn main() {}", []string{"--emit=metadata"}},
	} {
		t.Run(compiler, func(t *testing.T) {
			source, err := c.write(terms)
			if err != nil {
				t.Fatal(err)
			}
			build := exec.CommandContext(t.Context(), testenv.Program(t, compiler), append(c.args, c.file)...)
			build.Dir = t.TempDir()
			if err := os.WriteFile(filepath.Join(build.Dir, c.file), fmt.Appendf(nil, c.layout, source), 0o600); err != nil {
				t.Fatal(err)
			}
			if output, err := build.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	source, err := Go(terms, "main")
	if err != nil {
		t.Fatal(err)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "w.go", string(source)+"func main() {}", 0)
	if err == nil {
		_, err = new(types.Config).Check("main", files, []*ast.File{file}, nil)
	}
	if err != nil {
		t.Error(err)
	}
}
