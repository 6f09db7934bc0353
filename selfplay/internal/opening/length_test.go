package opening

import (
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

var smallBoard = must(rules.LoadVariant("testdata/small-board.toml"))

var tiny = must(rules.ParseRules("tiny.toml", []byte(`format = 1
name = "tiny"
extends = "chess"
start = "1k2/pppp/4/PPPP/1K2 w - - 0 1"
[pieces]
pawn.moves = "fmWfcF"
pawn.promotes = { on = "5", to = ["queen"] }
`)))

// repeatsAmong counts the openings that end as an earlier one did, under the judge of a real run.
func repeatsAmong(t *testing.T, spec *Spec, variant *rules.Variant, openings int) int {
	t.Helper()
	source, seen := NewSource(spec, variant, 7, nil, search.NodeBudget(100)), map[rules.Hash]bool{}
	for number := range openings {
		end := must(source.Line(t.Context(), int64(number))).End()
		seen[end.Hash()] = true
	}
	return openings - len(seen)
}

func TestOpeningsOfASmallGameAreDrawnLongEnoughToDiffer(t *testing.T) {
	testenv.Slow(t)
	const openings = 400
	spec := &Spec{RandomPlies: 4, MaxImbalance: 100}
	before := repeatsAmong(t, spec, smallBoard, openings)
	spec.RandomPlies = must(spec.PliesToDiffer(t.Context(), smallBoard, openings))
	after := repeatsAmong(t, spec, smallBoard, openings)
	if before < openings/10 || after > openings/25 || spec.RandomPlies%2 != 0 {
		t.Errorf("%d of %d openings repeat at 4 plies, and %d at %d", before, openings, after, spec.RandomPlies)
	}
}

func TestBuiltInGamesKeepTheLengthOfAStudy(t *testing.T) {
	for _, variant := range []*rules.Variant{chess, princes, must(rules.ParseVariant("quangtrung"))} {
		spec := &Spec{RandomPlies: 4, MaxImbalance: 100}
		if got := must(spec.PliesToDiffer(t.Context(), variant, 1000)); got != 4 {
			t.Errorf("%v needs %d plies", variant, got)
		}
	}
}

func TestATinyGameGetsALengthThatItCanPlay(t *testing.T) {
	spec := &Spec{RandomPlies: 2}
	before := repeatsAmong(t, spec, tiny, 100)
	spec.RandomPlies = must(spec.PliesToDiffer(t.Context(), tiny, 2000))
	t.Log(spec.RandomPlies)
	if after := repeatsAmong(t, spec, tiny, 100); after > before/2 {
		t.Errorf("%d of 100 openings repeat at 2 plies, and %d at %d", before, after, spec.RandomPlies)
	}
}

func TestFitObeysTheUserAndTheFolder(t *testing.T) {
	testenv.Slow(t)
	fit := func(plies *int, saved *Spec) int {
		settings := DefaultSettings()
		settings.RandomPlies, settings.MaxImbalance = plies, 0
		spec := must(Load(t.Context(), settings, tiny, nil))
		must(0, spec.Fit(t.Context(), tiny, 100, saved))
		return spec.RandomPlies
	}
	for name, c := range map[string]struct{ got, want int }{
		"the user's length":          {fit(new(8), nil), 8},
		"the user's, against a save": {fit(new(8), &Spec{RandomPlies: 12}), 8},
		"a folder of the usual":      {fit(nil, &Spec{RandomPlies: 8}), 8},
		"a folder of longer ones":    {fit(nil, &Spec{RandomPlies: 30}), 30},
	} {
		if c.got != c.want {
			t.Errorf("%s: %d plies, want %d", name, c.got, c.want)
		}
	}
	if got := fit(nil, nil); got <= defaultRandomPlies {
		t.Errorf("a new run gets %d plies", got)
	}
}
