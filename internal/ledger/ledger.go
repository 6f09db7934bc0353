// Package ledger counts the games of PGN files by who played them, each game once.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/rating"
)

// The tags in which a tournament tells a Ledger more than other runners do.
const (
	// WhiteIdentityTag and BlackIdentityTag say what played, in parts joined by ", ".
	WhiteIdentityTag = "WhiteIdentity"
	BlackIdentityTag = "BlackIdentity"
	// VerdictTag marks the game that decided a sequential test.
	VerdictTag = "Verdict"
)

// A Ledger counts the games of PGN files by pairing. It checks no
// moves, so the games may be of any variant. The zero value is ready.
//
// Two games of one file form a pair if the players changed sides and the games
// have one opening: the same FEN tag and book moves or, where a file has neither,
// the same first moves. Games that share a Round are paired first, and the others
// in order of round. A pair whose games were both seen before, in any file, is a
// repeat and does not count.
type Ledger struct {
	// Unpaired counts every game on its own, as runners without pentanomial
	// statistics do.
	Unpaired bool
	// SkipInvalid leaves out a game that cannot be read, with a warning. A file
	// with no other games is still an error.
	SkipInvalid bool

	records      []*record // in order of first appearance
	byEntrants   map[[2]entrant]*record
	unfinished   int
	selfGames    int
	skipped      int
	clocks       []string // the time controls of games that do not say what played
	firstSkipped error
}

// record is entrant a's games against entrant b.
type record struct {
	a, b     entrant
	trials   trials
	forfeits int
	stopped  bool // by a sequential test
}

// Read counts the games of a PGN stream, plain or compressed, that errors call name.
func (l *Ledger) Read(ctx context.Context, name string, r io.Reader) error {
	return textin.ReadFrom(name, r, func(text *textin.Text) error { return l.readText(ctx, text, nil) })
}

// ReadFile counts the games of a PGN file, plain or compressed.
func (l *Ledger) ReadFile(ctx context.Context, path string) error {
	return l.ReadFileOf(ctx, path, nil)
}

// ReadFileOf is [Ledger.ReadFile] for a file whose players are known from
// elsewhere. Identities has, by name, what the identity tags would say.
func (l *Ledger) ReadFileOf(ctx context.Context, path string, identities map[string]string) error {
	return textin.Read(path, func(text *textin.Text) error { return l.readText(ctx, text, identities) })
}

func (l *Ledger) readText(ctx context.Context, text *textin.Text, identities map[string]string) error {
	results := map[*record][]result{}
	games := 0
	var firstFault error
	for game, err := range pgn.Games(text.Name, text.Until(ctx), pgn.Options{SkipMoves: true}) {
		if err == nil {
			err = l.enter(text.Name, game, identities, results)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			games++
		case l.SkipInvalid && errors.As(err, new(*pgn.Error)):
			l.skipped++
			firstFault, l.firstSkipped = cmp.Or(firstFault, err), cmp.Or(l.firstSkipped, err)
		default:
			return err
		}
	}
	switch {
	case games == 0 && firstFault != nil:
		return fmt.Errorf("%s holds no valid game: %s", text.Name, firstFault.Error())
	case games == 0:
		return fmt.Errorf("%s holds no games", text.Name)
	}
	for r, games := range results {
		if ctx.Err() == nil {
			r.trials.count(games)
		}
	}
	return ctx.Err()
}

// enter adds a game to the results of its pairing.
func (l *Ledger) enter(file string, game *pgn.Game, identities map[string]string, results map[*record][]result) error {
	tag := func(name string) string { return strings.TrimSpace(game.Tags.Get(name)) }
	variant := variantOf(game)
	white := entrant{tag("White"), cmp.Or(tag(WhiteIdentityTag), identities[tag("White")]), variant}
	black := entrant{tag("Black"), cmp.Or(tag(BlackIdentityTag), identities[tag("Black")]), variant}
	switch {
	case game.Result == rules.InPlay:
		l.unfinished++
		return nil
	case white.label == "" || black.label == "":
		err := errors.New("the game has no White and Black tags to name its players")
		return &pgn.Error{File: file, Line: game.Line, Err: err}
	case white.player() == black.player():
		l.selfGames++
		return nil
	}
	if clock := tag("TimeControl"); white.identity == "" && clock != "" && !slices.Contains(l.clocks, clock) {
		l.clocks = append(l.clocks[:min(len(l.clocks), mostNamed)], clock)
	}
	r := l.record(white, black)
	if slices.Contains(forfeitTerminations, strings.ToLower(tag("Termination"))) {
		r.forfeits++
	}
	r.stopped = r.stopped || rating.Verdict(tag(VerdictTag)).Decided()
	entry := result{
		opening: openingOf(game), round: tag("Round"), movedFirst: r.a == white, score: game.Result.Score(),
		fingerprint: fingerprintOf(game, white.identity != ""),
	}
	if !entry.movedFirst {
		entry.score = 1 - entry.score
	}
	if l.Unpaired {
		r.trials.add(entry.opening, entry)
	} else {
		results[r] = append(results[r], entry)
	}
	return nil
}

// forfeitTerminations are what Spar, fastchess and cutechess call forfeits.
var forfeitTerminations = []string{
	"time forfeit", "illegal move", "abandoned", "stalled connection", "rules infraction",
}

func (l *Ledger) record(white, black entrant) *record {
	if r := cmp.Or(l.byEntrants[[2]entrant{white, black}], l.byEntrants[[2]entrant{black, white}]); r != nil {
		return r
	}
	if l.byEntrants == nil {
		l.byEntrants = map[[2]entrant]*record{}
	}
	r := &record{a: white, b: black}
	l.byEntrants[[2]entrant{white, black}] = r
	l.records = append(l.records, r)
	return r
}
