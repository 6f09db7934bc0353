package selfplay_test

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay"
)

func openData(t *testing.T, dir string) *datasets.Source {
	t.Helper()
	src, err := datasets.Open(t.Context(), []string{dir}, datasets.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(src.Close)
	return src
}

func rowsIn(t *testing.T, dir string) (all []datasets.Row) {
	t.Helper()
	_, err := datasets.Scan(t.Context(), openData(t, dir), datasets.ScanOptions{Workers: 1, Details: true}, func(rows iter.Seq[*datasets.Row]) (int, error) {
		for row := range rows {
			all = append(all, *row)
		}
		return 0, nil
	}, func(int) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestRescoringChangesOnlyScoresAndResumes(t *testing.T) {
	testenv.Slow(t)
	chess, _ := rules.ParseVariant("chess")
	weights := eval.Material(chess)
	play := func(seed uint64) string {
		settings, dir := selfplay.DefaultSettings(), t.TempDir()
		settings.Games, settings.Nodes, settings.Adjudication.MaxPlies = 50, 20, 70
		if _, err := selfplay.Generate(t.Context(), settings, selfplay.Options{Dir: dir, Weights: weights, Seed: &seed}); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	// So many nodes make small shards, and the depth keeps them quick.
	data, options := play(1), selfplay.Options{Dir: t.TempDir(), Engine: engine.Spec{Weights: weights}, Workers: 3}
	options.Engine.Limit.Nodes, options.Engine.Limit.Depth = 100_000, 1
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done > 400 {
			cancel()
		}
	}
	if got, err := selfplay.Rescore(ctx, openData(t, data), options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %+v, %v, want an interruption", got, err)
	}
	options.Workers, options.Progress = 1, nil
	want := rowsIn(t, data)
	for range 2 {
		got, err := selfplay.Rescore(t.Context(), openData(t, data), options)
		if err != nil || got.Positions != int64(len(want)) || got.Games != 50 || got.Searched == 0 || got.Searched > got.Positions-256 {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := datasets.Verify(t.Context(), openData(t, options.Dir), datasets.JobOptions{}); err != nil {
			t.Error(err)
		}
		searcher := search.New(weights, search.Options{TableBytes: 16 << 10})
		if !slices.EqualFunc(rowsIn(t, options.Dir), want, func(got, want datasets.Row) bool {
			searcher.Reset()
			if want.Score = searcher.Search(t.Context(), rules.NewGame(want.Position), search.Limits{Depth: 1}, nil).Score; want.Position.Turn() == rules.Second {
				want.Score = -want.Score
			}
			want.Quiet = got.Quiet // Verify has checked it.
			return got == want
		}) {
			t.Error("the rows are not the input's with a search's scores")
		}
		if err := os.Remove(filepath.Join(options.Dir, "part-000000.parquet")); err != nil {
			t.Fatal(err)
		}
	}

	refused := func(data string, options selfplay.Options, want string) {
		if _, err := selfplay.Rescore(t.Context(), openData(t, data), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused(play(2), options, "other positions")
	options.Engine.Limit.Depth++
	refused(data, options, "depth = 1, not 2")
	options.Dir = data
	refused(data, options, "holds another dataset")
}
