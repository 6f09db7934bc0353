package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// How much of a game's point a move must throw away to be marked. Centipawns
// would not do: losing a piece matters little when three ahead.
const (
	inaccuracyLoss = 0.06
	mistakeLoss    = 0.12
	blunderLoss    = 0.24
)

// betterLinePlies is how much of the better line an annotation shows.
const betterLinePlies = 6

// An analysed game has annotatorName as its Annotator, or if it has an annotator
// already, as its Analyzer.
const annotatorName, annotatorTag, analyzerTag = "Spar", "Annotator", "Analyzer"

// besideOwnMark opens the better line of a move that bore a mark already, so that a
// later analysis knows to leave that mark.
const besideOwnMark = "Spar prefers"

// A verdict compares the move that was played with the best one.
type verdict struct {
	played, best eval.Score // for the mover
	depth        int
	line         []rules.Move // the best
}

// annotateGame gives each move of the main line its score and, if it loses much,
// a mark and the better line. They replace those of an earlier analysis, and
// other annotations are kept.
func (a *Annotator) annotateGame(ctx context.Context, game *pgn.Game) error {
	analyst, err := a.Analyst(game.Start.Variant())
	if err != nil {
		return err
	}
	a.Summary.Games++
	a.Summary.Moves += int64(len(game.Moves))

	verdicts := make([]verdict, len(game.Moves))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(a.Workers)
	for ply, move := range game.Moves {
		group.Go(func() error {
			replay, err := (&pgn.Game{Start: game.Start, Moves: game.Moves[:ply]}).Replay()
			if err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			return analyst.consult(ctx, replay, func(e engine.Engine, query engine.Query) (err error) {
				verdicts[ply], err = judge(ctx, e, query, move.Move)
				a.Progress(a.judged.Add(1), a.Summary.Moves)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	annotatedBefore := game.Tags.Get(annotatorTag) == annotatorName || game.Tags.Get(analyzerTag) == annotatorName
	for ply, v := range verdicts {
		if annotatedBefore {
			eraseVerdict(&game.Moves[ply])
		}
		v.annotate(&game.Moves[ply], &a.Summary)
	}
	switch game.Tags.Get(annotatorTag) {
	case "", "?", annotatorName:
		game.Tags.Set(annotatorTag, annotatorName)
	default:
		game.Tags.Set(analyzerTag, annotatorName)
	}
	return nil
}

func judge(ctx context.Context, e engine.Engine, query engine.Query, played rules.Move) (verdict, error) {
	best, err := e.Search(ctx, &query)
	if err != nil || len(best.Lines) == 0 {
		return verdict{}, err
	}
	line := best.Lines[0]
	v := verdict{played: line.Score, best: line.Score, depth: best.Depth, line: slices.Clone(line.Moves)}
	if best.Move == played {
		return v, nil
	}
	// Scores compare only at one depth.
	query.Only, query.Limit.Depth = played, best.Depth
	other, err := e.Search(ctx, &query)
	if err != nil || len(other.Lines) == 0 {
		return verdict{}, err
	}
	v.played = other.Score
	return v, nil
}

func (v verdict) annotate(move *pgn.Move, summary *Summary) {
	if v.line == nil {
		return // The engine gave no score.
	}
	move.Comment = strings.TrimSpace(evaluation(v.played, v.depth) + " " + move.Comment)

	var mark pgn.NAG
	switch loss := expectedPoints(v.best) - expectedPoints(v.played); {
	case loss >= blunderLoss:
		mark = pgn.Blunder
		summary.Blunders++
	case loss >= mistakeLoss:
		mark = pgn.Mistake
		summary.Mistakes++
	case loss >= inaccuracyLoss:
		mark = pgn.Dubious
		summary.Inaccuracies++
	default:
		return
	}
	var better pgn.Variation
	if slices.ContainsFunc(move.NAGs, func(nag pgn.NAG) bool { return nag >= pgn.Good && nag <= pgn.Dubious }) {
		better.Comment = besideOwnMark
	} else {
		move.NAGs = append(move.NAGs, mark)
	}
	for _, m := range v.line[:min(len(v.line), betterLinePlies)] {
		better.Moves = append(better.Moves, pgn.Move{Move: m})
	}
	better.Moves[0].Comment = evaluation(v.best, v.depth)
	move.Variations = append(move.Variations, better)
}

// eraseVerdict takes from a move what annotate gave it.
func eraseVerdict(move *pgn.Move) {
	if first, rest, _ := strings.Cut(move.Comment, " "); isEvaluation(first) {
		move.Comment = rest
	}
	at := slices.IndexFunc(move.Variations, isBetterLine)
	if at < 0 {
		return
	}
	markIsSpars := move.Variations[at].Comment == ""
	move.Variations = slices.Delete(move.Variations, at, at+1)
	if markIsSpars {
		move.NAGs = slices.DeleteFunc(move.NAGs, func(nag pgn.NAG) bool {
			return nag == pgn.Blunder || nag == pgn.Mistake || nag == pgn.Dubious
		})
	}
}

// isBetterLine reports whether a variation is one that annotate wrote, and
// nobody has added to.
func isBetterLine(line pgn.Variation) bool {
	if line.Comment != "" && line.Comment != besideOwnMark {
		return false
	}
	for i, move := range line.Moves {
		if len(move.NAGs) > 0 || len(move.Variations) > 0 || i > 0 && move.Comment != "" {
			return false
		}
	}
	return len(line.Moves) > 0 && len(line.Moves) <= betterLinePlies && isEvaluation(line.Moves[0].Comment)
}

// isEvaluation reports whether text is a score and depth, and nothing more.
func isEvaluation(text string) bool {
	parsed, ok := pgn.ParseEvaluation(text)
	return ok && text == evaluation(eval.Score(parsed.Score), parsed.Depth)
}

// expectedPoints turns a score into a share of the point, on Elo's curve.
func expectedPoints(score eval.Score) float64 {
	const centipawnsToTenfoldOdds = 600
	return 1 / (1 + math.Pow(10, -float64(score)/centipawnsToTenfoldOdds))
}

func evaluation(score eval.Score, depth int) string {
	return pgn.Evaluation{Score: int32(score), Depth: depth}.String()
}
