package rewrite

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sparchess/spar/tune/internal/trace"
)

// parseTerms reads terms such as "a 1 2 > 3 4", between semicolons: a name, its start and its new weights.
// One without new weights is frozen.
func parseTerms(text string) (start, tuned []trace.Term, isTuned []bool) {
	weights := func(words []string) (pair [2]float64) {
		pair[0], _ = strconv.ParseFloat(words[0], 64)
		pair[1], _ = strconv.ParseFloat(words[len(words)-1], 64)
		return pair
	}
	for line := range strings.SplitSeq(text, ";") {
		before, after, changes := strings.Cut(line, ">")
		words := strings.Fields(before)
		term := trace.Term{Name: words[0], Weights: weights(words[1:]), Tapered: len(words) == 3}
		start = append(start, term)
		if changes {
			term.Weights = weights(strings.Fields(after))
		}
		tuned, isTuned = append(tuned, term), append(isTuned, changes)
	}
	return start, tuned, isTuned
}

func planFor(path, source, terms string) (*Plan, []trace.Term, error) {
	start, tuned, isTuned := parseTerms(terms)
	plan, err := newPlan([]*file{newFile(path, source)}, start, func(term int) bool { return isTuned[term] })
	return plan, tuned, err
}

// In a source, «old|new» is text that changes.
var marked = regexp.MustCompile(`«(.*?)\|(.*?)»`)

const (
	pair  = "t 12 -3 > 7 40"
	pairs = "t[0] 1 2 > 5 6; t[1] 3 4 > 7 8"
	zeros = "t[0] 0 0 > 1 2; t[1] 0 0 > 3 4; t[2] 0 0 > 5 6; t[3] 0 0 > 7 8"
)

