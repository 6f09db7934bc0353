package study

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/train"
	"github.com/sparchess/spar/tune"
)

const (
	// mostTrainingNodes is small because many quick games teach more than a few good ones.
	mostTrainingNodes = 100
	// trainingShare is one player's training as a share of the search in its set-up's games.
	trainingShare                         = 0.08
	leastTrainingGames, mostTrainingGames = 200, 20_000
)

func (s Settings) trainingNodes() int64 { return min(s.Nodes[len(s.Nodes)-1], mostTrainingNodes) }

// proportionateTraining is how many games each player learns from, unless that is given.
func (s Settings) proportionateTraining() int64 {
	const usualFirstMoves, grain = 20, 100
	work := float64(s.Nodes[0]) * float64(usualFirstMoves*s.FirstMoveGames+s.OddsGames)
	for _, nodes := range s.Nodes {
		work += float64(nodes) * float64(s.Games)
	}
	games := grain * math.Round(trainingShare*work/mostTrainingNodes/grain)
	return int64(min(max(games, leastTrainingGames), mostTrainingGames))
}

// trainingPlan is the same for every player of every set-up.
func (s *study) trainingPlan() train.Plan {
	const leastGenerations, mostGenerations, gamesEach = 2, 8, 100
	plan := train.Plan{
		Train: train.DefaultSettings(), Selfplay: selfplay.DefaultSettings(), Tune: tune.DefaultSettings(),
		Search: s.state.Recipe.Search,
	}
	plan.Train.Generations = min(max(s.TrainGames/gamesEach, leastGenerations), mostGenerations)
	plan.Train.Window = (plan.Train.Generations + 1) / 2
	plan.Selfplay.Games, plan.Selfplay.Nodes = s.TrainGames/plan.Train.Generations, s.trainingNodes()
	plan.Selfplay.Openings.MaxImbalance = 300
	// Searches this short fail to mate a bare King, and such draws would teach that a Rook is worth little.
	plan.Selfplay.Adjudication.WinScore = 450
	plan.Tune.Lambda, plan.Tune.Ridge, plan.Tune.Symmetric = 0.6, new(0.5), true
	return plan
}

// seatPlayers gives each set-up its weights, training those that the folder lacks.
func (s *study) seatPlayers(ctx context.Context) (err error) {
	if s.Players == 0 {
		return nil
	}
	dir := s.Dir
	if dir == "" {
		dir, err = os.MkdirTemp("", "spar-study-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	for i := range s.setups {
		setup := &s.setups[i]
		for player := range s.Players {
			path := filepath.Join(dir, "players", setup.folderName(), playerName(player))
			weights, err := s.trainedPlayer(ctx, setup, s.seat(i, player), path)
			if err != nil {
				return fmt.Errorf("%s: training %s: %w", setup.name, playerName(player), err)
			}
			setup.players = append(setup.players, weights)
		}
	}
	return nil
}

func playerName(player int) string { return fmt.Sprint("player-", player+1) }

// trainedPlayer trains in the folder at path, and leaves only the weights beside it.
func (s *study) trainedPlayer(ctx context.Context, setup *setup, seat int, path string) (*eval.Weights, error) {
	file := path + eval.LinearExtension
	if seat < len(s.state.Trained) {
		weights, err := eval.Load(file)
		if err == nil && weights.Hash() != s.state.Trained[seat] {
			return nil, fmt.Errorf("%s has changed since this study wrote it; restore it, or choose another folder",
				file)
		}
		return weights, err
	}
	// The state comes first, since it holds the seed.
	if err := s.save(); err != nil {
		return nil, err
	}
	weights, err := s.train(ctx, setup, seat, path)
	if err != nil {
		return nil, err
	}
	if err := weights.Save(file); err != nil {
		return nil, err
	}
	s.state.Trained = append(s.state.Trained, weights.Hash())
	if err := s.save(); err != nil {
		return nil, err
	}
	return weights, os.RemoveAll(path)
}

func (s *study) train(ctx context.Context, setup *setup, seat int, dir string) (*eval.Weights, error) {
	plan, variant := s.trainingPlan(), setup.start.Variant()
	if own := variant.Start(); setup.start.FEN() != own.FEN() {
		const randomPlies = 8
		book := filepath.Join(filepath.Dir(dir), "start.epd")
		if err := os.MkdirAll(filepath.Dir(book), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(book, []byte(setup.start.FEN()+"\n"), 0o644); err != nil {
			return nil, err
		}
		plan.Selfplay.Openings.Book, plan.Selfplay.Openings.RandomPlies = book, new(max(randomPlies, *s.RandomPlies))
	}
	// A run's own warnings are of weak players, whose spread the intervals cover.
	options := train.Options{Options: s.Step(dir, s.seedFor(seat, forTraining)>>16, nil), Untested: true}
	options.Variant, options.Weights = variant, eval.Material(variant)
	options.Finished = func(g train.Generation) {
		done := int64(seat)*plan.Train.Generations + g.Number
		all := int64(len(s.state.Tallies)) * plan.Train.Generations
		games := plan.Selfplay.Games
		s.Progress(job.Progress{Task: "Training", Unit: "games", Done: done * games, Total: all * games})
	}
	result, err := train.Run(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	return eval.Load(result.Weights)
}

// describePlayers says what played a set-up.
func (s *study) describePlayers(setup setup) Players {
	players := Players{
		Count: len(setup.players), Source: setup.source, Hashes: each(setup.players, (*eval.Weights).Hash),
	}
	if s.Players > 0 {
		plan := s.trainingPlan()
		players.TrainingGames, players.TrainingNodes = plan.Train.Generations*plan.Selfplay.Games, plan.Selfplay.Nodes
	}
	return players
}
