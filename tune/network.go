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
	Epochs  int           `json:"epochs"`

	// Positions counts those that were used, the held-out part included.
	Positions        int64 `json:"positions"`
	HoldoutPositions int64 `json:"holdout_positions"`
	// RepeatedGames were left out, since each repeats an earlier game.
	RepeatedGames int64 `json:"repeated_games"`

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
// network of the wanted size, training goes on from it; otherwise start is only
// what the result is compared with. Unless options.Gated, a network that predicts
// the held-out games worse than its start is refused.
//
// On one kind of processor, the same data, settings and seed give the same
// network, whatever the number of workers or of interruptions.
func TrainNetwork(
	ctx context.Context, source *datasets.Source, start *eval.Weights, settings NetworkSettings, options Options,
) (NetworkResult, error) {
	began := time.Now()
	start, err := start.For(source.Variant())
	if err != nil {
		return NetworkResult{}, err
	}
	if err := settings.Validate(); err != nil {
		return NetworkResult{}, err
	}
	t, err := newTuning(settings.shared(), options)
	if err != nil {
		return NetworkResult{}, err
	}
	recipe := settings.recipe(nnue.InputsOf(start.Variant), options.Seed)
	data, err := t.loadSamples(ctx, source, start, settings, recipe.Bytes())
	if err != nil {
		return NetworkResult{}, err
	}
	recipe.Batch = settings.batchFor(data.train.Len())
	result := NetworkResult{
		Variant: start.Variant.String(), Seed: options.Seed, Hidden: settings.Hidden, Epochs: settings.Epochs,
		Positions: int64(data.train.Len() + data.holdout.Len()), HoldoutPositions: int64(data.holdout.Len()),
		RepeatedGames: data.repeatedGames, LoadSeconds: time.Since(began).Seconds(),
	}

	work := t.firstCheckpoint(recipe, start, options.Afresh)
	work.Training = fmt.Sprintf("%+v %v %x", recipe, settings.Mirror, data.checksum) + work.Training
	work.resume(options.Checkpoint, t.warn)
	parameters, err := t.trainEpochs(ctx, recipe, data, &work, options.Checkpoint)
	if err != nil {
		return NetworkResult{}, err
	}

	network, err := nnue.New(start.Variant, settings.Hidden, parameters)
	if err != nil {
		return NetworkResult{}, fmt.Errorf("%w; train it with a lower --rate or more --decay", err)
	}
	result.Weights = &eval.Weights{Variant: start.Variant, Network: network}
	result.Weights.Note = fmt.Sprintf("Trained for %d epochs on %d positions: lambda %v, seed %d.",
		settings.Epochs, result.Positions, settings.Lambda, options.Seed)
	saved := neural.NewTrainer(recipe, neural.FromQuantised(recipe.Shape, recipe.Scales, parameters), t.options.Workers)
	result.HoldoutLoss, err = saved.Loss(ctx, data.holdout)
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
func (t *tuning) firstCheckpoint(recipe neural.Recipe, start *eval.Weights, afresh bool) checkpoint {
	switch n := start.Network; {
	case n == nil || afresh:
	case n.Hidden() == recipe.Hidden:
		state := neural.FromQuantised(recipe.Shape, recipe.Scales, n.Parameters())
		return checkpoint{Training: start.Hash(), State: state}
	default:
		t.warn(fmt.Sprintf("the starting network has %d hidden neurons, not %d, so training starts afresh",
			n.Hidden(), recipe.Hidden))
	}
	return checkpoint{State: neural.Random(recipe.Shape, recipe.Seed)}
}

// judge sets what the network is compared with, and refuses one that is worse than its start.
func (r *NetworkResult) judge(others losses, options Options) error {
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

// trainEpochs does the epochs that work still lacks, and returns the quantised network.
func (t *tuning) trainEpochs(
	ctx context.Context, recipe neural.Recipe, data *sampleSets, work *checkpoint, path string,
) ([]int16, error) {
	trainer, each := neural.NewTrainer(recipe, work.State, t.options.Workers), int64(data.train.Len())
	total := int64(recipe.Epochs) * each
	for trainer.Epochs < recipe.Epochs {
		began, before := time.Now(), int64(trainer.Epochs)*each
		trainLoss, err := trainer.Epoch(ctx, data.train, func(done int, loss float64) {
			t.progress(Progress{Stage: Training, Done: before + int64(done), Total: total, Loss: loss})
		})
		if err != nil {
			return nil, err
		}
		work.Spent += time.Since(began)
		holdoutLoss, err := trainer.Loss(ctx, data.holdout)
		if err != nil {
			return nil, err
		}
		work.State, work.History = trainer.State, append(work.History, Pass{trainLoss, holdoutLoss})
		if err := work.save(path); err != nil {
			return nil, err
		}
	}
	return trainer.Quantised(), nil
}
