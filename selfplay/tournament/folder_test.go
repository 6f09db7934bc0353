package tournament

import (
	"bytes"
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// stopAfter is a runner that is interrupted once it has delivered that many games.
type stopAfter int64

func (n stopAfter) Run(ctx context.Context, plan *job.Plan, games job.Range, deliver func(*game.Record) error) error {
	games.End = int64(n)
	return errors.Join(job.Cores{Borrow: new(engine.Pool).Borrow}.Run(ctx, plan, games, deliver), context.Canceled)
}

func TestResumingMidPairEndsAsAnUnbrokenRun(t *testing.T) {
	testenv.Slow(t)
	unbroken := newFixture(t, "quangtrung", 20)
	unbroken.SPRT = "0,5"
	want := unbroken.run()

	f := newFixture(t, "quangtrung", 20)
	f.SPRT = "0,5"
	for _, stop := range []int{13, 14, 15} {
		f.Runner = stopAfter(stop)
		result, err := Run(t.Context(), f.Settings, f.Options)
		if !errors.Is(err, context.Canceled) || result.Pairings[0].Games() != stop || len(f.games()) != stop {
			t.Fatalf("stopped at %d: error %v, %d counted, %d in the PGN", stop, err, result.Pairings[0].Games(), len(f.games()))
		}
		// A kill may leave games that the state never counted, and a power cut half of one.
		f.edit(gamesFile, func(text []byte) []byte { return append(text, text[:len(text)/5]...) })
		f.Seed = nil
	}
	f.Runner = nil
	if got := f.run(); !reflect.DeepEqual(got, want) || !slices.Equal(f.transcript(), unbroken.transcript()) {
		t.Errorf("resumed to %+v, want %+v and the same games", got, want)
	}
}

func TestMoreGamesExtendAndOtherSettingsAreRefused(t *testing.T) {
	first := newFixture(t, "quangtrung", 4)
	first.run()
	for want, change := range map[string]func(*fixture){
		"nodes = 30, not 31":    func(f *fixture) { f.Nodes++ },
		"seed = 1, not 2":       func(f *fixture) { f.Seed = new(uint64(2)) },
		"sprt":                  func(f *fixture) { f.SPRT = "0,5" },
		"max_plies":             func(f *fixture) { f.Adjudication.MaxPlies++ },
		"random_plies = 8":      func(f *fixture) { f.Openings.RandomPlies = new(6) },
		"engines[2].weights":    func(f *fixture) { f.Engines[1].Weights.Values[0].Endgame++ },
		"engines[1].options":    func(f *fixture) { f.Engines[0].Options = map[string]string{"Hash": "1"} },
		"extended but not cut":  func(f *fixture) { f.Games = 2 },
		`variant = "quangtrung`: func(f *fixture) { f.Options = newFixture(t, "chess", 4).Options },
	} {
		f := newFixture(t, "quangtrung", 4)
		change(f)
		f.Dir = first.Dir
		f.wantRefusal(want)
	}

	unbroken := newFixture(t, "quangtrung", 8)
	first.Games = 8
	if got, want := first.run(), unbroken.run(); !reflect.DeepEqual(got, want) || !slices.Equal(first.transcript(), unbroken.transcript()) {
		t.Errorf("extended to %+v, want %+v", got, want)
	}
}

func TestDamageIsReportedAndNothingOverwritten(t *testing.T) {
	flip := func(data []byte) []byte { data[len(data)/2] ^= 1; return data }
	cut := func(data []byte) []byte { return data[:len(data)-3] }
	for _, name := range []string{stateFile, gamesFile, fingerprintsFile} {
		for _, damage := range []func([]byte) []byte{flip, cut} {
			f := newFixture(t, "quangtrung", 2)
			f.run()
			f.edit(name, damage)
			before, _ := os.ReadFile(f.path(gamesFile))

			f.Games = 4
			f.wantRefusal(name)
			after, _ := os.ReadFile(f.path(gamesFile))
			if _, err := Load(f.Dir); !errors.Is(err, safefile.ErrDamaged) || !bytes.Equal(before, after) {
				t.Errorf("%s: Load gave %v, and the PGN went from %d bytes to %d", name, err, len(before), len(after))
			}
		}
	}
}

func TestForeignAndBusyFoldersAreRefused(t *testing.T) {
	f := newFixture(t, "quangtrung", 2)
	unlock, err := safefile.Lock(f.Dir)
	if err != nil {
		t.Fatal(err)
	}
	f.wantRefusal("in use")
	unlock()

	if err := os.WriteFile(f.path(gamesFile), []byte("1. e4 *\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	f.wantRefusal("cannot be resumed")
	if len(f.games()) != 1 {
		t.Error("somebody's games were overwritten")
	}
}

func TestAFailedSaveLeavesTheLastCheckpoint(t *testing.T) {
	f := newFixture(t, "quangtrung", 2)
	f.run()
	f.Games = 6
	// With a folder in its place the state cannot be written, as on a full disk.
	f.Progress = func(job.Progress) {
		_ = os.Rename(f.path(stateFile), f.path("aside"))
		_ = os.MkdirAll(f.path(stateFile+"/obstacle"), 0o700)
		f.Progress = nil
	}
	f.wantRefusal(stateFile)
	if got := len(f.games()); got != 2 {
		t.Errorf("the PGN has %d games, want the 2 that were counted", got)
	}
	if err := errors.Join(os.RemoveAll(f.path(stateFile)), os.Rename(f.path("aside"), f.path(stateFile))); err != nil {
		t.Fatal(err)
	}
	if f.run(); len(f.games()) != 6 {
		t.Errorf("the rerun ended with %d games", len(f.games()))
	}
}

// testdata/format1 was written by the first release. Never write it again.
func TestAFormat1FolderOpensAndResumes(t *testing.T) {
	f := newFixture(t, "quangtrung", 6)
	f.Settings = Settings{Games: 6, SPRT: "0,5", Alpha: 0.05, Beta: 0.05, Model: rating.Normalized}
	f.Nodes, f.Timeout, f.Adjudication.MaxPlies, f.Openings.RandomPlies = 30, 60e9, 120, new(8)
	if err := os.CopyFS(f.Dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	summary, err := Load(f.Dir)
	if err != nil {
		t.Fatal(err)
	}
	want := rating.Tally{Wins: 1, Draws: 4, Pentanomial: rating.Pentanomial{0, 0, 1, 1, 0}}
	if got := summary.Result.Pairings[0].Tally; got != want || summary.Result.DistinctGames != 5 || len(summary.Paths[0]) != 2 {
		t.Errorf("got %+v, want %+v", summary, want)
	}
	if result := f.run(); result.Pairings[0].Pentanomial.Pairs() != 3 || len(f.games()) != 6 {
		t.Errorf("resumed to %+v", result)
	}
}
