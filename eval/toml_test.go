package eval

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
)

// filledWeights gives every term of the groups, or with nil of all groups, a value of its own.
func filledWeights(v *rules.Variant, groups []Group) *Weights {
	random := rand.New(rand.NewPCG(1, 2))
	w := Material(v)
	w.Note = "Two lines,\nwith \"quotes\", ''' and \"\"\", a \\ and Trần."
	for i, t := range Terms(v) {
		if groups == nil || slices.Contains(groups, t.Group) {
			w.Values[i] = Pair{Score(random.IntN(2001) - 1000), Score(random.IntN(2001) - 1000)}
		}
	}
	return w
}

func TestFileRoundTrips(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights.toml")
	for _, v := range rules.Variants() {
		for _, want := range []*Weights{Material(v), filledWeights(v, nil)} {
			if err := want.Save(path); err != nil {
				t.Fatal(err)
			}
			if got, err := Load(path); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: read back other weights, or %v", v, err)
			}
		}
	}
}

func TestDamagedFileIsNeverReadWrong(t *testing.T) {
	v := rules.Variants()[0]
	check := func(want *Weights, damaged []byte) {
		t.Helper()
		if got, err := Parse("w.toml", damaged); err == nil && (got.checksum() != want.checksum() || !slices.Equal(got.Values, want.Values)) {
			t.Fatalf("read in silence:\n%s", damaged)
		}
	}
	sparseness := 1
	if testing.Short() {
		sparseness = 17
	}
	// Every cut and flip of a short file, and a sample of those of a full one.
	for stride, want := range map[int]*Weights{1: filledWeights(v, []Group{Tempo}), 149: filledWeights(v, nil)} {
		data := want.Marshal()
		for i := 0; i < len(data); i += stride * sparseness {
			check(want, data[:i])
			for bit := range 8 {
				flipped := slices.Clone(data)
				flipped[i] ^= 1 << bit
				check(want, flipped)
			}
		}
	}
}

func TestFileMayBeEditedWithoutItsChecksum(t *testing.T) {
	data := Material(rules.Variants()[0]).Marshal()
	edited := bytes.Replace(data, []byte("knight = [300, 300]"), []byte("Knight = 320.0"), 1)
	if _, err := Parse("w.toml", edited); err == nil || !strings.Contains(err.Error(), "w.toml:3: ") || !strings.Contains(err.Error(), "delete this line") {
		t.Errorf("got %v, want advice to delete line 3", err)
	}
	lines := slices.Collect(bytes.Lines(edited))
	w, err := Parse("w.toml", bytes.Join(slices.Delete(lines, 2, 3), nil))
	if err != nil || !slices.Contains(w.Values, Pair{320, 320}) {
		t.Errorf("the edit was not read: %v", err)
	}
}

func TestFileLayoutDoesNotAffectItsChecksum(t *testing.T) {
	want := filledWeights(rules.Variants()[0], []Group{Squares})
	saved := "\ufeff" + strings.ReplaceAll(strings.ReplaceAll(string(want.Marshal()), ",  ", ",\t"), "\n", "\r\n")
	if got, err := Parse("w.toml", []byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read other weights, or %v", err)
	}
}

func TestFileErrors(t *testing.T) {
	const header = "format = 1\nvariant = 'chess'\n"
	const row = "[0, 0, 0, 0, 0, 0, 0, 0],\n"
	for _, c := range []struct{ data, want string }{
		{"", "w.toml: not a weights file"},
		{"format = 2\nnovelty = 1", "w.toml:1: weights format 2 is newer than this Spar"},
		{"format = 1", "w.toml: the file must name its game"},
		{"format = 1\nvariant = 'go'", `w.toml:2: unknown variant "go"`},
		{header + "[peices]", `w.toml:3: unknown key "peices" for chess; the nearest valid key is "pieces"`},
		{header + "[pieces]\nnight = 3", `w.toml:4: unknown key "night" in [pieces] for chess; the nearest valid key is "knight"`},
		{header + "pieces = 3", "w.toml:3: pieces must be a table"},
		{header + "[pieces]\nrook = [1, 2, 3]", "w.toml:4: pieces.rook must be [middlegame, endgame]"},
		{header + "[pieces]\nrook = 5.25", `w.toml:4: pieces.rook must hold whole centipawns from -30000 to 30000, not "5.25"`},
		{header + "[pieces]\nrook = 4294967796", "w.toml:4: pieces.rook must hold whole centipawns"},
		{header + "[squares.rook]\nendgame = [\n" + row + "]", "w.toml:4: squares.rook.endgame must have 8 rows"},
		{header + "[squares.rook]\nendgame = [\n" + strings.Repeat(row, 7) + "[1]]", "w.toml:12: rank 1 of squares.rook.endgame must have 8 numbers, not 1"},
	} {
		if _, err := Parse("w.toml", []byte(c.data)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.data, err, c.want)
		}
	}
}

// The frozen file must open in every later release; never regenerate it.
func TestFormat1FileStillOpens(t *testing.T) {
	w, err := Load(filepath.Join("testdata", "format1.toml"))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]Pair{}
	for i, term := range Terms(w.Variant) {
		if w.Values[i] != (Pair{}) {
			got[term.Key()] = w.Values[i]
		}
	}
	want := map[string]Pair{
		"pieces.pawn": {100, 100}, "pieces.knight": {300, 300}, "pieces.cannon": {300, 300},
		"pieces.boat": {400, 400}, "pieces.chariot": {800, 800},
		"squares.knight.b1": {-20, -10}, "squares.pawn.g8": {45, 90},
		"tempo.move": {12, 5}, "lead.point": {30, 40},
	}
	if w.Variant.String() != "princes+sixpoint" || !reflect.DeepEqual(got, want) {
		t.Errorf("read %s with %v", w.Variant, got)
	}
}

func FuzzParse(f *testing.F) {
	v := rules.Variants()[0]
	f.Add(Material(v).Marshal())
	f.Add(filledWeights(v, nil).Marshal())
	f.Add([]byte("format = 1\nvariant = 'chess'\nnote = \"a\\tb\"\npieces = {pawn = 1, rook = [2, 3]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := Parse("w.toml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "w.toml:") || strings.Contains(err.Error(), "\n") {
				t.Fatalf("not one line that names the file: %q", err)
			}
			return
		}
		if again, err := Parse("again.toml", w.Marshal()); err != nil || !reflect.DeepEqual(again, w) {
			t.Fatalf("does not round-trip: %v", err)
		}
	})
}

// Job folders store these hashes, which cover the text of the file, comments included.
func TestReleasedHashesStayTheSame(t *testing.T) {
	w, err := Load("testdata/format1.toml")
	if err != nil {
		t.Fatal(err)
	}
	if frozen, material := w.Hash(), Material(w.Variant).Hash(); frozen != "88658c3e3796891cc9b3a3e623948487b903cee520c0e72d84c3f942b3584cf6" || material != "e17e717c8986028ae091f8313fbd2c85ba602fe81a47f6acf89073b162bdef6d" {
		t.Errorf("the hashes are %s and %s", frozen, material)
	}
}
