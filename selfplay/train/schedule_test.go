package train

import (
	"testing"

	"github.com/sparchess/spar/selfplay"
)

func growingPlan(hours float64) Plan {
	return Plan{
		Train:    Settings{Generations: 2, Hours: hours, Growth: 0.5, Deepening: 0.1, LinearGenerations: 2},
		Selfplay: selfplay.Settings{Games: 100, Nodes: 200},
	}
}

func TestOnlyNetworksDeepen(t *testing.T) {
	for generation, want := range map[int64][2]int64{1: {100, 200}, 3: {225, 200}, 4: {337, 220}, 5: {505, 242}} {
		if s := growingPlan(0).selfplayOf(generation); s.Games != want[0] || s.Nodes != want[1] {
			t.Errorf("generation %d plays %d games at %d nodes, want %v", generation, s.Games, s.Nodes, want)
		}
	}
}

func TestARunFillsItsHours(t *testing.T) {
	const secondsEach = 3e-5 // for a game, and each node of its moves
	for _, hours := range []float64{0.01, 0.1, 0.25, 1, 3, 24} {
		plan, spent := growingPlan(hours), 0.0
		var history []Generation
		for games := plan.nextGames(nil); games > 0; games = plan.nextGames(history) {
			number := int64(len(history) + 1)
			seconds := secondsEach * float64(games*plan.selfplayOf(number).Nodes)
			history, spent = append(history, Generation{Number: number, Games: games, Seconds: seconds}), spent+seconds
		}
		if share := spent / 3600 / hours; share > 1 || share < 0.8 {
			t.Errorf("%v hours: %d generations take %.2f of them", hours, len(history), share)
		}
	}
}
