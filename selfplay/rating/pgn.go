package rating

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A Ledger counts the games of PGN files by pairing. It reads only tags and
// results, so the games may be of any variant. The zero value is ready.
//
// Two games of one file form a pair if the players changed sides and the FEN
// and Round tags agree. Where a pairing's rounds never agree, as when each game
// has a number of its own, its games with one FEN are paired in order of round.
type Ledger struct {
	// Unpaired counts every game on its own, as runners without pentanomial
	// statistics do.
	Unpaired bool

	records    []*record // in order of first appearance
	byPlayers  map[[2]string]*record
	variants   []string
	unfinished int
	selfGames  int
}

// record is player a's score against player b.
type record struct {
	a, b     string
	tally    Tally
	forfeits int
}

// result is one game, for its record's player a.
type result struct {
	fen, round string
	movedFirst bool
	score      float64
}

// roundNumber is zero for a round that is not a number.
func (r result) roundNumber() float64 {
	number, _ := strconv.ParseFloat(r.round, 64)
	return number
}

// Read counts the games of a PGN stream, plain or compressed, that errors call name.
func (l *Ledger) Read(ctx context.Context, name string, r io.Reader) error {
	return textin.ReadFrom(name, r, func(text *textin.Text) error { return l.readText(ctx, text) })
}

// ReadFile counts the games of a PGN file, plain or compressed.
func (l *Ledger) ReadFile(ctx context.Context, path string) error {
	return textin.Read(path, func(text *textin.Text) error { return l.readText(ctx, text) })
}

func (l *Ledger) readText(ctx context.Context, text *textin.Text) error {
	reader := pgn.NewReader(text.Name, text, pgn.Options{SkipMoves: true})
	results := map[*record][]result{}
	for games := 0; ; games++ {
		game, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && games == 0:
			return fmt.Errorf("%s holds no games", text.Name)
		case errors.Is(err, io.EOF):
			for r, games := range results {
				r.count(games, l.Unpaired)
			}
			return nil
		case err != nil || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		}
		if err := l.enter(game, results); err != nil {
			return fmt.Errorf("%s:%d: %w", text.Name, game.Line, err)
		}
	}
}

// enter adds a game to the results of its pairing.
func (l *Ledger) enter(game *pgn.Game, results map[*record][]result) error {
	tag := func(name string) string { return strings.TrimSpace(game.Tags.Get(name)) }
	white, black := tag("White"), tag("Black")
	switch {
	case game.Result == rules.InPlay:
		l.unfinished++
		return nil
	case white == "" || black == "":
		return errors.New("the game has no White and Black tags to name its players")
	case white == black:
		l.selfGames++
		return nil
	}
	if variant := variantName(tag("Variant")); !slices.Contains(l.variants, variant) {
		l.variants = append(l.variants, variant)
	}
	r := l.record(white, black)
	if slices.Contains(forfeitTerminations, strings.ToLower(tag("Termination"))) {
		r.forfeits++
	}
	entry := result{fen: tag("FEN"), round: tag("Round"), movedFirst: r.a == white, score: game.Result.Score()}
	if !entry.movedFirst {
		entry.score = 1 - entry.score
	}
	results[r] = append(results[r], entry)
	return nil
}

// forfeitTerminations are what Spar, fastchess and cutechess call forfeits.
var forfeitTerminations = []string{"time forfeit", "illegal move", "abandoned", "stalled connection", "rules infraction"}

func variantName(tag string) string {
	if name := strings.ToLower(tag); name != "" && name != "standard" && name != "from position" {
		return name
	}
	return "chess"
}

func (l *Ledger) record(white, black string) *record {
	key := [2]string{min(white, black), max(white, black)}
	if l.byPlayers[key] == nil {
		if l.byPlayers == nil {
			l.byPlayers = map[[2]string]*record{}
		}
		l.byPlayers[key] = &record{a: white, b: black}
		l.records = append(l.records, l.byPlayers[key])
	}
	return l.byPlayers[key]
}

// count pairs up one file's games and adds them to the tally.
func (r *record) count(games []result, unpaired bool) {
	rest := games
	if !unpaired {
		if rest = r.countPairs(games, true); len(rest) == len(games) {
			slices.SortStableFunc(games, func(a, b result) int { return cmp.Compare(a.roundNumber(), b.roundNumber()) })
			rest = r.countPairs(games, false)
		}
	}
	for _, game := range rest {
		r.tally.AddGame(game.score)
	}
}

// countPairs adds the pairs among the games to the tally, and returns the rest.
func (r *record) countPairs(games []result, byRound bool) (rest []result) {
	type opening struct{ fen, round string }
	waiting := map[opening][]result{} // each list has the same side moving first
	for _, game := range games {
		key := opening{fen: game.fen}
		if byRound {
			key.round = game.round
		}
		if queue := waiting[key]; len(queue) > 0 && queue[0].movedFirst != game.movedFirst {
			r.tally.AddPair(queue[0].score, game.score)
			waiting[key] = queue[1:]
		} else {
			waiting[key] = append(queue, game)
		}
	}
	for _, queue := range waiting {
		rest = append(rest, queue...)
	}
	return rest
}

// Pairings returns the statistics of every two players that met. The player
// named first, if any, is A in its pairings; otherwise A is the one that had
// White in their first game. The test may be nil.
func (l *Ledger) Pairings(first string, test *SPRT) []Pairing {
	pairings := make([]Pairing, len(l.records))
	for i, r := range l.records {
		if r.b == first {
			pairings[i] = NewPairing(r.b, r.a, r.tally.Reversed(), test)
		} else {
			pairings[i] = NewPairing(r.a, r.b, r.tally, test)
		}
		pairings[i].Forfeits = r.forfeits
	}
	return pairings
}

// Warnings lists what was left out of the statistics or weakens them.
func (l *Ledger) Warnings() (warnings []string) {
	warnf := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if l.unfinished > 0 {
		warnf("games left out for having no result: %d", l.unfinished)
	}
	if l.selfGames > 0 {
		warnf("games left out for having one name on both sides: %d", l.selfGames)
	}
	if len(l.variants) > 1 {
		warnf("the games mix variants: %q", l.variants)
	}
	for _, r := range l.records {
		switch single := r.tally.Games() - 2*r.tally.Pentanomial.Pairs(); {
		case single == 0 || l.Unpaired:
		case r.tally.Paired():
			warnf("%q against %q: games that have no return game, and count in wins, draws and losses only: %d", r.a, r.b, single)
		default:
			warnf("%q against %q: most games have no return game, so each is rated on its own", r.a, r.b)
		}
	}
	return warnings
}
