package tune

import (
	"context"
	"fmt"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/tune/internal/neural"
)

// NetworkResult is a new network and the evidence for it. A loss is the mean
// squared error against the targets, which blend scores and results.
type NetworkResult struct {
	Weights *eval.Weights `json:"-"`
	Variant string        `json:"variant"`
	Seed    uint64        `json:"seed"`
	Hidden  int           `json:"hidden"`
	// RoyalBuckets and OutputBuckets are as in [NetworkSettings].
	RoyalBuckets  []int `json:"royal_buckets,omitempty"`
	OutputBuckets int   `json:"output_buckets,omitempty"`
	Epochs        int   `json:"epochs"`

	// Positions counts those that were used, the held-out part included.
	Positions        int64 `json:"positions"`
	HoldoutPositions int64 `json:"holdout_positions"`
	// RepeatedGames were left out, since each repeats an earlier game.
	RepeatedGames int64 `json:"repeated_games"`
	// StreamedBytes is the size of the positions that did not fit in memory, and were read from disk.
	StreamedBytes int64 `json:"streamed_bytes,omitempty"`

	TrainLoss         float64 `json:"train_loss"`          // during the last epoch
	HoldoutLossBefore float64 `json:"holdout_loss_before"` // of the start
	HoldoutLoss       float64 `json:"holdout_loss"`        // of the network as it is saved
	History           []Pass  `json:"history"`             // by epoch
	// Baseline is nil unless the training began afresh.
	Baseline *Baseline `json:"baseline,omitempty"`

	Seconds     float64 `json:"seconds"`
	LoadSeconds float64 `json:"load_seconds"`
	// PositionsPerSecond is the rate of training alone, over all epochs.
	PositionsPerSecond float64  `json:"positions_per_second"`
	Warnings           []string `json:"warnings"`
}

// Baseline compares a network with weights that it did not start from.
type Baseline struct {
	HoldoutLoss float64 `json:"holdout_loss"`
	Beaten      bool    `json:"beaten"` // the network's is lower
}

// TrainNetwork trains a network on the quiet positions of source. If start is a
// network with no more hidden neurons than are wanted, training goes on from it,
// whatever its buckets; otherwise start is only what the result is compared with. Unless
// options.Gated, a network that predicts the held-out games worse than its start is refused.
//
// On one kind of processor, the same data, settings and seed give the same
// network, whatever the workers, the interruptions or the memory that is free.
func TrainNetwork(
	ctx context.Context, source *datasets.Source, start *eval.Weights, settings NetworkSettings, options Options,
) (NetworkResult, error) {
	began := time.Now()
	start, err := start.For(source.Variant())
	if err != nil {
		return NetworkResult{}, err
	}
	layout, err := settings.layout(start.Variant)
	if err != nil {
		return NetworkResult{}, err
	}
	t, err := newTuning(settings.shared(), options)
	if err != nil {
		return NetworkResult{}, err
	}
	recipe := settings.recipe(layout.Dimensions, options.Seed)
	if err := checkTrainerFits(recipe.Bytes()); err != nil {
		return NetworkResult{}, err
	}
	data, err := t.loadSamples(ctx, source, start, &layout, settings, recipe.Bytes())
	if err != nil {
		return NetworkResult{}, err
	}
	defer data.pages.Close()
	recipe.Batch, recipe.Decay = settings.batchFor(data.train.Len()), settings.decayFor(data.train.Len())
	result := NetworkResult{
		Variant: start.Variant.String(), Seed: options.Seed, Epochs: settings.Epochs,
		Hidden: settings.Hidden, RoyalBuckets: layout.Shape.RoyalBuckets, OutputBuckets: settings.OutputBuckets,
		Positions: int64(data.len()), HoldoutPositions: int64(data.holdout.Len()), RepeatedGames: data.repeatedGames,
		StreamedBytes: data.pages.DiskBytes(), LoadSeconds: time.Since(began).Seconds(),
	}

	work := t.firstCheckpoint(layout, start)
	work.Training = fmt.Sprintf("%+v %v %v %x", recipe, settings.RoyalBuckets, settings.Mirror, data.checksum) +
		work.Training
	work.resume(options.Checkpoint, t.warn)
	trainer := neural.NewTrainer(recipe, work.State, t.options.Workers)
	if err := t.trainEpochs(ctx, trainer, settings.Epochs, data, &work); err != nil {
		return NetworkResult{}, err
	}

	network, err := nnue.New(start.Variant, layout.Shape, trainer.Quantised())
	if err != nil {
		return NetworkResult{}, fmt.Errorf("%w; train it with a lower --rate or more --decay", err)
	}
	result.Weights = &eval.Weights{Variant: start.Variant, Network: network}
	result.Weights.Note = fmt.Sprintf("Trained for %d epochs on %d positions: lambda %v, seed %d.",
		settings.Epochs, result.Positions, settings.Lambda, options.Seed)
	result.HoldoutLoss, err = trainer.QuantisedLoss(ctx, data.holdout)
	if err != nil {
		return NetworkResult{}, err
	}
	if err := result.judge(data.losses, options); err != nil {
		return NetworkResult{}, err
	}
	result.History, result.TrainLoss = work.History, work.History[len(work.History)-1].TrainLoss
	trained := float64(settings.Epochs) * float64(data.train.Len())
	result.PositionsPerSecond = trained / max(work.Spent, time.Nanosecond).Seconds()
	result.Seconds, result.Warnings = time.Since(began).Seconds(), t.warnings
	return result, nil
}

