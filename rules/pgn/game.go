// Package pgn reads and writes games as PGN, for every game that Spar plays.
//
// The reader is a stream: its memory does not grow with the file. It takes any line
// ending, and UTF-8 or UTF-16, checks every move by the rules, and names the file
// and line of a fault. What the writer produces reads back the same.
package pgn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/rules"
)

// A Game is one game of a PGN file.
type Game struct {
	Tags Tags
	// Start is the position before the first move, and gives the variant.
	Start rules.Position
	// Comment is the text before the first move.
	Comment string
	// Moves is the main line.
	Moves  []Move
	Result rules.Result
	// Unchecked holds the main line as written, when Options.SkipMoves leaves Moves empty.
	Unchecked []string
	// BookPlies is the length of the opening, up to the last move whose comment says "book".
	BookPlies int
	// Line is where the game begins in the file that it was read from.
	Line int
}

// A Move is a move with its annotations.
type Move struct {
	// Move is rules.NoMove for a null move, which only a variation can hold. [Play] follows it.
	Move    rules.Move
	NAGs    []NAG
	Comment string
	// Variations are played instead of this move.
	Variations []Variation
}

// A Variation is a side line.
type Variation struct {
	// Comment is the text before the first move.
	Comment string
	Moves   []Move
}

// A NAG is a numeric annotation glyph, written $2 or, for the first six, as marks.
type NAG uint8

// The glyphs that judge a move.
const (
	Good        NAG = 1 // !
	Mistake     NAG = 2 // ?
	Brilliant   NAG = 3 // !!
	Blunder     NAG = 4 // ??
	Interesting NAG = 5 // !?
	Dubious     NAG = 6 // ?!
)

// NewGame returns a game of the given moves, without tags or annotations.
func NewGame(start rules.Position, moves []rules.Move, result rules.Result) *Game {
	game := &Game{Start: start, Moves: make([]Move, len(moves)), Result: result}
	for i, move := range moves {
		game.Moves[i].Move = move
	}
	return game
}

// Replay plays the main line, and returns the game as it then stands.
func (g *Game) Replay() (*rules.Game, error) {
	game := rules.NewGame(g.Start)
	for i, move := range g.Moves {
		if err := game.Play(move.Move); err != nil {
			return nil, fmt.Errorf("ply %d: %w", i+1, err)
		}
	}
	return game, nil
}

// A Tag is one of a game's headers, such as [White "tuned"].
type Tag struct {
	Name, Value string
}

// Tags are a game's headers, in order. Names match in any letter case.
type Tags []Tag

// Get returns the value of a tag, or "" if there is none.
func (t Tags) Get(name string) string {
	if i := t.index(name); i >= 0 {
		return t[i].Value
	}
	return ""
}

// Set replaces the value of a tag, or adds the tag at the end.
func (t *Tags) Set(name, value string) {
	if i := t.index(name); i >= 0 {
		(*t)[i].Value = value
	} else {
		*t = append(*t, Tag{name, value})
	}
}

func (t Tags) index(name string) int {
	return slices.IndexFunc(t, func(tag Tag) bool { return strings.EqualFold(tag.Name, name) })
}

// An Error is a fault in one game or position, after which reading can go on.
// After any other error it cannot.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
