package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/board"
	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// serveBoard plays in a browser, until the command is interrupted.
func (p *playCommand) serveBoard(cmd *cobra.Command, settings play.Settings, config configs.Config) error {
	listener, err := board.Listen(p.listen)
	if errors.Is(err, board.ErrNotLoopback) {
		return usagef("--listen %s: %w", p.listen, err)
	} else if err != nil {
		return err
	}
	defer listener.Close()

	address := struct {
		URL string `json:"url"`
	}{fmt.Sprintf("http://%s/", listener.Addr())}
	recent := p.recentFolder()
	p.con.Note("Open this address in a browser, and press Ctrl-C here when you are done:")
	if err := p.con.Print(address, func(w io.Writer) { fmt.Fprintln(w, address.URL) }); err != nil {
		return err
	}
	weightsOf := p.weightsByVariant(settings.Engine.Weights, cmd.Flag("weights").DefValue)
	return board.Serve(cmd.Context(), listener, board.Settings{
		Game:    cmp.Or(settings.Record, pgn.NewGame(settings.Game.Start(), settings.Game.Moves(), rules.InPlay)),
		Loaded:  settings.Record != nil,
		Recent:  recent,
		Players: play.Against(settings.Human, settings.Level),
		Seed:    settings.Seed,
		Engine: func(variant *rules.Variant) (engine.Spec, error) {
			weights, err := weightsOf(variant)
			return p.opponent(weights, config), err
		},
	})
}

// recentFolder returns where the board keeps its games, and tells the user.
func (p *playCommand) recentFolder() string {
	folder := p.recent
	if folder == "" {
		settings, err := os.UserConfigDir()
		if err != nil {
			p.con.Warn(fmt.Sprintf("recent games will not be kept: %v; give --recent DIR", err))
			return ""
		}
		folder = filepath.Join(settings, "spar", "recent")
	}
	p.con.Note("Recent games are kept in " + folder)
	return folder
}

// weightsByVariant returns a loader for each game that the page turns to. A file's
// weights serve its own game, and the usual ones any other.
func (p *playCommand) weightsByVariant(first *eval.Weights, usual string) func(*rules.Variant) (*eval.Weights, error) {
	var mu sync.Mutex
	loaded := map[*rules.Variant]*eval.Weights{first.Variant: first}
	return func(variant *rules.Variant) (_ *eval.Weights, err error) {
		mu.Lock()
		defer mu.Unlock()
		if loaded[variant] == nil {
			source := p.weights
			if !configs.IsNamed(source) && variant.Base() != first.Variant.Base() {
				source = usual
			}
			loaded[variant], err = configs.Weights(source, variant, p.con.Warn)
		}
		return loaded[variant], err
	}
}
