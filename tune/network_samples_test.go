package tune

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/neural"
	"github.com/sparchess/spar/tune/internal/spool"
)

// Each target is what the evaluator makes of the position, so the trainer's loss
// is nothing only if it finds the same inputs and buckets in every sample.
func TestSamplesShowTheTrainerWhatTheEvaluatorSees(t *testing.T) {
	for _, c := range []struct {
		game          string
		royal, mirror bool
		mostBytes     int
	}{
		{"chess", false, false, 28}, {"chess", true, true, 28}, {"princes", true, true, 34}, {"horde", false, false, 38},
		{"crazyhouse", true, true, 44}, {"3check", true, true, 32}, {"atomic", true, false, 28},
		{"xiangqi", true, false, 36}, {"shogi", true, false, 60}, {"grand", true, true, 40},
	} {
		v, err := rules.ParseVariant(c.game)
		if err != nil {
			t.Fatal(err)
		}
		settings := smallNetwork()
		settings.OutputBuckets = 4
		if c.royal {
			settings.RoyalBuckets = someBuckets(v)
		}
		l, err := settings.layout(v)
		if err != nil {
			t.Fatal(err)
		}
		random, parameters := rand.New(rand.NewPCG(1, 1)), make([]int16, l.Parameters())
		for i := range parameters {
			parameters[i] = int16(random.IntN(65) - 32)
		}
		network, err := nnue.New(v, l.Shape, parameters)
		if err != nil {
			t.Fatal(err)
		}
		codec := newSampleCodec(v, &l)
		data := newSampleStore(codec, spool.NewStore(math.MaxInt64, ""), c.mirror, 1).train
		for p := v.Start(); data.Len() < 500; {
			target := 1 / (1 + math.Exp(-float64(network.Evaluate(&p))/float64(settings.Sigmoid)))
			if p.Turn() == rules.Second {
				target = 1 - target
			}
			sample := codec.appendSample(nil, &p)
			setTarget(sample, p.Turn(), target)
			if err := data.Add(sample); err != nil || len(sample) > c.mostBytes {
				t.Fatalf("%s: %s takes %d bytes: %v", c.game, p.FEN(), len(sample), err)
			}
			if moves := p.LegalMoves(); len(moves) > 0 {
				p.Play(moves[random.IntN(len(moves))])
			} else {
				p = v.Start()
			}
		}
		if err := data.Finish(); err != nil {
			t.Fatal(err)
		}
		trainer := neural.NewTrainer(settings.recipe(l.Dimensions, 1), neural.FromQuantised(l.Dimensions, parameters), 1)
		if loss, err := trainer.Loss(t.Context(), data); err != nil || loss > 1e-6 {
			t.Errorf("%+v: the loss is %v: %v", c, loss, err)
		}
	}
}
