package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/tournament"
)

// A record is what a file of games shows.
type record struct {
	games   int64
	results map[rules.Result]int64
	lengths map[int]int64 // by the first ply of a bin
	samples []sample
}

const recordBinPlies = 20

func newRecord() *record {
	return &record{results: map[rules.Result]int64{}, lengths: map[int]int64{}}
}

func (r *record) count(result rules.Result, plies int) {
	r.games++
	r.results[result]++
	if result != rules.InPlay {
		r.lengths[plies/recordBinPlies*recordBinPlies]++
	}
}

func (r *record) cards(variant *rules.Variant, endings map[string]int64) []card {
	return []card{
		resultsCard(variant, r.results[rules.FirstWins], r.results[rules.Draw], r.results[rules.SecondWins]),
		endingsCard(endings),
		lengthsCard(r.lengths, recordBinPlies),
	}
}

// readRecord reads the games that the summary counts; a running tournament has more.
func readRecord(ctx context.Context, summary *tournament.Summary) (*record, error) {
	r := newRecord()
	games, number := summary.Result.Games, int64(0)
	err := eachGame(ctx, summary.PGN, games, pgn.Options{SkipMoves: true}, func(game *pgn.Game) {
		if _, repeats := slices.BinarySearch(summary.Repeats, number); !repeats {
			r.count(game.Result, len(game.Unchecked))
		}
		number++
	})
	if err != nil {
		return nil, err
	}
	return r, eachGame(ctx, summary.PGN, min(games, sampleGames), pgn.Options{}, r.addSample)
}

// eachGame calls use with the first games of a file, up to a count.
func eachGame(ctx context.Context, path string, count int64, options pgn.Options, use func(*pgn.Game)) error {
	if count == 0 {
		return nil
	}
	return textin.Read(path, func(text *textin.Text) error {
		left := count
		for game, err := range pgn.Games(path, text.Until(ctx), options) {
			if err != nil {
				return err
			}
			use(game)
			left--
			if left == 0 {
				return nil
			}
		}
		return fmt.Errorf("%s: holds fewer than the tournament's %d games", path, count)
	})
}

func (r *record) addSample(game *pgn.Game) {
	first, second := cmp.Or(game.Tags.Get("White"), "?"), cmp.Or(game.Tags.Get("Black"), "?")
	variant := game.Start.Variant()
	s := sample{
		title: fmt.Sprintf("Game %d, %s vs %s", len(r.samples)+1, first, second),
		start: game.Start, scores: map[int]eval.Score{},
		players: []string{
			fmt.Sprintf("%s as %s (solid)", first, variant.Info().Sides[rules.First]),
			fmt.Sprintf("%s as %s (dashed)", second, variant.Info().Sides[rules.Second]),
		},
		outcome: rules.Outcome{Result: game.Result, Termination: rules.Termination(game.Tags.Get("Termination"))},
	}
	mover := game.Start.Turn()
	for i, move := range game.Moves {
		s.moves = append(s.moves, move.Move)
		if evaluation, ok := pgn.ParseEvaluation(move.Comment); ok {
			s.scores[i] = words.ForFirstPlayer(eval.Score(evaluation.Score), mover)
		}
		mover = mover.Other()
	}
	r.samples = append(r.samples, s)
}
