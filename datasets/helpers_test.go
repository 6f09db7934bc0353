package datasets

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func variantNamed(name string) *rules.Variant {
	variant, err := rules.ParseVariant(name)
	if err != nil {
		panic(err)
	}
	return variant
}

var (
	quangTrung = variantNamed("quangtrung")
	chess      = variantNamed("chess")
)

// randomGame is a pure function of its index, as a game of self-play is. It
// prefers captures, so that games reach their endings, and scores by material.
func randomGame(variant *rules.Variant, index int64) store.Game {
	const openingPlies, maxPlies = 4, 120
	random := rand.New(rand.NewPCG(1, uint64(index)))
	played := rules.NewGame(variant.Start())
	game := store.Game{FirstPly: openingPlies, Outcome: rules.Outcome{Result: rules.Draw, Termination: rules.MaxPlies}}
	for ply := range maxPlies {
		position := played.Position()
		moves := position.LegalMoves()
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		move := moves[0]
		if i := slices.IndexFunc(moves, rules.Move.IsCapture); i >= 0 && ply >= openingPlies && random.IntN(2) == 0 {
			move = moves[i]
		}
		if ply == openingPlies {
			game.Start = *position
		}
		if ply >= openingPlies {
			game.Turns = append(game.Turns, store.Turn{Move: move, Score: eval.Score(labelled.MaterialLead(position) + random.IntN(41) - 20)})
		}
		if err := played.Play(move); err != nil {
			panic(err)
		}
		if outcome := played.Outcome(); outcome.Result != rules.InPlay {
			game.Outcome = outcome
			return game
		}
	}
	if lead := labelled.MaterialLead(played.Position()); lead > 0 {
		game.Outcome = rules.Outcome{Result: rules.FirstWins, Termination: rules.AdjudicatedWin}
	} else if lead < 0 {
		game.Outcome = rules.Outcome{Result: rules.SecondWins, Termination: rules.AdjudicatedWin}
	}
	return game
}

func randomGames(variant *rules.Variant, games store.Range) []store.Game {
	var all []store.Game
	for index := games.First; index < games.End(); index++ {
		all = append(all, randomGame(variant, index))
	}
	return all
}

// must panics on an error in a step that is not under test.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func randomShard(variant *rules.Variant, games store.Range) *store.Shard {
	return must(store.EncodeShard(games.First, randomGames(variant, games)))
}

func testRecipe(variant *rules.Variant) store.Recipe {
	return store.Recipe{Variant: variant, Seed: 1, Weights: "material", Settings: map[string]int{"nodes": 100}, ShardGames: 2}
}

// generate fills dir with so many games, and returns the warnings.
func generate(t testing.TB, dir string, variant *rules.Variant, games int64) (warnings []string) {
	t.Helper()
	w := must(openWriter(t.Context(), dir, testRecipe(variant), games, func(s string) { warnings = append(warnings, s) }))
	for pending := range w.Pending() {
		check(w.Commit(randomShard(variant, pending)))
	}
	check(w.Close())
	return warnings
}

func newDataset(t testing.TB, variant *rules.Variant, games int64) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	generate(t, dir, variant, games)
	return dir
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func open(t testing.TB, options ReadOptions, paths ...string) *Source {
	t.Helper()
	src, err := Open(t.Context(), paths, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(src.Close)
	return src
}

func scanAll(t testing.TB, src *Source, options ScanOptions) (all []Row, skipped int64, err error) {
	t.Helper()
	skipped, err = Scan(t.Context(), src, options,
		func(rows iter.Seq[*Row]) (batch []Row, _ error) {
			for row := range rows {
				batch = append(batch, *row)
			}
			return batch, nil
		},
		func(batch []Row) error {
			all = append(all, batch...)
			return nil
		})
	return all, skipped, err
}

func tryRows(t testing.TB, options ReadOptions, paths ...string) ([]Row, error) {
	t.Helper()
	src, err := Open(t.Context(), paths, options)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	rows, _, err := scanAll(t, src, ScanOptions{Details: true})
	return rows, err
}

func readRows(t testing.TB, paths ...string) []Row {
	t.Helper()
	rows, err := tryRows(t, ReadOptions{}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func verify(t testing.TB, paths ...string) (Verification, error) {
	t.Helper()
	src, err := Open(t.Context(), paths, ReadOptions{})
	if err != nil {
		return Verification{}, err
	}
	defer src.Close()
	return Verify(t.Context(), src, JobOptions{})
}

func describe(row Row) string {
	return fmt.Sprintf("input %d: %s", row.Input, csvLine(row))
}

const manifestName = "_manifest.json"

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func formatOf(name string) ExportFormat { return ExportFormat(sniff.ByEnding(sniff.Ending(name))) }

// nameFor gives a name under which a file of a format is read.
func nameFor(format ExportFormat) string {
	if format == Viri {
		return "a.vf"
	}
	return "a." + string(format)
}

// skipIfShort skips a test that needs many rows.
func skipIfShort(t *testing.T) {
	t.Helper()
	testenv.Slow(t)
}

const batchRows = foreign.BatchRows

var csvHeader = CSV.codec().Header

func csvLine(row Row) string { return string(must(CSV.codec().AppendRow(nil, &row))) }

func wantRows(t testing.TB, got, want []Row) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d is\n%swant\n%s", i, describe(got[i]), describe(want[i]))
		}
	}
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
}

func wantError(t testing.TB, err error, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			t.Errorf("error is %v, want it to mention %q", err, fragment)
		}
	}
}

// visibleFiles hashes the shards and the manifest of a folder.
func visibleFiles(dir string) map[string]string {
	hashes := map[string]string{}
	for _, entry := range must(os.ReadDir(dir)) {
		if name := entry.Name(); !isHidden(name) || name == manifestName {
			hashes[name] = hashOf(must(os.ReadFile(filepath.Join(dir, name))))
		}
	}
	return hashes
}

func flipBit(path string, bit int) {
	data := must(os.ReadFile(path))
	data[bit/8] ^= 1 << (bit % 8)
	check(os.WriteFile(path, data, 0o600))
}

// lockedWriter is a writer that holds its own folder.
type lockedWriter struct{ *store.Writer }

func (w lockedWriter) Close() error {
	defer w.Unlock()
	return w.Writer.Close()
}

func openWriter(ctx context.Context, dir string, recipe store.Recipe, games int64, warn func(string)) (lockedWriter, error) {
	folder, err := store.Lock(dir)
	if err != nil {
		return lockedWriter{}, err
	}
	w := &store.Writer{Folder: folder}
	err = w.Start(ctx, recipe, games, warn)
	if err != nil {
		folder.Unlock()
	}
	return lockedWriter{w}, err
}

// held locks a folder until the test ends.
func held(t *testing.T, dir string) *jobfolder.Folder {
	t.Helper()
	home := must(jobfolder.Dataset.Open(dir, nil))
	t.Cleanup(home.Close)
	return home
}
