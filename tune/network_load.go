package tune

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// sampleSets is a network's data.
type sampleSets struct {
	train, holdout *samples
	losses         losses // means, over the held-out samples
	repeatedGames  int64
	checksum       uint64
}

// losses are those that a network is compared with.
type losses struct{ start, evenGuess float64 }

// A sampleBatch is what one shard, or one stretch of a file, adds to them.
type sampleBatch struct {
	samples []sample
	facts   []rules.Fact // of the crowded samples, whose places are in this list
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
	sigmoid  eval.Score
	holdout  float64
	start    *eval.Evaluator
	leadStep int
}

// loadSamples reads the quiet positions of source, leaving reserve bytes free.
func (t *tuning) loadSamples(
	ctx context.Context, source *datasets.Source, start *eval.Weights, settings NetworkSettings, reserve int64,
) (*sampleSets, error) {
	const (
		leastHeldOut = 10  // games, on average, however small the share
		usualPlies   = 100 // of a game, where the data does not count its games
	)
	chosen, err := t.choose(ctx, source)
	if err != nil {
		return nil, err
	}
	budget := newMemoryBudget(t.options.MemoryBytes, chosen.expected)
	if err := budget.allow(sampleBytes, reserve); err != nil {
		return nil, err
	}
	allGames := cmp.Or(chosen.size.Games, 1+chosen.size.Positions/usualPlies)
	games := float64(allGames) * float64(chosen.expected) / float64(chosen.size.Positions)
	s := sampler{
		tuning:   t,
		sigmoid:  settings.Sigmoid,
		holdout:  min(max(settings.Holdout, leastHeldOut/games), maxHoldout),
		start:    eval.NewEvaluator(start),
		leadStep: nnue.InputsOf(start.Variant).LeadStep,
	}

	store := &sampleStore{all: make([]sample, chosen.expected), seen: map[uint64]bool{}}
	merge := func(b *sampleBatch) error {
		if err := store.add(b); err != nil {
			return err
		}
		factsEach := float64(store.facts.count) / float64(max(store.trained+store.held, memorySample))
		return budget.allow(sampleBytes+factsEach*factBytes, reserve)
	}
	scan := t.scanOptions(Loading, chosen.size, chosen.keep)
	if _, err := datasets.Scan(ctx, source, scan, s.pack, merge); err != nil {
		return nil, err
	}
	switch used := store.trained + store.held; {
	case used == 0:
		return nil, fmt.Errorf("none of the %d positions is valid, quiet and within --max-positions",
			chosen.size.Positions)
	case store.trained == 0 || store.held == 0:
		return nil, fmt.Errorf("%w: there are too few games to train on some and hold out others", ErrNothingToLearn)
	case store.unscored > 0 && settings.Lambda > 0:
		t.warn(fmt.Sprintf("%d of %d positions have no search score, so their target is the result alone",
			store.unscored, used))
	}
	held := float64(store.held)
	return &sampleSets{
		train:         newSamples(start.Variant, settings.Mirror, store.all[:store.trained], &store.facts),
		holdout:       newSamples(start.Variant, false, store.all[len(store.all)-store.held:], &store.facts),
		losses:        losses{store.losses.start / held, store.losses.evenGuess / held},
		repeatedGames: store.repeatedGames,
		checksum:      store.checksum,
	}, nil
}

func (s *sampler) expected(score eval.Score) float64 {
	return 1 / (1 + math.Exp(-float64(score)/float64(s.sigmoid)))
}

func (s *sampler) pack(rows iter.Seq[*datasets.Row]) (*sampleBatch, error) {
	b := new(sampleBatch)
	for row := range rows {
		game := s.gameOf(b, row)
		target := float64(row.Result)
		if row.HasScore {
			target += s.settings.Lambda * (s.expected(row.Score) - target)
		} else {
			game.unscored++
		}
		var packed sample
		packed, b.facts = newSample(&row.Position, target, s.leadStep, b.facts)
		b.samples = append(b.samples, packed)
		game.end = len(b.samples)
		game.fingerprint = splitmix.Mix(game.fingerprint + uint64(row.Position.Hash()))
		if game.held {
			game.losses.start += square(s.startGuess(&row.Position) - target)
			game.losses.evenGuess += square(0.5 - target)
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
			key: key, first: len(b.samples), held: held, fingerprint: uint64(math.Float32bits(row.Result)),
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
