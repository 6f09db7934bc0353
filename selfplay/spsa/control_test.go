package spsa

import (
	"math"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Tuning picks values that were lucky, and the closing match must not inherit that luck.
func TestControlTheClosingMatchAgreesWithAnotherSeed(t *testing.T) {
	testenv.Slow(t)
	seeds := uint64(2)
	if testenv.Full() {
		seeds = 100
	}
	var compared, missed, excess, excessVariance float64
	for seed := range seeds {
		settings, options := cheapRun(t, 16, "reverse_futility_margin=0,step=40")
		settings.MatchGames, settings.Nodes, settings.Depth = 40, 0, 3
		settings.Adjudication = selfplay.Adjudication{WinScore: 300, WinPlies: 4, MaxPlies: 60}
		options.Dir, options.Seed, options.Workers = "", &seed, 1
		result := mustRun(t, settings, options)

		end, start := options.Engine, options.Engine
		end.Options = map[string]string{"reverse_futility_margin": formatValue(result.Params[0].Value)}
		start.Options = map[string]string{"reverse_futility_margin": "0"}
		again := tournament.DefaultSettings()
		again.Games, again.Conditions = settings.MatchGames, settings.Conditions
		replay, err := tournament.Run(t.Context(), again, tournament.Options{
			Variant: options.Variant, Engines: []tournament.Engine{end, start}, Seed: new(seed + 1000), Workers: 1,
		})
		if err != nil {
			t.Fatal(err)
		}
		closing, other := result.Match, replay.Pairings[0]
		if closing.Elo95 == nil || other.Elo95 == nil {
			continue
		}
		gap, halfWidth := *closing.Elo-*other.Elo, math.Hypot(*closing.Elo95, *other.Elo95)
		compared, excess, excessVariance = compared+1, excess+gap, excessVariance+halfWidth*halfWidth
		if math.Abs(gap) > halfWidth {
			missed++
		}
	}
	t.Logf("%g of %g closing matches disagree; they are %.1f ± %.1f Elo kinder", missed, compared, excess/compared, math.Sqrt(excessVariance)/compared)
	if compared == 0 || missed > 1+0.05*compared+2.5*math.Sqrt(0.05*compared) || excess > 1.3*math.Sqrt(excessVariance) {
		t.Error("that is more than chance explains")
	}
}