var rewrites = map[string]struct{ path, terms, source string }{
	"macro":         {"e.c", pair, "const int t = S(«12|7», «-3|40»); // was t = S(12, -3)\nint f() { return t * 12 - 3; }"},
	"function":      {"e.cpp", pair, "/* t = {12, -3} */ constexpr Score t = make_score(«12|7»,«-3|40»);"},
	"define":        {"e.h", pair, "#if t > 12\n#define t \\\r\n S(«12|7», «-3|40»)\r\n#define u 12\r\n"},
	"bare define":   {"e.txt", "t -3 > 4", "# t = -3\n#define t «-3|4»\n"},
	"constructor":   {"e.cpp", pair + "; u 1 2 > 3 4", "Score t(«12|7», «-3|40»);\nScore u{«1|3», «2|4»};"},
	"cast":          {"e.c", pair, "Score t = (Score){.eg = «-3|40», .mg = «12|7»}, u = {12, -3};"},
	"std::array":    {"e.hpp", pairs, "std::array<Pair<int, 2>, 2> t = std::array<P, 2>{{{«1|5», «2|6»}, {«3|7», «4|8»}}};"},
	"directive":     {"e.c", pairs, "int t[2][2] =\n{\n#if V > 1\n{«1|5», «2|6»}, // 9\n#endif\n{«3|7», «4|8»},\n};"},
	"rust":          {"e.rs", pairs, "fn f<'a>(x: &'a str) {}\n#[rustfmt::skip] const T: [(i16, i16); 2] = [(«1|5»i16, «2|6»), («3|7», «4|8»_i16)];"},
	"go":            {"e.go", pairs, "var doc = `\nt = 1, 2, 3, 4`\nvar T = [2][2]int32{{«1|5», «2|6»}, {«3|7», «4|8»}}\n"},
	"go, at once":   {"e.go", "t 0 0 > 1 2", "const tMG, tEG int = «0|1», «0|2»\n"},
	"java":          {"E.java", pairs, "static final int[] t = new int[]\n{ s(«1|5», «2|6»), s(«3|7», «4|8») };"},
	"zig":           {"e.zig", pairs, "pub const t: [2]Score = .{ Score.init(«1|5», «2|6»), .{ .mg = «3|7», .eg = «4|8» } };"},
	"pascal":        {"e.pas", pairs, "{ t = 1 }\nconst t: array[0..1, 0..1] of Integer = ((«1|5», «2|6»), («3|7», «4|8»));"},
	"lua":           {"e.lua", pair, "-- t = {12, -3}\nlocal t = {«12|7», «-3|40»}"},
	"python tuple":  {"e.py", pair, "'''\nt = 12, -3\n'''\nt = «12|7», «-3|40»  # it's 12\nfor x in t: y = 12, -3\n"},
	"numpy":         {"e.py", pairs, "t: Table[int] = np.array([[«1|5», «2|6»], [«3|7», «4|8»]], dtype=np.int16)"},
	"dictionary":    {"e.py", "v[P] 100 > 90; v[N] 300 > 310", "v = {'P': «100|90», 'N': «300|310»}"},
	"numeric keys":  {"e.c", "v[1] 0 > 1; v[3] 0 > 3", "int v[6] = {[3] = «0|3», [1] = «0|1»};"},
	"json":          {"e.json", "pawn.open 0 > 1; rook.open 0 > 2", `{"pawn": {"open": «0|1»}, "rook": {"open": «0|2»}}`},
	"toml":          {"e.toml", "rook.open 0 0 > 1 2", "[pawn]\nopen = [0, 0]\n[rook]\nopen = [«0|1», «0|2»]\n"},
	"term lines":    {"e.txt", pairs + "; u -1 > 1", "term t[0] «1|5» «2|6»\nterm t[1] «3|7» «4|8»\nterm u «-1|1»\n"},
	"elements":      {"e.c", "t[1] 0 0 > 1 2; t[2] 0 0 > 3 4", "t[2] = S(«0|3», «0|4»);\nt[1] = S(«0|1», «0|2»);"},
	"byte order":    {"e.py", "t 1 > 2", "\uFEFFt = «1|2»\r\n\xff"},
	"two arrays":    {"e.c", pairs, "int mg_t[] = {«1|5», «3|7»};\nint eg_t[] = {«2|6», «4|8»};\nint t = 9;"},
	"two constants": {"e.h", "Pawn_Value 1 2 > 3 4", "enum { PawnMgValue = «1|3», PawnEgValue = «2|4», Other };"},
	"phase first":   {"e.c", zeros, "int t[2][4] = {{«0|1», «0|3», «0|5», «0|7»}, {«0|2», «0|4», «0|6», «0|8»}};"},
	"pairs in rows": {"e.c", zeros, "int t[2][2][2] = {{{«0|1», «0|2»}, {«0|3», «0|4»}}, {{«0|5», «0|6»}, {«0|7», «0|8»}}};"},
	"two boards": {"e.c", zeros + "; t[4] 0 0; t[5] 0 0",
		"int t[2][2][3] = {{{«0|1», «0|3», «0|5»}, {«0|7», 0, 0}}, {{«0|2», «0|4», «0|6»}, {«0|8», 0, 0}}};"},
	"flat pairs":      {"e.c", "t[0] 0 1 > 1 2; t[1] 0 0 > 3 4", "int t[4] = {«0|1», «1|2», «0|3», «0|4»};"},
	"one shows order": {"e.c", "t[0] 0 0 > 1 2; t[1] 1 0 > 3 4", "int t[4] = {«0|1», «1|3», «0|2», «0|4»};"},
	"flat phases":     {"e.c", pairs, "int t[4] = {«1|5», «3|7», «2|6», «4|8»};"},
	"some of them":    {"e.c", "t[1] 0 0 > 1 2; t[2] 5 5", "int t[] = {0, S(«0|1», «0|2»), S(5, 5), S(0, 0)};"},
	"part of rows":    {"e.c", "t[1] 2 > 8; t[2] 3 > 9", "int t[2][2] = {{1, «2|8»}, {«3|9», 4}};"},
	"from one":        {"e.c", "t[1] 0 > 1; t[2] 0 > 2", "int t[] = {«0|1», «0|2»};"},
	"ragged":          {"e.c", "t[0][0] 1 2 > 3 4; t[0][1] 0 0 > 0 0; t[1][0] 0 0 > 5 6; t[1][1] 0 0 > 7 8", "int t[2][2] = {{S(«1|3», «2|4»)}, {S(«0|5», «0|6»), S(«0|7», «0|8»)}};"},
	"wrapped singles": {"e.cpp", "t[0][0] 1 > 2; t[0][1] 0 > 0; t[1][0] 3 > 4; t[1][1] 5 > 6",
		"Value t[][2] = {{V(«1|2»)}, {V(«3|4»), V(«5|6»)}};"},
	"literals":      {"e.c", "t[0] 26 > -27; t[1] 1.5 > 2; t[2] 1000 > 3; t[3] 4 > 5; t[4] 100 > 6", "long m = 0x1A; T t[] = {«0x1A|-0x1B», «1.50f|2.00f», «1'000L|3L», «+4|+5», «1e2|6.0»};"},
	"uses":          {"e.c", "t 0 > 5", "int t = «0|5», T = 0;\nint f() { if (t == 0) t += 0; switch (x) { case t: return 0; } return x ? t : 0; }"},
	"other numbers": {"e.c", pair, "#ifdef OLD\nint t = S(11, -3);\n#else\nint t = S(«12|7», «-3|40»);\n#endif"},
	"frozen":        {"e.c", "t 1 > 2; absent 5", "int t = «1|2»;"},
	"columns": {"e.c", "t[0] 1 -20 > -100 3; t[1] 100 5 > 2 1234; t[2] 0 0 > 1 1",
		"int t[] = {\n\tS(«  1,-20|-100, 3»), S(«100,  5|  2,1234»), S(«  0,  0| 1,  1») // end\n};"},
	"columns of zeros":        {"e.c", "t[0] 0 0 > -12 -10; t[1] 0 0 > 1 2", "int t[] = {S(«  0,  0|-12,-10»), S(  «0|1»,  «0|2»)};"},
	"columns of single terms": {"e.c", "a -11 -48 > -9 5", "int a = S(«-11,-48| -9,  5»);\nint b = S( 22, 17);"},
	"columns of a board":      {"e.py", "t[0] 0 > -10; t[1] 10 > 5; t[2] -50 > 5; t[3] 0 > 100", "t = [\n«      0,  10|    -10,   5»,\n«    -50,   0|      5, 100»,\n]"},
}

