package tune

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"path/filepath"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/spool"
)

// losses are those that a network is compared with.
type losses struct{ start, evenGuess float64 }

// A sampleBatch is what one shard, or one stretch of a file, adds to them.
type sampleBatch struct {
	samples []byte
	bounds  []int // of each sample, from 0
	games   []sampledGame
}

// A sampledGame is the consecutive samples of one game in a batch.
type sampledGame struct {
	key        uint64
	first, end int
	held       bool
	losses     losses // sums, if it is held out
	unscored   int64
	// fingerprint covers the result and the positions in order.
	fingerprint uint64
}

// A sampler turns rows into samples.
type sampler struct {
	*tuning
	network NetworkSettings
	holdout float64
	start   *eval.Evaluator
	codec   *sampleCodec
}

// loadSamples reads the quiet positions of source, leaving reserve bytes free. The caller closes their pages.
func (t *tuning) loadSamples(
	ctx context.Context, source *datasets.Source, start *eval.Weights, l *nnue.Layout, settings NetworkSettings,
	reserve int64,
) (_ *sampleStore, err error) {
	const (
		leastHeldOut = 10  // games, on average, however small the share
		usualPlies   = 100 // of a game, where the data does not count its games
		bytesPerGame = 40  // to know it again
	)
	chosen, err := t.choose(ctx, source)
	if err != nil {
		return nil, err
	}
	allGames := cmp.Or(chosen.size.Games, 1+chosen.size.Positions/usualPlies)
	games := float64(allGames) * float64(chosen.expected) / float64(chosen.size.Positions)
	s := sampler{
		tuning:  t,
		network: settings,
		holdout: min(max(settings.Holdout, leastHeldOut/games), maxHoldout),
		start:   eval.NewEvaluator(start),
		codec:   newSampleCodec(start.Variant, l),
	}

	room := roomForSamples(t.options.MemoryBytes, reserve+2*spool.WorkingBytes+int64(games*bytesPerGame))
	pages := spool.NewStore(room, filepath.Dir(t.options.Checkpoint))
	store := newSampleStore(s.codec, pages, settings.Mirror, t.options.Seed)
	defer func() {
		if err != nil {
			pages.Close()
			err = store.explain(err, chosen.expected, room)
		}
	}()
	scan := t.scanOptions(Loading, chosen.size, chosen.keep)
	if _, err := datasets.Scan(ctx, source, scan, s.pack, store.add); err != nil {
		return nil, err
	}
	switch used := store.len(); {
	case used == 0:
		return nil, fmt.Errorf("none of the %d positions is valid, quiet and within --max-positions",
			chosen.size.Positions)
	case store.train.Len() == 0 || store.holdout.Len() == 0:
		return nil, fmt.Errorf("%w: there are too few games to train on some and hold out others", ErrNothingToLearn)
	case store.unscored > 0 && settings.Lambda > 0:
		t.warn(fmt.Sprintf("%d of %d positions have no search score, so their target is the result alone",
			store.unscored, used))
	}
	return store, store.finish()
}

func (s *sampler) expected(score eval.Score) float64 {
	return 1 / (1 + math.Exp(-float64(score)/float64(s.network.Sigmoid)))
}

func (s *sampler) pack(rows iter.Seq[*datasets.Row]) (*sampleBatch, error) {
	b := &sampleBatch{bounds: []int{0}}
	var labels []rowLabel
	var guesses []float64 // of the starting weights, where a game is held out
	var movers []rules.Side
	for row := range rows {
		game := s.gameOf(b, row)
		if !row.HasScore {
			game.unscored++
		}
		guess := 0.0
		if game.held {
			guess = s.startGuess(&row.Position)
		}
		labels = append(labels, rowLabel{row.Ply, float64(row.Result), s.expected(row.Score), row.HasScore})
		guesses, movers = append(guesses, guess), append(movers, row.Position.Turn())
		b.samples = s.codec.appendSample(b.samples, &row.Position)
		b.bounds, game.end = append(b.bounds, len(b.samples)), len(b.bounds)
		game.fingerprint = splitmix.Mix(game.fingerprint + uint64(row.Position.Hash()))
	}
	targets := make([]float64, 0, len(labels))
	for g := range b.games {
		game := &b.games[g]
		targets = s.network.appendTargets(targets, labels[game.first:game.end])
		for i := game.first; i < game.end; i++ {
			setTarget(b.samples[b.bounds[i]:], movers[i], targets[i])
			if game.held {
				game.losses.start += square(guesses[i] - targets[i])
				game.losses.evenGuess += square(0.5 - targets[i])
			}
		}
	}
	return b, nil
}

// gameOf returns the batch's last game, after beginning one if the row is of another.
func (s *sampler) gameOf(b *sampleBatch, row *datasets.Row) *sampledGame {
	key := row.GameKey()
	if len(b.games) == 0 || b.games[len(b.games)-1].key != key {
		// The rank samples the games, so it is mixed again to hold them out.
		_, rank := s.assign(row)
		held := float64(splitmix.Mix(uint64(rank))) < s.holdout*math.MaxUint64
		b.games = append(b.games, sampledGame{
			key: key, first: len(b.bounds) - 1, held: held, fingerprint: uint64(math.Float32bits(row.Result)),
		})
	}
	return &b.games[len(b.games)-1]
}

// startGuess returns the first player's result as the starting weights expect it.
func (s *sampler) startGuess(p *rules.Position) float64 {
	score := s.start.Evaluate(p)
	if p.Turn() == rules.Second {
		score = -score
	}
	return s.expected(score)
}
