package opening

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

const (
	// maxAttempts is how many random openings are tried before the rule is
	// taken to be one that none meets.
	maxAttempts = 2000
	// screenNodes is the largest budget that screening gives one position.
	screenNodes = 1000
)

// Source deals the openings of one run. It may own a searcher, so each goroutine
// needs a source of its own.
type Source struct {
	spec    *Spec
	variant *rules.Variant
	seed    uint64
	judge   *search.Searcher // nil if no opening is screened
	limits  search.Limits
	// attempts is how many random lines are tried for one opening.
	attempts int
}

// NewSource returns the source of a run's openings. Random openings are
// screened with the judge's weights, or material if it is nil, by a search no
// dearer than one move of a game played under limits.
func NewSource(spec *Spec, variant *rules.Variant, seed uint64, judge *eval.Weights, limits search.Limits) *Source {
	if spec.RandomPlies == 0 || spec.MaxImbalance == 0 {
		return &Source{spec: spec, variant: variant, seed: seed, attempts: maxAttempts}
	}
	if judge == nil {
		judge = eval.Material(variant)
	}
	screen := search.NodeBudget(min(cmp.Or(limits.SoftNodes, screenNodes), screenNodes))
	screen.Depth = limits.Depth
	searcher := search.New(judge, search.Options{TableBytes: search.TableBytesFor(screen)})
	return &Source{spec: spec, variant: variant, seed: seed, judge: searcher, limits: screen, attempts: maxAttempts}
}

// Line returns the opening with the given number, from zero.
func (s *Source) Line(ctx context.Context, number int64) (Line, error) {
	line, found, err := s.draw(ctx, number)
	if err == nil && !found {
		err = fmt.Errorf("none of %d openings of %d random plies was still in play and within %d centipawns of level; "+
			"lower --random-plies or raise --max-imbalance", s.attempts, s.spec.RandomPlies, s.spec.MaxImbalance)
	}
	return line, err
}

// draw finds no line if every attempt ends the game or upsets its balance.
func (s *Source) draw(ctx context.Context, number int64) (line Line, found bool, err error) {
	base, err := s.spec.Base(s.variant, s.seed, number)
	if err != nil || s.spec.RandomPlies == 0 {
		return base, true, err
	}
	game, err := base.Game()
	if err != nil {
		return Line{}, false, err
	}
	// A book line or unequal armies may favour one side on purpose, so balance is measured from them.
	var level eval.Score
	if s.judge != nil && (s.spec.Book != nil || labelled.MaterialLead(&base.Start) != 0) {
		level = s.score(ctx, game)
		if level.IsDecisive() {
			return base, true, ctx.Err()
		}
	}
	random := randomFor(s.seed, number)
	for range s.attempts {
		accepted := s.wander(game, random) && s.balanced(ctx, game, level)
		if err := ctx.Err(); err != nil {
			return Line{}, false, err
		}
		if accepted {
			return Line{Start: base.Start, Moves: slices.Clone(game.Moves())}, true, nil
		}
		for len(game.Moves()) > len(base.Moves) {
			game.Undo()
		}
	}
	return Line{}, false, nil
}

// wander makes the random moves, and reports whether the game outlived them.
func (s *Source) wander(game *rules.Game, random *rand.Rand) bool {
	for range s.spec.RandomPlies {
		moves := game.Position().LegalMoves()
		if len(moves) == 0 {
			return false
		}
		err := game.Play(moves[random.IntN(len(moves))])
		if err != nil || game.Outcome().Result != rules.InPlay {
			return false
		}
	}
	return true
}

func (s *Source) balanced(ctx context.Context, game *rules.Game, level eval.Score) bool {
	if s.judge == nil {
		return true
	}
	imbalance := s.score(ctx, game) - level
	return max(imbalance, -imbalance) <= eval.Score(s.spec.MaxImbalance)
}

// score is the judge's opinion of the game, for the first player.
func (s *Source) score(ctx context.Context, game *rules.Game) eval.Score {
	s.judge.Reset()
	score := s.judge.Search(ctx, game, s.limits, nil).Score
	if game.Position().Turn() == rules.Second {
		return -score
	}
	return score
}
