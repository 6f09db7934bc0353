// Package standings rates the games of many tournaments and PGN files together, and
// follows an engine's strength along its commits.
package standings

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Options say how to rate. The zero value will do.
type Options struct {
	// Unpaired and SkipInvalid are as a [ledger.Ledger]'s.
	Unpaired, SkipInvalid bool
	// Player, unless empty, is the A of its pairings.
	Player string
	Anchor *Anchor
	Test   *rating.SPRT
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Standings are what the games come to.
type Standings struct {
	Games    int              `json:"games"`
	Repeats  int              `json:"repeated_games"`
	Pairings []rating.Pairing `json:"pairings"`
	// Ratings is nil for two players without an anchor.
	Ratings *rating.List `json:"ratings"`
	// Conditions has each set that some of the tournaments were played under.
	Conditions []Conditions `json:"conditions,omitempty"`
	// Commits is the history of the engine that played from most commits, oldest first.
	Commits  []Commit `json:"commits,omitempty"`
	Warnings []string `json:"-"`
}

// Rate reads tournaments' folders and PGN files.
func Rate(ctx context.Context, paths []string, options Options) (*Standings, error) {
	r := reader{options: options}
	r.ledger.Unpaired, r.ledger.SkipInvalid = options.Unpaired, options.SkipInvalid
	for _, path := range paths {
		if err := r.read(ctx, path); err != nil {
			return nil, err
		}
	}
	account := r.ledger.Account(options.Player, options.Test)
	if err := checkPlayer(account.Pairings, options.Player); err != nil {
		return nil, err
	}
	s := &Standings{Pairings: account.Pairings, Conditions: groupByConditions(r.folders)}
	s.Warnings = slices.Concat(r.warnings, account.Warnings, poolingWarnings(s.Conditions))
	for _, pairing := range s.Pairings {
		s.Games += pairing.Games()
		s.Repeats += pairing.Repeats
	}
	if s.Games == 0 {
		return nil, errors.New("no game has a result between two players")
	}
	list, err := account.List(ctx)
	if err != nil {
		return nil, err
	}
	built := builtPlayers(r.folders, &account)
	if options.Anchor != nil {
		if err := options.Anchor.apply(ctx, &list, built); err != nil {
			return nil, err
		}
	}
	if len(s.Pairings) > 1 || options.Anchor != nil {
		s.Ratings = &list
	}
	s.Commits, err = follow(ctx, longestSeries(built), list, s.Pairings)
	return s, err
}

// checkPlayer refuses a name that is nobody's, or that of several.
func checkPlayer(pairings []rating.Pairing, player string) error {
	if player == "" || slices.ContainsFunc(pairings, func(p rating.Pairing) bool { return p.A == player }) {
		return nil
	}
	for _, p := range pairings {
		for _, name := range []string{p.A, p.B} {
			if strings.HasPrefix(name, player+" (") {
				return fmt.Errorf("several players were called %q; name one in full, as in --player %q", player, name)
			}
		}
	}
	return fmt.Errorf("no game has a player named %q", player)
}

type folder struct {
	path string
	*tournament.Summary
}

type reader struct {
	options  Options
	ledger   ledger.Ledger
	folders  []folder
	files    []os.FileInfo // read so far
	warnings []string
}

func (r *reader) read(ctx context.Context, path string) error {
	if path == "-" {
		return r.ledger.Read(ctx, "standard input", r.options.Stdin)
	}
	if !jobfolder.Tournament.In(path) {
		if r.hasRead(path) {
			return nil
		}
		return r.ledger.ReadFile(ctx, path)
	}
	summary, err := tournament.Load(path)
	if err != nil || r.hasRead(summary.PGN) {
		return err
	}
	if summary.Result.Games == 0 {
		r.warnings = append(r.warnings, path+" holds no games yet")
		return nil
	}
	r.folders = append(r.folders, folder{path, summary})
	return r.ledger.ReadFileOf(ctx, summary.PGN, summary.Players)
}

func (r *reader) hasRead(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false // Reading reports it.
	}
	if slices.ContainsFunc(r.files, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
		r.warnings = append(r.warnings, path+" is named more than once; its games count once")
		return true
	}
	r.files = append(r.files, info)
	return false
}