func TestRewrites(t *testing.T) {
	for name, c := range rewrites {
		plan, tuned, err := planFor(c.path, marked.ReplaceAllString(c.source, "$1"), c.terms)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		texts, _ := plan.Apply(tuned)
		if got, want := string(texts[c.path]), marked.ReplaceAllString(c.source, "$2"); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ terms, source, want string }{
		{"tempi 1 > 2", "int tempo = 1;", "no file has plain numbers for tempi (the nearest name is tempo);"},
		{pair, "// int t = S(12, -3);\nchar *s = \"t = S(12, -3)\";", "numbers for t;"},
		{pair, "int t = S(12, -3);\nint t = S(12, -3);", "t is ambiguous: its numbers are at e.c:1 and at e.c:2"},
		{"a_b 1 > 2", "int AB = 1;\nint aB = 1;", "ambiguous"},
		{pairs, "int t[] = {\nS(1, 2),\nS(3, 5)};", "e.c:3: the endgame weight of t[1] is 5, but the tracer has 4"},
		{pairs, "int t[] = {S(1, 2)};", "no plain number for the middlegame weight of t[1]"},
		{pairs, "int t[] = {S(1, 2),\nS(X, 4)};", "e.c:2: there is no plain number for the middlegame weight of t[1]"},
		{pairs, "int t_mg[] = {1, 3};\nint t_eg[] = {2, 9};", "e.c:2: the endgame weight of t[1] is 9"},
		{pair, "int t = S(12 * 2, -3);", "no plain number"},
		{pair, "int t = S(12, X -3);", "no plain number"},
		{pair, "int t = -S(12, -3);", "numbers for t;"},
		{"t 0 > 1", "int t = 0b101;", "numbers for t;"},
		{"t[0] 0 > 1", "const t: [i32; 64] = [0; 64];", "numbers for t;"},
		{"t 0 > 1", "int t = S(0, 0);", "e.c:1: t has another shape than the tracer's (2 numbers against 1)"},
		{"t 0 0 > 1 2", "int t[] = {0, 0, 0};", "another shape"},
		{"t[0] 0 > 1; t[1] 0 > 2", "int t[] = {S(0, 0), S(0, 0)};", "another shape"},
		{zeros, "int t[4] = {0};", "another shape"},
		{zeros, "int t[8] = {0, 0, 0, 0,\n0, 0, 0, 0};", "e.c:1: t is ambiguous: it may hold pairs, or one phase after the other"},
		{"t 1 2 > 3 4; t_mg 1 > 5", "int t_mg = 1, t_eg = 2;", "one number is both the middlegame weight of t and t_mg"},
	} {
		if _, _, err := planFor("e.c", c.source, c.terms); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestAPlanTellsWhatChangesAndWhatCannot(t *testing.T) {
	plan, tuned, err := planFor("e.c", "\nint t[3] = {\nS(1, 2)};", "t[0] 1 2 > 1 9; t[1] 0 0 > 0 0; t[2] 0 0")
	if err != nil {
		t.Fatal(err)
	}
	_, changes := plan.Apply(tuned)
	if got := fmt.Sprint(changes, plan.Unwritten()); got != "[{e.c 3 t[0] endgame 2 9}] map[1:e.c:2]" {
		t.Errorf("got %s", got)
	}
}

// Whatever the source, a rewrite changes nothing but numbers and spaces.
func FuzzRewrite(f *testing.F) {
	var terms []string
	for name, c := range rewrites {
		if name != "literals" {
			terms = append(terms, c.terms)
		}
		f.Add(c.path, marked.ReplaceAllString(c.source, "$1"))
	}
	f.Fuzz(func(t *testing.T, path, source string) {
		before := newFile(path, source)
		for _, text := range terms {
			start, tuned, isTuned := parseTerms(text)
			plan, err := newPlan([]*file{before}, start, func(term int) bool { return isTuned[term] })
			if err != nil {
				continue
			}
			texts, _ := plan.Apply(tuned)
			if text, changed := texts[path]; changed && skeleton(string(text)) != skeleton(source) {
				t.Errorf("%q became %q", source, text)
			}
		}
	})
}

var numberBytes = regexp.MustCompile(`[-+ \t.'_[:xdigit:]]`)

func skeleton(source string) string { return numberBytes.ReplaceAllString(source, "") }
