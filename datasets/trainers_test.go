package datasets

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

// viriExample is the game in viriformat's specification, whose hex dump has the two
// pieces of each byte swapped. The crate, which bullet reads with, puts the first in the low bits.
var viriExample = string(must(hex.DecodeString("ffff00000000ffff" + "1642256100000000888888889ecaade9" + "4000010000000200" +
	"0c070a00" + "34091400" + "c309e2ff" + "3c0dff7f" + "2709ff7f" + "00000000")))

// specialMoves has castling both ways, en passant and promotions, from positions with each kind of right.
const specialMoves = `1. e4 {+0.10/1} d5 {-0.20/1} 2. e5 {+0.30/1} f5 {-0.40/1} 3. exf6 {+0.50/1} Nc6 {-0.60/1} 4. fxg7 {+0.70/1} Be6 {-0.80/1}
5. gxh8=N {+5.00/1} Qd7 {-5.10/1} 6. Nf3 {+5.20/1} O-O-O {-5.30/1} 7. Be2 {+5.40/1} a5 {-5.50/1} 8. O-O {+M9/1} 1-0

[FEN "r3k2r/8/8/8/3pP3/8/1p6/R3K2R b Qk e3 0 31"][FirstPly "61"]
31... dxe3 {+1.00/1} 32. Ra2 {-1.00/1} b1=Q+ {+M5/1} 0-1

[FEN "4k3/8/8/8/8/8/8/4K2R w K - 17 60"][FirstPly "118"]
60. O-O {+0.00/1} 1/2-1/2
`

// shuffledGames castle with an inner Rook, and with a King that stays where it is.
const shuffledGames = `[Variant "Chess960"][FEN "rr2k3/8/8/8/8/8/8/1R2K1RR w GBb - 0 1"]
1. O-O {+0.10/1} O-O-O {-0.20/1} 1-0

[Variant "fischerandom"][FEN "nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/RNBBN1KR w KQkq - 0 1"]
1. O-O {+0.10/1} 0-1
`

