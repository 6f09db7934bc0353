package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// Run studies each set-up. If it is stopped, its folder keeps the games so far.
func Run(ctx context.Context, settings Settings, options Options) (Result, error) {
	began := time.Now()
	if err := settings.Validate(); err != nil {
		return Result{}, err
	}
	if options.KeepGames && options.Dir == "" {
		return Result{}, errors.New("a study needs a folder to keep its games in")
	}
	settings.Nodes = settings.budgets()
	setups, err := resolve(options.Setups)
	if err != nil {
		return Result{}, err
	}
	s := &study{Settings: settings, options: options, setups: setups, pliesWereGiven: settings.RandomPlies != nil}
	var saved state
	s.Job, err = job.Open(jobfolder.Study, options.Options, &saved)
	if err != nil {
		return Result{}, err
	}
	defer s.Close()
	if err := s.begin(ctx, saved); err != nil {
		return Result{}, err
	}
	if err := s.seatPlayers(ctx); err != nil {
		return Result{}, err
	}
	if err := s.play(ctx); err != nil {
		return Result{}, err
	}
	result, err := s.conclude(ctx)
	if err != nil {
		return Result{}, err
	}
	result.Seconds = time.Since(began).Seconds()
	if options.Dir != "" {
		err = safefile.SaveState(filepath.Join(options.Dir, ResultFile), format, result)
	}
	return result, err
}

type study struct {
	*job.Job
	Settings
	options Options
	setups  []setup
	state   state

	pliesWereGiven bool

	done, total int64 // games
}

// setup is a Setup that has been checked.
type setup struct {
	name    string
	start   rules.Position
	players []*eval.Weights // nil until they are trained
	source  string
}

func (s setup) folderName() string { return strings.ReplaceAll(s.name, " ", "-") }

func (s Setup) game() *rules.Variant {
	if s.Weights != nil {
		return s.Weights.Variant
	}
	return s.Variant
}

func resolve(given []Setup) ([]setup, error) {
	if len(given) == 0 {
		return nil, errors.New("no set-up to study")
	}
	var setups []setup
	var fens []string // numbered in the order of first use
	for _, g := range given {
		variant := g.game()
		switch {
		case variant == nil:
			return nil, errors.New("a set-up has neither weights nor a variant")
		case (g.Weights == nil) != (given[0].Weights == nil):
			return nil, errors.New("only some set-ups have weights; " +
				"give them to all, or to none so that all are trained alike")
		}
		s := setup{name: variant.String(), start: variant.Start(), source: g.Source}
		if g.Weights != nil {
			s.players = []*eval.Weights{g.Weights}
		}
		isOtherVersion := func(other Setup) bool {
			return other.game() != nil && other.game() != variant && other.game().String() == s.name
		}
		if slices.ContainsFunc(given, isOtherVersion) {
			s.name = variant.ID()
		}
		if g.FEN != "" {
			var err error
			s.start, err = variant.ParseFEN(g.FEN)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(fens, g.FEN) {
				fens = append(fens, g.FEN)
			}
			s.name += fmt.Sprintf(" FEN %d", 1+slices.Index(fens, g.FEN))
		}
		if outcome := s.start.Outcome(); outcome.Result != rules.InPlay {
			return nil, fmt.Errorf("%s: the game is already over (%s)", s.name, outcome.Termination)
		}
		if slices.ContainsFunc(setups, func(other setup) bool { return other.name == s.name }) {
			return nil, fmt.Errorf("%s is listed twice", s.name)
		}
		setups = append(setups, s)
	}
	return setups, nil
}

// conclude turns the tallies into the result.
func (s *study) conclude(ctx context.Context) (Result, error) {
	recipe := s.state.Recipe
	result := Result{Games: s.done, RandomPlies: *s.RandomPlies, Seed: recipe.Seed, Neutral: recipe.isNeutral()}
	for i := range s.setups {
		found, err := s.concludeSetup(ctx, i)
		if err != nil {
			return Result{}, err
		}
		result.Setups = append(result.Setups, found)
	}
	result.Differences = differences(result.Setups)
	if !result.Neutral {
		result.judgeEarlier()
	}
	return result, nil
}

func (s *study) concludeSetup(ctx context.Context, i int) (found SetupResult, err error) {
	setup, tallies := s.setups[i], s.talliesOf(i)
	variant := setup.start.Variant()
	found = SetupResult{
		Name: setup.name, Variant: variant.String(), Definition: variant.Definition(), FEN: setup.start.FEN(),
		Players: s.describePlayers(setup), Warnings: []Warning{},
	}
	found.FirstMoves, err = s.rankFirstMoves(ctx, setup, tallies)
	if err != nil {
		return found, err
	}
	found.ForcedWins, err = findForcedWins(ctx, setup)
	if err != nil {
		return found, err
	}
	for j, nodes := range s.Nodes {
		atBudget := each(tallies, func(t seatTally) *balanceTally { return t.Budgets[j] })
		found.Budgets = append(found.Budgets, balanceOf(atBudget, nodes, s.state.Logs[i][budgetRun(nodes)].games()))
	}
	for _, tally := range tallies {
		found.Samples = append(found.Samples, tally.Budgets[len(s.Nodes)-1].Samples...)
		found.OddsGames += tally.Odds.games()
	}
	found.Samples = found.Samples[:min(len(found.Samples), sampleGames)]

	var whyMissing string
	if s.OddsGames > 0 {
		games := oddsGames(each(tallies, func(t seatTally) *oddsTally { return t.Odds }))
		found.Pieces, found.Unit, whyMissing = games.pieceValues(setup.players)
	}
	s.warn(&found, AboutWeights, s.weightsWarning(setup))
	s.warn(&found, AboutBudgets, s.repeatWarning(i, found))
	s.warn(&found, AboutPieces, whyMissing)
	return found, nil
}
