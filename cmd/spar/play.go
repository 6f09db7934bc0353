package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/board"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules"
)

func init() { register(groupLook, newPlayCommand) }

type playCommand struct {
	con      *console.Console
	position positionFlags
	weights  string
	side     string
	load     string
	level    int
	workers  int
	seed     *uint64
	web      bool
	listen   string
	recent   string

	configSource string
}

func newPlayCommand(con *console.Console) *cobra.Command {
	p := &playCommand{con: con, weights: configs.Network, workers: 1}
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play against the engine, in a browser or the terminal",
		Long: "Play a game against the engine. --web serves a board for your browser, where you can also\n" +
			"analyse. Without it, type these at the prompt, or through a pipe:\n\n" + play.Help,
		Example: `  spar play --web
  spar play --variant princes --side second --level 2
  spar play --load game.pgn`,
		Args: cobra.NoArgs,
		RunE: p.run,
	}
	p.position.add(cmd)
	addWeightsFlag(cmd, &p.weights)
	addConfigFlag(cmd, &p.configSource)
	addSeedFlag(cmd, &p.seed)
	flags := cmd.Flags()
	flags.StringVar(&p.side, "side", "",
		"the `SIDE` that you play: first, second or its colour (default: the side to move)")
	flags.IntVar(&p.level, "level", play.DefaultLevel, "the engine's strength, `N` from 1 to 8")
	flags.Var(workersFlag(&p.workers), "workers", "search on `N` cores")
	flags.Var(inputFile(&p.load), "load", "continue the game in a PGN `FILE`")
	flags.BoolVar(&p.web, "web", false, "serve a board for the browser, and print its address")
	flags.StringVar(&p.listen, "listen", "",
		"with --web, the loopback `HOST:PORT` (default: "+board.UsualAddress+", or else a free port)")
	flags.StringVar(&p.recent, "recent", "",
		"with --web, keep recent games in `DIR` (default: spar/recent in your settings folder)")
	cmd.MarkFlagsMutuallyExclusive("load", "fen")
	cmd.MarkFlagsMutuallyExclusive("load", "moves")
	return cmd
}

func (p *playCommand) run(cmd *cobra.Command, _ []string) error {
	if err := play.CheckLevel(p.level); err != nil {
		return usagef("--level: %w", err)
	}
	for _, flag := range []string{"listen", "recent"} {
		if cmd.Flags().Changed(flag) && !p.web {
			return usagef("--%s needs --web", flag)
		}
	}
	config, err := configs.Load(p.configSource)
	if err != nil {
		return err
	}
	p.position.variant = cmp.Or(p.position.variant, config.Variant)
	settings, err := p.setUp()
	if err != nil {
		return err
	}
	settings.Engine = p.opponent(settings.Engine.Weights, config)
	if p.side != "" {
		if settings.Human, err = parseSide(settings.Engine.Weights.Variant, p.side); err != nil {
			return err
		}
	}
	settings.Level, settings.Seed = p.level, *cmp.Or(p.seed, config.Seed, new(jobfolder.DrawSeed()))
	startChosen := p.load != "" || p.position.fen != "" || p.position.moves != ""
	if settings.Engine.Weights.Variant.Info().Chess960 && !startChosen {
		start := int(settings.Seed % rules.Chess960Starts)
		settings.Game = rules.NewGame(rules.Chess960Start(start, start))
	}
	if p.web {
		return p.serveBoard(cmd, settings, config)
	}

	// Under --json, stdout is kept for the result.
	dialogue := p.con.Stdout
	if p.con.JSON {
		dialogue = p.con.Stderr
	}
	settings.Color, settings.Prompt = console.UseColor(dialogue), console.IsTerminal(p.con.Stdin)
	outcome, err := play.Run(cmd.Context(), settings, p.con.Stdin, dialogue)
	if err != nil {
		return err
	}
	position := settings.Game.Position()
	return p.con.Print(playResult{
		Variant: position.Variant().String(), FEN: position.FEN(), Moves: words.Coordinates(settings.Game.Moves()),
		Result: outcome.Result.String(), Termination: outcome.Termination, Seed: settings.Seed,
	}, func(io.Writer) {})
}

func (p *playCommand) opponent(weights *eval.Weights, config configs.Config) engine.Spec {
	return play.Opponent(weights, engine.OptionsOf(config.Search)).OnThreads(p.workers)
}

// setUp returns the game, its weights and the side that the player has by default.
func (p *playCommand) setUp() (settings play.Settings, err error) {
	if p.load == "" {
		if settings.Engine.Weights, err = weightsFor(p.con, p.weights, p.position.variant); err != nil {
			return settings, err
		}
		if settings.Game, err = p.position.gameOf(settings.Engine.Weights.Variant); err == nil {
			settings.Human = settings.Game.Position().Turn()
		}
		return settings, err
	}
	variant, err := optionalVariant(p.position.variant)
	if err != nil {
		return settings, err
	}
	if settings, err = play.Load(p.load, variant); err != nil {
		return settings, err
	}
	settings.Engine.Weights, err = configs.Weights(p.weights, settings.Game.Position().Variant(), p.con.Warn)
	return settings, err
}

func parseSide(variant *rules.Variant, name string) (rules.Side, error) {
	for side, order := range map[rules.Side]string{rules.First: "first", rules.Second: "second"} {
		if strings.EqualFold(name, order) || strings.EqualFold(name, variant.Info().Sides[side]) {
			return side, nil
		}
	}
	sides := variant.Info().Sides
	return 0, usagef("--side %q: want first (%s) or second (%s)", name, sides[rules.First], sides[rules.Second])
}

type playResult struct {
	Variant     string            `json:"variant"`
	FEN         string            `json:"fen"`
	Moves       []string          `json:"moves"`
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
	Seed        uint64            `json:"seed"`
}
