package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
)

func init() { register(groupLook, newStudyCommand) }

// ownStart is the --fen that stands for a game's own start position.
const ownStart = "start"

func newStudyCommand(con *console.Console) *cobra.Command {
	run := newRunFlags()
	run.weights = ""
	config, settings := &run.config, &run.config.Study
	var options study.Options
	var variants, fens []string
	var alone bool
	cmd := &cobra.Command{
		Use:   "study",
		Short: "Measure a game's balance, first moves and piece values",
		Long: `Study answers a designer's questions by self-play, each with a 95% interval: who is
favoured, how long games run and how they end, which first moves are best, and what the
pieces are worth in games from unequal armies. A game from a file is set beside its parent.
A lone game is played by its shipped network, if it has one. Otherwise, unless you give
--weights, the study first trains players for each set-up, all in the same way.`,
		Example: `  spar study --variant quangtrung --out study
  spar study --variant long-rook.toml --out study --keep-games
  spar study --variant princes --variant princes+doublestep --odds-games 0
  spar study --fen start --fen "rqbnkbqr/8/pppppppp/8/8/PPPPPPPP/8/RQBNKBQR w - -"`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.Var(repeated(inputFile, &variants), "variant",
		"`GAME` to study; repeat it to compare (default: the weights' own, or quangtrung)")
	flags.StringArrayVar(&fens, "fen", nil, "study the set-up `FEN`, or \""+ownStart+"\"; repeat it to compare")
	run.addOut(cmd, "keep the study in `DIR`, to resume or extend it and for spar report")
	flags.BoolVar(&alone, "alone", false, "do not set a game from a file beside the game that it extends")
	flags.BoolVar(&options.KeepGames, "keep-games", false, "also write the games as datasets, under the --out folder")
	flags.Int64SliceVar(&settings.Nodes, "nodes", settings.Nodes,
		"search budgets `N,N`; first moves and odds use the smallest")
	flags.Int64Var(&settings.Games, "games", settings.Games, "play `N` games at each budget")
	flags.Int64Var(&settings.FirstMoveGames, "first-move-games", settings.FirstMoveGames,
		"play `N` games after each first move")
	flags.Int64Var(&settings.OddsGames, "odds-games", settings.OddsGames, "play `N` games from unequal armies")
	flags.IntVar(&settings.Players, "players", settings.Players,
		"train `N` players for each set-up, which share its games")
	flags.Int64Var(&settings.TrainGames, "train-games", 0,
		"train each on `N` games (default: in proportion to the study)")
	flags.Var(optional(&settings.RandomPlies, math.MinInt, math.MaxInt, ""), "random-plies",
		"begin each game with `N` random plies (default 4, or more if games would repeat)")
	flags.IntVar(&settings.MaxImbalance, "max-imbalance", settings.MaxImbalance, maxImbalanceUsage)
	addAdjudicationFlags(cmd, &settings.Adjudication)
	run.add(cmd)
	cmd.Flag("weights").Usage = "play by a `FILE`, network, tuned or material, and train no players"
	run.addServer(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if err := run.apply(cmd, settings, nil); err != nil {
			return err
		}
		if len(variants) == 0 {
			variants = []string{config.Variant}
		}
		if options.KeepGames && run.options.Dir == "" {
			return usagef("--keep-games needs --out")
		}
		games, err := studiedGames(variants, !alone && len(fens) == 0)
		if err != nil {
			return err
		}
		origin, err := study.OriginOf(run.options.Dir)
		if err != nil {
			return err
		}
		if origin.Nodes != nil && !flags.Changed("nodes") && !config.Has("study.nodes") {
			settings.Nodes = origin.Nodes
		}
		source := studyWeights(con, run.weights, games, origin.Earlier)
		askedToTrain := flags.Changed("players") || flags.Changed("train-games")
		trains := askedToTrain || origin.Trained || config.Has("study.players") || config.Has("study.train_games")
		if run.weights == "" && source == "" && !trains && len(fens) == 0 {
			source = ownNetwork(games)
		}
		if source != "" && askedToTrain {
			return usagef("--players and --train-games are for a study that trains, and this one plays by %s", source)
		}
		options.Setups, err = studySetups(con, source, games, fens)
		if err != nil {
			return err
		}
		done, err := run.connect(cmd, con, "")
		if err != nil {
			return err
		}
		defer done()
		options.Options, options.Search = run.options, config.Search
		result, err := study.Run(cmd.Context(), *settings, options)
		if err != nil {
			return err
		}
		return con.Print(result, func(w io.Writer) { report.PrintStudy(w, result) })
	}
	return cmd
}

// studiedGames returns the games of --variant, with nil for the weights' own. A
// single one may come after its parent.
func studiedGames(sources []string, withParent bool) (games []*rules.Variant, err error) {
	for _, source := range sources {
		game, err := optionalVariant(source)
		if err != nil {
			return nil, err
		}
		games = append(games, game)
	}
	if len(games) > 1 || !withParent {
		return games, nil
	}
	source, err := gamefile.Parent(sources[0])
	// Shipped games extend each other to save words, as shogi does minishogi.
	if err != nil || source == "" || !gamefile.IsPath(sources[0]) && gamefile.IsExample(source) {
		return games, err
	}
	parent, err := rules.LoadVariant(source)
	if parent != nil && parent != games[0] {
		games = slices.Insert(games, 0, parent)
	}
	return games, err
}

// studyWeights returns the source of the weights that play every set-up, or "" to train players.
func studyWeights(con *console.Console, given string, games []*rules.Variant, earlier bool) string {
	// Earlier releases played by tuned weights, or by material where some set-up had none.
	source, standIn, instead := given, "", "training players for every set-up"
	if earlier {
		source, standIn, instead = cmp.Or(given, configs.Tuned), configs.Material, "using material in every set-up"
	}
	if !configs.IsNamed(source) {
		return source
	}
	lacks := func(game *rules.Variant) bool { return game != nil && !configs.Ships(source, game) }
	lacking := slices.IndexFunc(games, lacks)
	if lacking < 0 {
		return source
	}
	con.Warn(fmt.Sprintf("no %s weights ship for %s; %s", source, games[lacking], instead))
	return standIn
}

// ownNetwork names the shipped network if a study has one game, and that was trained for it.
// In a comparison the networks' unequal training would pass for a difference between the games.
func ownNetwork(games []*rules.Variant) string {
	if len(games) == 1 && (games[0] == nil || configs.MadeFor(configs.Network, games[0]) != nil) {
		return configs.Network
	}
	return ""
}

// studySetups pairs every game with every position.
func studySetups(
	con *console.Console, source string, games []*rules.Variant, fens []string,
) (setups []study.Setup, err error) {
	if len(fens) == 0 {
		fens = []string{ownStart}
	}
	for _, game := range games {
		setup := study.Setup{Variant: game}
		switch {
		case source != "":
			setup.Source = filepath.Base(source)
			setup.Weights, err = configs.Weights(source, game, func(notice string) {
				con.Warn(strings.ReplaceAll(notice, source, setup.Source))
			})
		case game == nil:
			setup.Variant, err = rules.ParseVariant(configs.DefaultVariant)
		}
		if err != nil {
			return nil, err
		}
		for _, setup.FEN = range fens {
			switch strings.TrimSpace(setup.FEN) {
			case "":
				return nil, usagef("--fen is empty; give a FEN or %q", ownStart)
			case ownStart:
				setup.FEN = ""
			}
			setups = append(setups, setup)
		}
	}
	return setups, nil
}
