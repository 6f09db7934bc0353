package tournament

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// noWorkers is a cluster on which the run is interrupted before any game.
type noWorkers struct{}

func (noWorkers) Run(context.Context, *job.Plan, job.Range, func(*game.Record) error) error {
	return context.Canceled
}

func TestAProgramThatWorkersRunIsKnownByItsName(t *testing.T) {
	f := newFixture(t, "chess", 2)
	f.Runner = noWorkers{}
	options := map[string]string{"Weights": filepath.Join("testdata", "format1", stateFile)}
	for _, command := range [][]string{{os.Args[0], "uci"}, {"another"}} {
		f.Engines[1] = Engine{Name: "listed", Command: command, Options: options}
		if _, err := Run(t.Context(), f.Settings, f.Options); !errors.Is(err, context.Canceled) {
			t.Fatalf("%v: %v", command, err)
		}
	}
	f.wantWarning("engine listed: each worker runs")
	summary, err := Load(f.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if want := (engine.Identity{Name: "listed", Options: options, Limit: f.Limit}); !reflect.DeepEqual(summary.Engines[1], want) {
		t.Errorf("got %+v, want %+v", summary.Engines[1], want)
	}
}
