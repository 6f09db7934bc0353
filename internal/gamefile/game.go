// Package gamefile reads the TOML files that define games. It follows extends,
// checks every key and parses the moves; what they do on a board is for the
// package rules to work out. Every error names a file and a line.
package gamefile

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/tomlfile"
)

// Format is the newest format of game file.
const Format = 1

// The limits of a game.
const (
	MaxFiles = 8
	MaxRanks = 9
	MaxKinds = 7
	MaxValue = 5000
	// PawnValue is the worth of the piece whose role is Pawn.
	PawnValue = 100
)

// The roles of pieces.
const (
	Royal = "royal"
	Pawn  = "pawn"
)

// What stalemate is, for the side that cannot move.
const (
	Draw = "draw"
	Loss = "loss"
	Win  = "win"
)

// The symmetries.
const (
	Reflection = "reflection"
	HalfTurn   = "half-turn"
)

// Game is a file with all that it inherits.
type Game struct {
	Name, Title     string
	Revision        Revision
	Sides           [2]string
	Start, Symmetry string
	Files, Ranks    int
	River           int      // a rank from 1, or 0
	Castling        string   // a piece's name, or ""
	Pieces          []*Piece // by name
	Stalemate       string
	MoveLimit       int // or 0
	Goal            *Goal
	Lead            *Lead
	// Parent is the game that the file extends, as a name or a path, or "".
	Parent string

	layers
}

// Piece is a kind of piece.
type Piece struct {
	Name, Role string
	Letter     byte
	Value      int // 0 if it is left to be estimated
	Moves      []Entry
	PromotesOn Region
	PromotesTo []string
	// Former has the moves and the value that the piece would inherit, if it has new moves and no value.
	Former *Piece
}

// Entry is some moves and the conditions that they share.
type Entry struct {
	Key       string // where it is in the file
	Text      string
	Moves     []Move
	From, To  Region // anywhere, if they have no text
	PastRiver int    // or AnyDistance
	IfEmpty   Leaps
	IfFull    Leaps
	Swap      bool
}

// AnyDistance is the PastRiver of a move that ignores the river.
const AnyDistance = -1

// Leaps are squares as seen from a piece.
type Leaps struct {
	Text  string
	Steps []Step
}

// Goal is a win by arriving somewhere.
type Goal struct {
	Name, Piece    string
	On             Region
	UnlessCaptured bool
}

// Lead is a win by the points of captured pieces.
type Lead struct {
	Name   string
	Wins   int
	Points map[string]int
}

// Starts yields the file and the rank, from 0, of each square on which the start has a letter.
func (g *Game) Starts(letter byte) iter.Seq2[int, int] {
	return func(yield func(file, rank int) bool) {
		board, _, _ := strings.Cut(g.Start, " ")
		file, rank := 0, g.Ranks-1
		for _, c := range []byte(board) {
			switch {
			case c == '/':
				file, rank = 0, rank-1
			case isDigit(rune(c)):
				file += int(c - '0')
			case c == letter && file < g.Files && !yield(file, rank):
				return
			default:
				file++
			}
		}
	}
}

// Grants reports whether the start has a castling right.
func (g *Game) Grants(right byte) bool {
	fields := strings.Fields(g.Start)
	return len(fields) > 2 && strings.IndexByte(fields[2], right) >= 0
}

// MovesAs reports whether all that a piece does is written as one of the texts.
func (p *Piece) MovesAs(texts ...string) bool {
	if len(p.Moves) != 1 || p.PromotesTo != nil {
		return false
	}
	entry := p.Moves[0]
	unconditional := entry.String() == quoted(entry.Text)
	return unconditional && slices.Contains(texts, entry.Text)
}

func (p *Piece) hasMove(wanted func(Move) bool) bool {
	return slices.ContainsFunc(p.Moves, func(e Entry) bool { return slices.ContainsFunc(e.Moves, wanted) })
}

// TakesEnPassant reports whether a piece has a move marked e.
func (p *Piece) TakesEnPassant() bool {
	return p.hasMove(func(move Move) bool { return move[len(move)-1].EnPassant })
}

// Text returns a file that defines the game on its own.
func (g *Game) Text() string {
	return g.text(fmt.Sprintf("title = %q\nsides = [%q, %q]\n", g.Title, g.Sides[0], g.Sides[1]))
}

// Hash identifies the rules. The title and the sides' names change no game, so
// they are left out. Saved data holds the hash, so the text must never change.
func (g *Game) Hash() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(g.text("")))) }

func (g *Game) text(prose string) string {
	var b strings.Builder
	line := func(wanted bool, format string, args ...any) {
		if wanted {
			fmt.Fprintf(&b, format+"\n", args...)
		}
	}
	line(true, "format = %d", Format)
	line(g.Revision != FirstRevision, "revision = %d", g.Revision)
	line(true, "name = %q\n%sstart = %q\nsymmetry = %q", g.Name, prose, g.Start, g.Symmetry)
	line(g.River > 0, `river = "%d"`, g.River)
	line(g.Castling != "", "castling = %q", g.Castling)
	for _, p := range g.Pieces {
		line(true, "\n[pieces.%s]\nletter = \"%c\"", tomlfile.Key(p.Name), p.Letter)
		line(p.Role != "", "role = %q", p.Role)
		line(p.Role == "", "value = %d", p.Value)
		line(true, "moves = [%s]", joined(p.Moves, Entry.String))
		line(p.PromotesTo != nil, "promotes = { on = %q, to = [%s] }", p.PromotesOn.Text, joined(p.PromotesTo, quoted))
	}
	line(true, "\n[endings]\nstalemate = %q", g.Stalemate)
	line(g.MoveLimit > 0, "move_limit = %d", g.MoveLimit)
	if goal := g.Goal; goal != nil {
		line(true, "goal = { piece = %q, on = %q, unless_captured = %t, name = %q }",
			goal.Piece, goal.On.Text, goal.UnlessCaptured, goal.Name)
	}
	if lead := g.Lead; lead != nil {
		points := joined(g.Pieces, func(p *Piece) string {
			return fmt.Sprintf("%s = %d", tomlfile.Key(p.Name), lead.Points[p.Name])
		})
		line(true, "lead = { wins = %d, points = { %s }, name = %q }", lead.Wins, points, lead.Name)
	}
	return b.String()
}

// String returns the entry as a file has it.
func (e Entry) String() string {
	var keys string
	conditions := [][2]string{
		{"from", e.From.Text}, {"to", e.To.Text}, {"if_empty", e.IfEmpty.Text}, {"if_occupied", e.IfFull.Text},
	}
	for _, pair := range conditions {
		if pair[1] != "" {
			keys += fmt.Sprintf(", %s = %q", pair[0], pair[1])
		}
	}
	if e.PastRiver != AnyDistance {
		keys += fmt.Sprintf(", past_river = %d", e.PastRiver)
	}
	if e.Swap {
		keys += ", swap = true"
	}
	if keys == "" {
		return quoted(e.Text)
	}
	return fmt.Sprintf("{ move = %q%s }", e.Text, keys)
}

func quoted(text string) string { return fmt.Sprintf("%q", text) }

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}
