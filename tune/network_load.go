package tune

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"runtime"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// sampleSets is a network's data.
type sampleSets struct {
	train, holdout *samples
	startLoss      float64 // of the starting weights, on the held-out samples
	checksum       uint64
}

// A sampleBatch is what one shard, or one stretch of a file, adds to them.
type sampleBatch struct {
	train, holdout []sample
	armies         []army // of the crowded samples, whose places are in this list
	startLoss      float64
	checksum       uint64
	unscored       int64
}

// moveArmies gives the batch's crowded samples their places in the list of all.
func (b *sampleBatch) moveArmies(all *armyList) {
	for _, list := range [][]sample{b.train, b.holdout} {
		for i := range list {
			if s := &list[i]; s.crowded() {
				s.setPlace(all.add(b.armies[s.place()]))
			}
		}
	}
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
func (t *tuning) loadSamples(ctx context.Context, source *datasets.Source, start *eval.Weights, settings NetworkSettings, reserve int64) (*sampleSets, error) {
	const (
		leastHeldOut = 10      // games, on average, however small the share
		usualPlies   = 100     // of a game, where the data does not count its games
		collectEvery = 1 << 20 // samples
	)
	chosen, err := t.choose(ctx, source)
	if err != nil {
		return nil, err
	}
	budget := newMemoryBudget(t.options.MemoryBytes, chosen.expected)
	if err := budget.allow(sampleBytes, reserve); err != nil {
		return nil, err
	}
	games := float64(cmp.Or(chosen.size.Games, 1+chosen.size.Positions/usualPlies)) * float64(chosen.expected) / float64(chosen.size.Positions)
	s := sampler{t, settings.Sigmoid, min(max(settings.Holdout, leastHeldOut/games), maxHoldout), eval.NewEvaluator(start), eval.InputsOf(start.Variant).LeadStep}

	// The two sets grow from opposite ends of one array, whose untouched middle takes no memory.
	all, total := make([]sample, chosen.expected), sampleBatch{}
	trained, held, armies := 0, len(all), new(armyList)
	merge := func(b *sampleBatch) error {
		if len(b.train)+len(b.holdout) > held-trained {
			return fmt.Errorf("the data has grown past %d positions while it was read", len(all))
		}
		if trained/collectEvery != (trained+len(b.train))/collectEvery {
			runtime.GC() // or the garbage of reading would grow as large as the array
		}
		b.moveArmies(armies)
		trained += copy(all[trained:], b.train)
		held -= copy(all[held-len(b.holdout):], b.holdout)
		total.startLoss, total.checksum = total.startLoss+b.startLoss, splitmix.Mix(total.checksum)+b.checksum
		total.unscored += b.unscored
		crowdedShare := float64(armies.count) / float64(max(trained+len(all)-held, memorySample))
		return budget.allow(sampleBytes+crowdedShare*armyBytes, reserve)
	}
	if _, err := datasets.Scan(ctx, source, t.scanOptions(Loading, chosen.size, chosen.keep), s.pack, merge); err != nil {
		return nil, err
	}
	switch used := trained + len(all) - held; {
	case used == 0:
		return nil, fmt.Errorf("none of the %d positions is valid, quiet and within --max-positions", chosen.size.Positions)
	case trained == 0 || held == len(all):
		return nil, fmt.Errorf("%w: there are too few games to train on some and hold out others", ErrNothingToLearn)
	case total.unscored > 0 && settings.Lambda > 0:
		t.warn(fmt.Sprintf("%d of %d positions have no search score, so their target is the result alone", total.unscored, used))
	}
	return &sampleSets{
		newSamples(start.Variant, settings.Mirror, all[:trained], armies),
		newSamples(start.Variant, false, all[held:], armies),
		total.startLoss / float64(len(all)-held), total.checksum,
	}, nil
}

func (s *sampler) expected(score eval.Score) float64 {
	return 1 / (1 + math.Exp(-float64(score)/float64(s.sigmoid)))
}

func (s *sampler) pack(rows iter.Seq[*datasets.Row]) (*sampleBatch, error) {
	b := new(sampleBatch)
	for row := range rows {
		target := float64(row.Result)
		if row.HasScore {
			target += s.settings.Lambda * (s.expected(row.Score) - target)
		} else {
			b.unscored++
		}
		packed, pieces := newSample(&row.Position, target, s.leadStep)
		if packed.crowded() {
			packed.setPlace(len(b.armies))
			b.armies = append(b.armies, pieces)
		}
		b.checksum = splitmix.Mix(b.checksum+uint64(packed.target)) + uint64(row.Position.Hash())
		// The rank samples the games, so it is mixed again to hold them out.
		if _, rank := s.assign(row); float64(splitmix.Mix(uint64(rank))) >= s.holdout*math.MaxUint64 {
			b.train = append(b.train, packed)
			continue
		}
		score := s.start.Evaluate(&row.Position)
		if row.Position.Turn() == rules.Second {
			score = -score
		}
		miss := s.expected(score) - target
		b.holdout, b.startLoss, b.checksum = append(b.holdout, packed), b.startLoss+miss*miss, b.checksum+1
	}
	return b, nil
}
