package analysis

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// An Annotator copies games from PGN files to Out, with the engine's opinion of
// each move. Its annotations are the same at any number of workers.
type Annotator struct {
	// Variant is that of games without a Variant tag; nil means chess.
	Variant *rules.Variant
	// Analyst gives the engine for a game's variant.
	Analyst func(*rules.Variant) (*Analyst, error)
	Workers int
	Out     io.Writer
	// Progress is told, from any goroutine, how many moves are done of those read so far.
	Progress func(done, total int64)

	// Summary counts what has been annotated.
	Summary Summary

	judged atomic.Int64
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
	before := a.Summary.Games
	for game, err := range pgn.Games(text.Name, text.Until(ctx), pgn.Options{Variant: a.Variant}) {
		if err != nil {
			return err
		}
		if err := a.annotateGame(ctx, game); err != nil {
			return err
		}
		if err := pgn.Write(a.Out, game); err != nil {
			return err
		}
	}
	if a.Summary.Games == before {
		return fmt.Errorf("%s: holds no games", text.Name)
	}
	return nil
}
