package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/internal/shards"
)

// saveEvery is how much work a kill may cost.
const saveEvery = 10 * time.Second

// The names of the experiments.
const firstMovesRun, oddsRun = "first-moves", "odds"

func budgetRun(nodes int64) string { return fmt.Sprint("nodes-", nodes) }

// A purpose is what a seed is for. Each budget has its own, from forBudgets on.
type purpose int64

const (
	forTrialArmies purpose = iota - 3
	forTrial
	forTraining
	forArmies
	forOdds
	forFirstMoves
	forBudgets
)

// seedFor gives each run of each seat a seed of its own, so that their errors are independent.
func (s *study) seedFor(seat int, use purpose) uint64 {
	return splitmix.Mix(splitmix.Mix(splitmix.Mix(s.state.Recipe.Seed)+uint64(seat)) + uint64(use))
}

// run is one player's part of an experiment, and the tally that its games feed.
type run struct {
	name         string
	use          purpose
	lines        []opening.Line
	nodes, games int64
	tally        func(*game.Record)

	setup, player int
}

func (s *study) openings(lines ...opening.Line) (*opening.Spec, error) {
	book, err := opening.NewBook(lines...)
	spec := opening.Spec{
		Book: book, Order: opening.Sequential, RandomPlies: *s.RandomPlies, MaxImbalance: s.MaxImbalance,
	}
	return &spec, err
}

// runsOf lists what one player of a set-up plays: an even share of every experiment.
func (s *study) runsOf(setup, player int) (runs []run) {
	players := int64(s.playersEach())
	shareOf := func(games int64) int64 { return (games + players - 1 - int64(player)) / players }
	add := func(name string, use purpose, lines []opening.Line, nodes, games int64, tally func(*game.Record)) {
		if len(lines) > 0 && games > 0 {
			runs = append(runs, run{name, use, lines, nodes, games, tally, setup, player})
		}
	}
	start, tally := s.setups[setup].start, s.talliesOf(setup)[player]
	for j, nodes := range s.Nodes {
		lines := []opening.Line{{Start: start}}
		add(budgetRun(nodes), forBudgets+purpose(j), lines, nodes, shareOf(s.Games), tally.Budgets[j].add)
	}
	moves := firstMoveLines(start)
	afterAll := shareOf(s.FirstMoveGames) * int64(len(moves))
	add(firstMovesRun, forFirstMoves, moves, s.Nodes[0], afterAll, tally.FirstMoves.add)
	armies := s.oddsOf(setup).armies(start, s.seedFor(s.seat(setup, player), forArmies), shareOf(s.OddsGames))
	add(oddsRun, forOdds, armies, s.Nodes[0], shareOf(s.OddsGames), tally.Odds.add)
	return runs
}

func (s *study) logOf(r run) *gameLog { return s.state.Logs[r.setup][r.name] }

// play brings every run up to its number of games.
func (s *study) play(ctx context.Context) error {
	if err := s.chooseOdds(ctx); err != nil {
		return err
	}
	var all []run
	for setup := range s.setups {
		for player := range s.playersEach() {
			all = append(all, s.runsOf(setup, player)...)
		}
	}
	for _, r := range all {
		s.done += s.logOf(r).Played[r.player]
		s.total += r.games
	}
	s.reportProgress()
	for _, r := range all {
		if err := s.playRun(ctx, r); err != nil {
			return fmt.Errorf("%s: %w", s.setups[r.setup].name, err)
		}
		s.total -= r.games - s.logOf(r).Played[r.player]
	}
	return nil
}

func (s *study) specOf(weights *eval.Weights, limit engine.Limit) engine.Spec {
	return engine.Spec{Name: "spar", Weights: weights, Options: engine.OptionsOf(s.state.Recipe.Search), Limit: limit}
}

func (s *study) planOf(r run) (*job.Plan, error) {
	spec, err := s.openings(r.lines...)
	weights := s.setups[r.setup].players[r.player]
	player := s.specOf(weights, engine.Limit{Nodes: r.nodes})
	return &job.Plan{
		Variant: weights.Variant, Seed: s.seedFor(s.seat(r.setup, r.player), r.use), Engines: []engine.Spec{player},
		Round: [][2]int{{0, 0}}, Openings: spec, Judge: weights, Adjudication: s.Adjudication,
	}, err
}

func (s *study) playRun(ctx context.Context, r run) error {
	plan, err := s.planOf(r)
	if err != nil {
		return err
	}
	log := s.logOf(r)
	saved, savedAt := log.Played[r.player], time.Now()
	count := func(record *game.Record) error {
		if record.Index != log.Played[r.player] || log.isSpent(r.player) { // it is played only for the dataset
			return nil
		}
		if log.isNew(r.player, record) {
			r.tally(record)
		}
		s.done++
		s.reportProgress()
		if record.Index < r.games-1 && time.Since(savedAt) < saveEvery {
			return nil
		}
		saved, savedAt = record.Index+1, time.Now()
		return s.save()
	}
	if s.options.KeepGames {
		err = s.keep(ctx, r, plan, count)
	}
	// After a kill, the dataset may hold games that the tally lacks.
	if err == nil && !log.isSpent(r.player) {
		plan.Saved = func() int64 { return saved }
		missing := job.Range{First: log.Played[r.player], End: r.games}
		err = s.Run(ctx, plan, missing, func(record *game.Record) error {
			if err := count(record); err != nil || !log.isSpent(r.player) {
				return err
			}
			return job.Stop
		})
	}
	if saved < log.Played[r.player] {
		err = errors.Join(err, s.save())
	}
	return err
}

// keep plays the games that a run's dataset lacks.
func (s *study) keep(ctx context.Context, r run, plan *job.Plan, played func(*game.Record) error) error {
	dir := filepath.Join(s.Dir, "games", s.setups[r.setup].folderName(), r.name)
	if s.Players > 0 {
		dir = filepath.Join(dir, playerName(r.player))
	}
	j, err := job.Open(jobfolder.Dataset, s.Step(dir, plan.Seed, s.Warnings.Add), nil)
	if err != nil {
		return err
	}
	defer j.Close()
	dataset, err := shards.Open(j)
	if err != nil {
		return err
	}
	return dataset.Play(ctx, plan, r.games, 0, played)
}

func (s *study) reportProgress() { s.Progress(job.Played(s.done, s.total)) }
