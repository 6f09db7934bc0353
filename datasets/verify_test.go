package datasets

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/rules"
)

func TestVerifyAcceptsSoundGames(t *testing.T) {
	for _, name := range []string{"quangtrung", "princes", "princes+sixpoint", "chess"} {
		dir := newDataset(t, variantNamed(name), 10)
		want := Verification{Variant: name, Games: 10, Positions: int64(len(readRows(t, dir))), Shards: 5, Complete: true}
		if got, err := verify(t, dir); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

// scriptedGame plays moves of chess from the start, the first few as its opening.
func scriptedGame(moves string, openingPlies int, outcome rules.Outcome) store.Game {
	game := store.Game{FirstPly: openingPlies, Outcome: outcome}
	position := chess.Start()
	for ply, text := range strings.Fields(moves) {
		if ply == openingPlies {
			game.Start = position
		}
		move := must(position.ParseSAN(text))
		if ply >= openingPlies {
			game.Turns = append(game.Turns, store.Turn{Move: move})
		}
		position.Play(move)
	}
	return game
}

// datasetOf commits a shard as it is, so that its hash is right whatever it holds.
func datasetOf(t testing.TB, shard *store.Shard) string {
	t.Helper()
	dir := t.TempDir()
	recipe := testRecipe(chess)
	recipe.ShardGames = shard.Count
	w := must(openWriter(t.Context(), dir, recipe, shard.Count, nil))
	check(w.Commit(shard))
	check(w.Close())
	return dir
}

func TestVerifyJudgesEndings(t *testing.T) {
	const foolsMate, shuffle = "f3 e5 g4 Qh4#", "Nf3 Nf6 Ng1 Ng8 "
	repetition := rules.Outcome{Result: rules.Draw, Termination: rules.Repetition}
	for _, c := range []struct {
		game  store.Game
		fault string
	}{
		{scriptedGame(foolsMate, 0, rules.Outcome{Result: rules.SecondWins, Termination: rules.Checkmate}), ""},
		{scriptedGame(foolsMate, 0, rules.Outcome{Result: rules.FirstWins, Termination: rules.Checkmate}), "it ends 0-1 by checkmate"},
		{scriptedGame("f3 e5", 0, rules.Outcome{Result: rules.SecondWins, Termination: rules.Checkmate}), "still in play"},
		{scriptedGame("f3 e5", 0, rules.Outcome{Result: rules.Draw, Termination: rules.AdjudicatedWin}), "still in play"},
		{scriptedGame(shuffle+shuffle, 0, repetition), ""},
		{scriptedGame(shuffle+shuffle, 2, repetition), ""},
		{scriptedGame(shuffle, 0, repetition), "still in play"},
		{scriptedGame(shuffle+shuffle+"e4", 0, repetition), "play goes on after a draw by repetition"},
	} {
		_, err := verify(t, datasetOf(t, must(store.EncodeShard(0, []store.Game{c.game}))))
		if c.fault != "" {
			wantError(t, err, store.ShardName(0), "game 0", c.fault)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestVerifyNamesTheRowAtFault(t *testing.T) {
	sound := readRows(t, newDataset(t, chess, 2))
	at := slices.IndexFunc(sound, func(r Row) bool { return r.Game == 1 && r.Ply == 9 })
	for fault, spoil := range map[string]func(*store.Record){
		"illegal move":         func(r *store.Record) { r.Move = "a1h7" },
		"does not follow":      func(r *store.Record) { r.FEN = r.FEN[:strings.LastIndex(r.FEN, " ")] + " 77" },
		"bad chess FEN":        func(r *store.Record) { r.FEN = "8/8" },
		"quiet should be":      func(r *store.Record) { r.Quiet = !r.Quiet },
		"score is missing":     func(r *store.Record) { r.Score = nil },
		"changes within":       func(r *store.Record) { r.Termination = "unknown" },
		"cannot be mixed":      func(r *store.Record) { r.Variant = "quangtrung" },
		"40000 is not a score": func(r *store.Record) { r.Score = new(int32(40000)) },
	} {
		var records []store.Record
		for i := range sound {
			records = append(records, store.RecordOf(&sound[i]))
		}
		spoil(&records[at])
		var file bytes.Buffer
		check(parquet.Write(&file, records))
		shard := randomShard(chess, store.Range{Count: 2})
		shard.Data, shard.SHA256 = file.Bytes(), hashOf(file.Bytes())
		_, err := verify(t, datasetOf(t, shard))
		wantError(t, err, store.ShardName(0), "game 1, ply 9", fault)
	}
}

func TestVerifyChecksSchemaAndCounts(t *testing.T) {
	shard := randomShard(chess, store.Range{First: 0, Count: 2})
	shard.Positions++
	_, err := verify(t, datasetOf(t, shard))
	wantError(t, err, "the manifest says")

	var narrow bytes.Buffer
	check(parquet.Write(&narrow, []struct {
		Variant string `parquet:"variant"`
		Game    int32  `parquet:"game"`
	}{{}}))
	shard.Data, shard.SHA256 = narrow.Bytes(), hashOf(narrow.Bytes())
	_, err = verify(t, datasetOf(t, shard))
	wantError(t, err, `column "game"`)
}

func TestStrayShardIsRefused(t *testing.T) {
	dir := newDataset(t, chess, 2)
	check(os.WriteFile(filepath.Join(dir, store.ShardName(7)), nil, 0o600))
	_, err := verify(t, dir)
	wantError(t, err, store.ShardName(7), "not in the manifest")
}

// decodeParquet reads a file that is in memory, as if no manifest vouched for it.
func decodeParquet(data []byte, variant *rules.Variant) (rows []Row, err error) {
	file, err := openParquet(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	d := &decoder{variant: variant, options: new(ReadOptions), scale: must(record.ParseScale("")), yield: func(row *Row) bool {
		rows = append(rows, *row)
		return true
	}}
	s := foreign.Splitter{Emit: func(b foreign.Batch) error { return b.Decode(variant, d) }}
	err = s.Parquet("shard", file)
	return rows, err
}

func tinyShard() []byte {
	outcome := rules.Outcome{Result: rules.SecondWins, Termination: rules.Checkmate}
	return must(store.EncodeShard(0, []store.Game{scriptedGame("f3 e5 g4 Qh4#", 0, outcome)})).Data
}

func TestLoneShardIsNeverMisread(t *testing.T) {
	data := tinyShard()
	want := must(decodeParquet(data, chess))
	stride := 1
	if testing.Short() {
		stride = 13
	}
	for bit := 0; bit < 8*len(data); bit += stride {
		flipped := bytes.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		if rows, err := decodeParquet(flipped, chess); err == nil && !slices.Equal(rows, want) {
			t.Fatalf("with bit %d flipped it reads as other rows", bit)
		}
	}
	for length := range data {
		if _, err := decodeParquet(data[:length], chess); err == nil {
			t.Fatalf("its first %d bytes read as a whole file", length)
		}
	}
}

func TestDamagedManifestIsRefused(t *testing.T) {
	dir := newDataset(t, chess, 2)
	path := filepath.Join(dir, manifestName)
	sound := string(must(os.ReadFile(path)))
	for want, text := range map[string]string{
		"do not match its checksum": strings.Replace(sound, `"seed": 1`, `"seed": 3`, 1),
		"is damaged":                sound[:len(sound)/2],
		"has format 2":              strings.Replace(sound, `"format": 1`, `"format": 2`, 1),
	} {
		check(os.WriteFile(path, []byte(text), 0o600))
		_, err := tryRows(t, ReadOptions{}, dir)
		wantError(t, err, manifestName, want)
		_, err = openWriter(t.Context(), dir, testRecipe(chess), 4, nil)
		wantError(t, err, manifestName, want)
	}
}

func TestNewerShardIsRefusedByName(t *testing.T) {
	newer := bytes.Replace(tinyShard(), fmt.Appendf(nil, "dataset version %d", store.Format), []byte("dataset version 9"), 1)
	_, err := decodeParquet(newer, chess)
	wantError(t, err, "format 9")
}
