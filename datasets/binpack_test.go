package datasets

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// Stockfish's converter made this file from the .plain that Spar writes of specialMoves.
const frozenBinpack = "testdata/special-moves.binpack"

func TestBinpackIsStockfishsByteForByte(t *testing.T) {
	games := writeFile(t, "a.pgn", specialMoves)
	want := string(must(os.ReadFile(frozenBinpack)))
	if got := exported(t, ExportSettings{Format: Binpack}, games); got != want {
		t.Errorf("wrote %x, want %x", got, want)
	}
	// Its mark tells it under any name, and joined files are one.
	wantRows(t, readRows(t, writeFile(t, "data", want)), readRows(t, games))
	joined := readRows(t, writeFile(t, "a.bin", want+want))
	wantRows(t, joined, readRows(t, writeFile(t, "a.pgn", specialMoves+"\n"+specialMoves)))
}

func TestAFilterBreaksChains(t *testing.T) {
	dir := newDataset(t, chess, 4)
	want := slices.DeleteFunc(readRows(t, dir), func(row Row) bool { return !row.Quiet })
	got := readRows(t, writeFile(t, "a.binpack", exported(t, ExportSettings{Format: Binpack, Quiet: true}, dir)))
	for i := range min(len(got), len(want)) {
		got[i].Game, got[i].Termination = want[i].Game, want[i].Termination
	}
	wantRows(t, got, want)
}

func TestBinpackBlocksEndWithAChain(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	const lines = blockBytes/34 + 100 // a lone stem takes 34 bytes
	path := writeFile(t, "a.csv", "fen,move,score,result\n"+strings.Repeat(secondFEN+",c7c6,-900,0\n", lines))
	data := exported(t, ExportSettings{Format: Binpack}, path)
	if got := len(readRows(t, writeFile(t, "a", data))); got != lines || strings.Count(data, "BINP") != 2 {
		t.Errorf("%d rows in %d blocks, want %d in 2", got, strings.Count(data, "BINP"), lines)
	}
}

func TestAStemMayLackItsMoveAndScore(t *testing.T) {
	data := string(must(os.ReadFile(frozenBinpack)))
	const stem = 34
	last := []byte(data[len(data)-stem:])
	copy(last[24:], "\x00\x00\xfa\x04") // no move, and 32002
	rows := readRows(t, writeFile(t, "a.binpack", "BINP\x22\x00\x00\x00"+string(last)))
	if len(rows) != 1 || rows[0].Move != rules.NoMove || rows[0].HasScore || rows[0].Ply != 118 {
		t.Errorf("got %s", describe(rows[0]))
	}
}

func TestACutBinpackIsAnErrorWithItsOffset(t *testing.T) {
	block := string(must(os.ReadFile(frozenBinpack)))
	for length := 1; length < len(block); length++ {
		_, err := decodeAs(Binpack, block+block[:length])
		wantError(t, err, fmt.Sprintf("at byte %d: the file is cut short within the block", len(block)))
	}
	packed := gzipped(block)
	_, err := tryRows(t, ReadOptions{}, writeFile(t, "a.binpack.gz", packed[:len(packed)-1]))
	wantError(t, err, "cut short")
}

func TestDamageToABinpackHasAnOffset(t *testing.T) {
	block := string(must(os.ReadFile(frozenBinpack)))
	const header, stem = 8, 34
	for _, c := range []struct {
		at    int // in a second block
		bytes string
		from  int // where the fault is said to be
		want  string
	}{
		{0, "X", 0, "a block does not begin with BINP"},
		{7, "\x7f", 0, "the limit is 100 MiB"},
		{4, "\x10", header, "a chain runs past the end of its block"},
		{4, "\x22", header + stem, "a chain runs past the end of its block"},
		{header + 3, "\xff", header, "it has 40 pieces"},
		{header + 8, "\xd2", header, "Chess960 is not read"},
		{header + 8, "\xcd", header, "a Pawn on b1 cannot be taken en passant"},
		{header + 24, "\x0c\x90", header, "e2e5 is not a legal move"},
		{header + 28, "\xc0", header, "its result is -2"},
		{header + stem, "\x80", header + stem, "it names move 1 of 0"},
	} {
		damaged := block[:c.at] + c.bytes + block[c.at+len(c.bytes):]
		_, err := tryRows(t, ReadOptions{SkipInvalid: true}, writeFile(t, "a.binpack", block+damaged))
		wantError(t, err, fmt.Sprintf("a.binpack: at byte %d: damaged, or not binpack: ", len(block)+c.from), c.want)
	}
	_, err := tryRows(t, ReadOptions{}, writeFile(t, "a.binpack", "X"+block[1:]))
	wantError(t, err, "at byte 0", "binpack or viriformat")
}
