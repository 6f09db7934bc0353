package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

var errBusy = fmt.Errorf("%d searches are running already; close a tab and try again", maxSearches)

// think runs a search within the limits. Its context also ends when the page goes away.
func (s *server) think(ctx context.Context, q question, run func(context.Context, engine.Engine, *rules.Game)) error {
	game, err := q.replay()
	if err != nil {
		return err
	}
	if game.Outcome().Result != rules.InPlay {
		return errors.New("the game is over")
	}
	// A page that moves on asks again before its last search has heard of it.
	const handover = 500 * time.Millisecond
	select {
	case s.searches <- struct{}{}:
		defer func() { <-s.searches }()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(handover):
		return errBusy
	}
	variant := game.Position().Variant()
	spec, err := s.Engine(variant)
	if err != nil {
		return err
	}
	opponent, err := s.pool.Borrow(ctx, variant, spec)
	if err != nil {
		return err
	}
	defer opponent.Close()
	if err := opponent.NewGame(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.searchTime)
	defer cancel()
	run(ctx, opponent, game)
	return nil
}

// move returns the engine's move at a level.
func (s *server) move(ctx context.Context, q question) (chosen choice, err error) {
	if err := play.CheckLevel(q.Level); err != nil {
		return chosen, err
	}
	err = s.think(ctx, q, func(ctx context.Context, opponent engine.Engine, game *rules.Game) {
		random := rand.New(rand.NewPCG(s.drawSeed(), 0))
		chosen = newChoice(game.Position(), play.Choose(ctx, opponent, game, q.Level, random))
	})
	return chosen, err
}

// An iteration is what a search has found at one depth.
type iteration struct {
	Depth int    `json:"depth"`
	Lines []line `json:"lines"`
}

// A line's scores are the first player's.
type line struct {
	UCI        string     `json:"uci"` // of its first move
	Score      string     `json:"score"`
	Centipawns eval.Score `json:"centipawns"`
	Text       string     `json:"text"`
}

// analyse replies with an iteration at each depth.
func (s *server) analyse(r *http.Request, body []byte, reply *json.Encoder) error {
	const lines, shownPlies = 3, 10
	var q question
	if err := json.Unmarshal(body, &q); err != nil {
		return err
	}
	return s.think(r.Context(), q, func(ctx context.Context, opponent engine.Engine, game *rules.Game) {
		position := *game.Position()
		query := engine.Query{Game: game, Lines: lines}
		query.Report = func(result search.Result) {
			found := iteration{Depth: result.Depth}
			for _, l := range result.Lines {
				score := words.ForFirstPlayer(l.Score, position.Turn())
				text := position.Line(l.Moves[:min(len(l.Moves), shownPlies)]...)
				found.Lines = append(found.Lines, line{l.Moves[0].String(), words.Score(score), score, text})
			}
			_ = reply.Encode(found) // a failed write ends ctx
		}
		_, _ = opponent.Search(ctx, &query) // It ends with ctx.
	})
}
