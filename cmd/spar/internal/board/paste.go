package board

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/data/guess"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A reading is what a text holds: one game, or a list to pick from.
type reading struct {
	Record *record `json:"record,omitempty"`
	// Rival is chess, if that fits as well as the game on the board.
	Rival   string  `json:"rival,omitempty"`
	Entries []entry `json:"entries,omitempty"`
}

// An entry is a game or a position in a list.
type entry struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// A paste is a text of PGN, or of positions.
type paste interface {
	entries() ([]entry, error)
	// game reads one entry, as a game of a variant if it names none.
	game(index int, variant *rules.Variant) (*pgn.Game, error)
	// variant returns the game that an entry fits best.
	variant(index int, preferred *rules.Variant) *rules.Variant
}

// read turns a body of PGN or FENs into a reading. For a text that names no game, the
// query's variant is the user's choice, and its board the game that is being played.
// Its pick is the ID of an entry.
func read(r *http.Request, body []byte, reply *json.Encoder) error {
	query := r.URL.Query()
	text, err := newPaste(body)
	if err != nil {
		return err
	}
	entries, err := text.entries()
	index := slices.IndexFunc(entries, func(e entry) bool { return e.ID == query.Get("pick") })
	switch {
	case err != nil:
		return err
	case len(entries) == 0:
		return errors.New("the text holds no game and no position")
	case len(entries) == 1:
		index = 0
	case index < 0:
		return reply.Encode(reading{Entries: entries})
	}
	variant, err := variantOf(cmp.Or(query.Get("variant"), query.Get("board")))
	if err != nil {
		return err
	}
	var found reading
	if query.Get("variant") != "" {
		found, err = readAs(text, index, variant)
	} else {
		found, err = find(text, index, variant)
	}
	if err != nil {
		return err
	}
	return reply.Encode(found)
}

func newPaste(body []byte) (paste, error) {
	text, err := textin.Raw("the text", bytes.NewReader(body)).Decoded()
	if err != nil {
		return nil, err
	}
	if !guess.HoldsPositions(text) {
		content, err := io.ReadAll(text)
		return games(content), err
	}
	var list positions
	lines := textin.NewLines(text.Name, text)
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if strings.Contains(line, "/") && !strings.ContainsAny(line[:1], "#%;/") {
			list = append(list, line)
		}
	}
	return list, lines.Err()
}

func readAs(text paste, index int, variant *rules.Variant) (reading, error) {
	game, err := text.game(index, variant)
	if err != nil {
		return reading{}, err
	}
	pasted, err := pastedRecord(game)
	return reading{Record: &pasted}, err
}

// find reads an entry as the game that it fits. Most of what people paste is chess,
// so it also says whether chess would do as well, or why that fails too.
func find(text paste, index int, onBoard *rules.Variant) (reading, error) {
	chess, _ := rules.ParseVariant("chess") // it is built in
	variant := text.variant(index, onBoard)
	found, err := readAs(text, index, variant)
	if variant.Base() == chess {
		return found, err
	}
	other, chessErr := readAs(text, index, chess)
	switch {
	case err != nil && chessErr == nil:
		return other, nil
	case err != nil && err.Error() != chessErr.Error():
		return reading{}, fmt.Errorf("as chess, %w.\nAs %s, %w", chessErr, variant.Info().Title, err)
	case chessErr == nil && other.Record.Variant != found.Record.Variant:
		found.Rival = chess.ID()
	}
	return found, err
}

// games is a text of PGN.
type games []byte

func (g games) variant(_ int, preferred *rules.Variant) *rules.Variant {
	// By PGN's standard, tags that name no game mean chess.
	first, err := pgn.NewReader("the text", bytes.NewReader(g), pgn.Options{SkipMoves: true}).Read()
	return likeliest(g, preferred, err == nil && len(first.Tags) > 0)
}

// likeliest returns the game that a text fits best, or else the preferred one. That wins
// a tie too, unless it is Chess960 or chess is meant.
func likeliest(text []byte, preferred *rules.Variant, meansChess bool) *rules.Variant {
	favourite := preferred
	if meansChess || preferred.Info().Chess960 {
		favourite, _ = rules.ParseVariant("chess") // it is built in
	}
	variant, _ := guess.Text("the text", text).Game(favourite) // reading it will give any error
	return cmp.Or(variant, preferred)
}

func (g games) entries() (entries []entry, _ error) {
	for game, err := range pgn.Games("the text", bytes.NewReader(g), pgn.Options{SkipMoves: true}) {
		id := strconv.Itoa(len(entries))
		switch {
		case errors.As(err, new(*pgn.Error)):
			entries = append(entries, entry{id, "A game that cannot be read", byLine(err).Error()})
		case err != nil:
			return nil, err
		default:
			title := titleOf(game.Tags, fmt.Sprintf("Game %d", len(entries)+1))
			detail := facts(game.Tags.Get("Event"), game.Tags.Get("Date"), progress(game.Unchecked, game.Result))
			entries = append(entries, entry{id, title, detail})
		}
	}
	return entries, nil
}

func (g games) game(index int, variant *rules.Variant) (*pgn.Game, error) {
	for game, err := range pgn.Games("the text", bytes.NewReader(g), pgn.Options{Variant: variant}) {
		if index == 0 {
			return game, byLine(err)
		}
		index--
	}
	return nil, errors.New("the text has no such game")
}

// byLine words a fault for a text that has no name.
func byLine(err error) error {
	if fault, placed := errors.AsType[*pgn.Error](err); placed {
		return fmt.Errorf("line %d: %w", fault.Line, fault.Err)
	}
	return err
}

// positions holds a FEN or an EPD in each line.
type positions []string

func (p positions) variant(index int, preferred *rules.Variant) *rules.Variant {
	return likeliest([]byte(p[index]), preferred, false)
}

func (p positions) entries() (entries []entry, _ error) {
	for i, line := range p {
		entries = append(entries, entry{strconv.Itoa(i), fmt.Sprintf("Position %d", i+1), line})
	}
	return entries, nil
}

func (p positions) game(index int, variant *rules.Variant) (*pgn.Game, error) {
	position, err := epd.Parse(variant, p[index])
	return &pgn.Game{Start: position.Position}, err
}

// titleOf names a game by its players, if it knows either.
func titleOf(tags pgn.Tags, otherwise string) string {
	first, second := tags.Get("White"), tags.Get("Black")
	if facts(first, second) == "" {
		return otherwise
	}
	return strings.Trim(first+" – "+second, " –")
}

// facts joins what is known. PGN writes the unknown with question marks.
func facts(texts ...string) string {
	isUnknown := func(text string) bool { return strings.Trim(text, "?.") == "" }
	return strings.Join(slices.DeleteFunc(texts, isUnknown), " · ")
}

// progress says how a game began, how long it is and how it ended.
func progress(sans []string, result rules.Result) string {
	const shownPlies = 4
	text := strings.Join(sans[:min(len(sans), shownPlies)], " ")
	if len(sans) > shownPlies {
		text += fmt.Sprintf(" … %d moves", (len(sans)+1)/2)
	}
	if result != rules.InPlay {
		return facts(text, result.String())
	}
	return text
}
