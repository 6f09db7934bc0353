package tournament

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// fixture is a cheap tournament between in-process engines of unequal strength.
type fixture struct {
	*testing.T
	Settings
	Options
	warnings []string
}

func newFixture(t *testing.T, variantName string, games int64) *fixture {
	t.Helper()
	variant, err := rules.ParseVariant(variantName)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, Settings: DefaultSettings()}
	f.Games, f.Nodes, f.Openings.MaxImbalance = games, 30, 0
	f.Options = Options{
		Variant: variant, Seed: new(uint64(1)), Dir: t.TempDir(), Workers: 2,
		Engines: []Engine{
			{Name: "strong", Weights: eval.Material(variant), Limit: Limit{Nodes: 150}},
			{Name: "weak", Weights: eval.Material(variant)},
		},
		Warn: func(message string) { f.warnings = append(f.warnings, message) },
	}
	return f
}

func (f *fixture) run() Result {
	f.Helper()
	result, err := Run(f.Context(), f.Settings, f.Options)
	if err != nil {
		f.Fatal(err)
	}
	result.Seconds = 0
	for i := range result.Engines {
		result.Engines[i].NodesPerSecond, result.Engines[i].SecondsPerMove = nil, nil
	}
	return result
}

func (f *fixture) wantRefusal(fragment string) {
	f.Helper()
	if _, err := Run(f.Context(), f.Settings, f.Options); err == nil || !strings.Contains(err.Error(), fragment) {
		f.Errorf("got error %v, want %q", err, fragment)
	}
}

func (f *fixture) wantWarning(fragment string) {
	f.Helper()
	if !strings.Contains(strings.Join(f.warnings, "\n"), fragment) {
		f.Errorf("no %q among the warnings %q", fragment, f.warnings)
	}
}

func (f *fixture) path(name string) string { return f.Dir + string(os.PathSeparator) + name }

// games reads games.pgn, checking every move.
func (f *fixture) games() (games []*pgn.Game) {
	f.Helper()
	file, err := os.Open(f.path(gamesFile))
	if err != nil {
		f.Fatal(err)
	}
	defer file.Close()
	for reader := pgn.NewReader(gamesFile, file, pgn.Options{}); ; {
		game, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return games
		} else if err != nil {
			f.Fatal(err)
		}
		games = append(games, game)
	}
}

// transcript lists who played what, without the times and dates.
func (f *fixture) transcript() (lines []string) {
	for _, game := range f.games() {
		lines = append(lines, game.Tags.Get("GameNumber")+" "+game.Tags.Get("White")+" "+moveList(game.Moves)+game.Result.String())
	}
	return lines
}

func moveList(moves []pgn.Move) string {
	var text strings.Builder
	for _, move := range moves {
		text.WriteString(move.Move.String() + " ")
	}
	return text.String()
}

func (f *fixture) edit(name string, change func([]byte) []byte) {
	f.Helper()
	data, err := os.ReadFile(f.path(name))
	if err == nil {
		err = os.WriteFile(f.path(name), change(data), 0o600)
	}
	if err != nil {
		f.Fatal(err)
	}
}

const stateFile = "tournament.json"
