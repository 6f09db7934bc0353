package shards

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
)

func TestForfeitsAreHeldBackUntilAGameIsPlayedOut(t *testing.T) {
	for _, c := range []struct {
		games    string // x is forfeited
		accepted int
		fails    bool
	}{
		{"x.xx", 4, false},
		{"xxx", 0, true},
		{"." + strings.Repeat("x", engine.MaxFailuresInARow) + ".", 1, true},
	} {
		accepted, warned := 0, 0
		filter := forfeitFilter{
			end: int64(len(c.games)), warn: func(string) { warned++ },
			accept: func(*game.Record) error { accepted++; return nil },
		}
		var err error
		for i := 0; i < len(c.games) && err == nil; i++ {
			record := &game.Record{Index: int64(i)}
			if c.games[i] == 'x' {
				record.Forfeit = new(game.Forfeit)
			}
			err = filter.take(record)
		}
		if accepted != c.accepted || (err != nil) != c.fails || warned != strings.Count(c.games[:accepted], "x") {
			t.Errorf("%s: %d accepted, %d warnings and %v", c.games, accepted, warned, err)
		}
	}
}

func TestAShardIsAboutAMinutesWork(t *testing.T) {
	for limit, want := range map[engine.Limit]int64{{Nodes: 10}: 1000, {Nodes: 5000}: 50, {Nodes: 1e9}: 1, {TC: "8"}: 10} {
		if got := shardGamesFor(t.Context(), engine.Spec{Limit: limit}); got != want {
			t.Errorf("%s: %d games, want %d", limit.Describe(), got, want)
		}
	}
}