// firstCheckpoint returns the state before training. Its Training is the hash of the network that it goes on from.
func (t *tuning) firstCheckpoint(l nnue.Layout, start *eval.Weights) checkpoint {
	switch n := start.Network; {
	case n == nil || t.options.Afresh:
	case n.Hidden() <= l.Hidden:
		parameters, used := n.Reshaped(l)
		state := neural.FromQuantised(l.Dimensions, parameters)
		state.Awaken(l.Dimensions, used, t.options.Seed)
		return checkpoint{Training: start.Hash(), State: state}
	default:
		t.warn(fmt.Sprintf("the starting network has %d hidden neurons, more than %d, so training starts afresh",
			n.Hidden(), l.Hidden))
	}
	return checkpoint{State: neural.Random(l.Dimensions, t.options.Seed)}
}

// judge sets what the network is compared with, and refuses one that is worse than its start.
func (r *NetworkResult) judge(sums losses, options Options) error {
	others := losses{sums.start / float64(r.HoldoutPositions), sums.evenGuess / float64(r.HoldoutPositions)}
	start := "the starting weights"
	r.HoldoutLossBefore = others.start
	if options.Afresh {
		start, r.HoldoutLossBefore = "an even guess", others.evenGuess
		r.Baseline = &Baseline{HoldoutLoss: others.start, Beaten: r.HoldoutLoss < others.start}
	}
	if r.HoldoutLoss <= r.HoldoutLossBefore || options.Gated {
		return nil
	}
	return fmt.Errorf("the network predicts the held-out games worse than %s, with a loss of %.6f against %.6f, "+
		"so it is not saved; give it more games, or try other --epochs or a lower --rate",
		start, r.HoldoutLoss, r.HoldoutLossBefore)
}

// trainEpochs does the epochs that work still lacks.
func (t *tuning) trainEpochs(
	ctx context.Context, trainer *neural.Trainer, epochs int, data *sampleStore, work *checkpoint,
) error {
	each := int64(data.train.Len())
	for trainer.Epochs < epochs {
		began, before := time.Now(), int64(trainer.Epochs)*each
		trainLoss, err := trainer.Epoch(ctx, data.train, func(done int, loss float64) {
			t.progress(Progress{Stage: Training, Done: before + int64(done), Total: int64(epochs) * each, Loss: loss})
		})
		if err != nil {
			return err
		}
		work.Spent += time.Since(began)
		holdoutLoss, err := trainer.Loss(ctx, data.holdout)
		if err != nil {
			return err
		}
		work.State, work.History = trainer.State, append(work.History, Pass{trainLoss, holdoutLoss})
		if err := work.save(t.options.Checkpoint); err != nil {
			return err
		}
	}
	return nil
}