func TestPublishedBytes(t *testing.T) {
	path := writeFile(t, "a.vf", viriExample)
	var got []string
	for _, row := range readRows(t, path) {
		got = append(got, fmt.Sprintf("%s %d %v %s", row.Move, row.Score, row.Result, row.Termination))
	}
	if want := []string{
		"e2e4 10 1 checkmate", "e7e5 20 1 checkmate", "d1h5 -30 1 checkmate", "e8e7 32000 1 checkmate", "h5e5 32000 1 checkmate",
	}; !slices.Equal(got, want) || exported(t, ExportSettings{Format: Viri}, path) != viriExample {
		t.Errorf("read %q, or wrote other bytes", got)
	}

	line := writeFile(t, "a.txt", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1 | 30 | 1.0")
	const want = "ffff00001000efff1342253100000000888888889bcaadb9e2ff000404000000"
	if got := hex.EncodeToString([]byte(exported(t, ExportSettings{Format: Bullet}, line))); got != want {
		t.Errorf("bulletformat is %s", got)
	}
	// 640 is 307.7 centipawns.
	roundedToCentipawns := strings.Replace(string(must(os.ReadFile(fault("13")))), "640", "641", 1)
	if got := exported(t, ExportSettings{Format: Plain}, fault("13")); got != roundedToCentipawns {
		t.Errorf("plain is\n%s", got)
	}
}

func TestStockfishsNoScoreIsNull(t *testing.T) {
	bullet := exported(t, ExportSettings{Format: Bullet}, writeFile(t, "a.vf", viriExample))
	for _, none := range []string{"\x02\x7d", "\xfe\x82"} { // 32002 and its negative
		for name, data := range map[string]string{
			"a.vf": viriExample[:34] + none + viriExample[36:], "a.bullet": bullet[:24] + none + bullet[26:],
		} {
			dir := t.TempDir()
			result := must(importInto(t, dir, ReadOptions{}, writeFile(t, name, data)))
			stats := must(Summarize(t.Context(), open(t, ReadOptions{}, dir), JobOptions{}))
			if first := readRows(t, dir)[0]; first.HasScore || !first.Quiet || result.MissingScores != 1 || stats.MissingScores != 1 {
				t.Errorf("%s: read %s, and counted %d and %d", name, describe(first), result.MissingScores, stats.MissingScores)
			}
		}
	}
}

// moversView gives a row as bulletformat keeps it.
func moversView(row Row) Row {
	board := strings.Fields(row.Position.FEN())[0]
	if row.Position.Turn() == rules.Second {
		ranks := strings.Split(board, "/")
		slices.Reverse(ranks)
		board = strings.Map(func(letter rune) rune {
			if unicode.IsLetter(letter) {
				return letter ^ ('a' - 'A')
			}
			return letter
		}, strings.Join(ranks, "/"))
		row.Score, row.Result = -row.Score, 1-row.Result
	}
	view := rowOf(board+" w - -", row.Result, row.Score)
	view.Quiet = labelled.LooksQuiet(&view)
	return view
}

func TestTrainersFormatsRoundTrip(t *testing.T) {
	sources := []string{writeFile(t, "a.pgn", specialMoves), writeFile(t, "b.pgn", shuffledGames)}
	if !testing.Short() {
		sources = append(sources, newDataset(t, chess, 45))
	}
	for _, source := range sources {
		for _, name := range []string{"a.vf", "a.bullet", "a.plain", "a.vf.zst", "a.binpack", "a.binpack.gz"} {
			if formatOf(name).codec().OrthodoxOnly && filepath.Base(source) == "b.pgn" {
				continue
			}
			path := filepath.Join(t.TempDir(), name)
			must(ExportFile(t.Context(), open(t, ReadOptions{}, source), path, ExportSettings{Format: formatOf(name)}, JobOptions{}))
			dir := t.TempDir()
			must(importInto(t, dir, ReadOptions{}, path))
			got, want := readRows(t, dir), readRows(t, source)
			for i := range min(len(got), len(want)) {
				if formatOf(name) == Bullet {
					want[i] = moversView(want[i])
					want[i].Game = int64(i)
				}
				if formatOf(name) == Plain || got[i].Termination == rules.Unknown && want[i].Termination != rules.Checkmate {
					want[i].Termination = rules.Unknown
				}
			}
			wantRows(t, got, want)
		}
	}
}

func TestChess960AfterChessIsNamed(t *testing.T) {
	shuffled := exported(t, ExportSettings{Format: Viri}, writeFile(t, "a.pgn", shuffledGames))
	_, err := tryRows(t, asChess, writeFile(t, "a.vf", viriExample+shuffled))
	wantError(t, err, "at byte 56", "--variant chess+960")
}

func TestTrainersFormatsRefuseWhatTheyCannotHold(t *testing.T) {
	for _, c := range []struct {
		formats    []ExportFormat
		path, want string
	}{
		{[]ExportFormat{Viri, Bullet, Plain, Binpack}, newDataset(t, variantNamed("princes"), 1), "holds only chess"},
		{[]ExportFormat{Viri, Bullet, Plain, Binpack}, newDataset(t, quangTrung, 1), "holds only chess"},
		{[]ExportFormat{Viri, Bullet, Plain, Binpack}, writeFile(t, "a", trapFEN+" | 3 | 0.25"), "only wins, draws and losses"},
		{[]ExportFormat{Viri, Plain, Binpack}, writeFile(t, "a", trapFEN+" | 3 | 0"), "has no move"},
		{[]ExportFormat{Plain, Binpack}, writeFile(t, "a.pgn", shuffledGames), "corrupt the castling of Chess960"},
	} {
		for _, format := range c.formats {
			_, err := Export(t.Context(), open(t, ReadOptions{}, c.path), io.Discard, ExportSettings{Format: format}, JobOptions{})
			wantError(t, err, string(format), c.want)
		}
	}
}

func TestDamageToATrainersFileHasAPlace(t *testing.T) {
	with := func(data string, at int, value byte) string { return data[:at] + string([]byte{value}) + data[at+1:] }
	games := viriExample + viriExample
	positions := exported(t, ExportSettings{Format: Bullet}, writeFile(t, "a.vf", games))
	plain := string(must(os.ReadFile(fault("13"))))
	for _, c := range []struct{ name, data, want string }{
		{"a.vf", games[:len(games)-4], "a.vf: at byte 56: the file is cut short"},
		{"a.vf", games[:60], "at byte 56: the file is cut short"},
		{"a.vf", with(games, 56+36, 0x24), "at byte 92: damaged, or not viriformat: e5e5 is not a legal move"},
		{"a.vf", with(games, 56+30, 3), "at byte 56: damaged, or not viriformat: its result is 3"},
		{"a.vf", with(games, 56+30, 0), "at byte 86: damaged, or not viriformat: the result is 0-1"},
		{"a.vf", with(games, 56+8, 0x77), "at byte 56: damaged"},
		{"a.vf", strings.Repeat("x", 1<<19), "longer than 65536 plies"},
		{"a.bullet", positions[:100], "a.bullet: at byte 96: the file is cut short"},
		{"a.bullet", with(positions, 64+27, 9), "at byte 64: damaged, or not bulletformat: its Kings"},
		{"a.bullet", with(positions, 32+4, 0xff), "at byte 32: damaged"},
		{"a.bullet.gz", strings.TrimSuffix(gzipped(positions), "\x00"), "cut short"},
		{"a.plain", strings.TrimSuffix(plain, "e\n"), "a.plain:7: the file is cut short"},
		{"a.plain", strings.Replace(plain, "e\nfen", "fen", 1), `a.plain:1: the position has a second fen`},
		{"a.plain", strings.Replace(plain, "result -1", "result 0.5", 1), `a.plain:7: result is "0.5"`},
	} {
		_, err := tryRows(t, ReadOptions{}, writeFile(t, c.name, c.data))
		wantError(t, err, c.want)
	}
}

func TestABoardMayBeginLikeAnotherFile(t *testing.T) {
	// Their first squares are the marks of gzip and of UTF-16.
	for _, ranks := range []string{"PP1P3P/RNBQK3", "1PPPPPPP/RNBQKBNR"} {
		want := rowOf("4k3/8/8/8/8/8/"+ranks+" w - -", 1, 900)
		data := exported(t, ExportSettings{Format: Bullet}, writeFile(t, "a.csv", csvHeader+csvLine(want)))
		wantRows(t, must(tryRows(t, ReadOptions{Format: Bullet, Stdin: strings.NewReader(data)}, "-")), []Row{want})
	}
}

func fuzzFormat(f *testing.F, format ExportFormat) {
	f.Helper()
	f.Add(exported(f, ExportSettings{Format: format}, writeFile(f, "a.pgn", specialMoves)))
	f.Fuzz(func(t *testing.T, data string) {
		rows, _ := decodeAs(format, data)
		wantStorable(t, rows)
	})
}

func FuzzViri(f *testing.F)    { fuzzFormat(f, Viri) }
func FuzzBullet(f *testing.F)  { fuzzFormat(f, Bullet) }
func FuzzPlain(f *testing.F)   { fuzzFormat(f, Plain) }
func FuzzBinpack(f *testing.F) { fuzzFormat(f, Binpack) }
