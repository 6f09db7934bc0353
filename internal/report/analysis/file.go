package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/search"
)

// An Annotator copies games from PGN files to Out, with the engine's opinion of
// each move. Its annotations are the same at any number of workers.
type Annotator struct {
	// Variant is that of games without a Variant tag; nil means chess.
	Variant *rules.Variant
	// Weights is asked once for each variant that the games have.
	Weights func(*rules.Variant) (*eval.Weights, error)
	Limits  search.Limits
	Workers int
	Out     io.Writer
	// Progress is told, from any goroutine, how many moves are done of those read so far.
	Progress func(done, total int64)

	// Summary counts what has been annotated.
	Summary Summary

	weights map[*rules.Variant]*eval.Weights
	judged  atomic.Int64
}

// A Summary counts games, their moves, and the moves that were marked.
type Summary struct {
	Games        int   `json:"games"`
	Moves        int64 `json:"moves"`
	Inaccuracies int   `json:"inaccuracies"`
	Mistakes     int   `json:"mistakes"`
	Blunders     int   `json:"blunders"`
}

// Annotate annotates every game of a file.
func (a *Annotator) Annotate(ctx context.Context, text *textin.Text) error {
	reader := pgn.NewReader(text.Name, text, pgn.Options{Variant: a.Variant})
	for games := 0; ; games++ {
		game, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && games == 0:
			return fmt.Errorf("%s: holds no games", text.Name)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if err := a.annotateGame(ctx, game); err != nil {
			return err
		}
		if err := pgn.Write(a.Out, game); err != nil {
			return err
		}
	}
}

func (a *Annotator) settingsFor(variant *rules.Variant) (Settings, error) {
	if a.weights[variant] == nil {
		weights, err := a.Weights(variant)
		if err != nil {
			return Settings{}, err
		}
		if a.weights == nil {
			a.weights = map[*rules.Variant]*eval.Weights{}
		}
		a.weights[variant] = weights
	}
	return Settings{Weights: a.weights[variant], Limits: a.Limits}, nil
}
