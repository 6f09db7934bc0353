// Package gamefile reads the TOML files that define games. It follows extends,
// checks every key and parses the moves; what they do on a board is for the
// package rules to work out. Every error names a file and a line.
package gamefile

import (
	"slices"
	"strings"
)

// Format is the newest format of game file.
const Format = 1

// The limits of a game.
const (
	MaxFiles = 12
	MaxRanks = 10
	MaxKinds = 24
	// MaxHeld is the most pieces of one kind that a game with hands may have.
	MaxHeld = 64
	// MaxChecks is the most checks that a game may count, since a FEN has one digit for them.
	MaxChecks = 9
	MaxValue  = 5000
	// PawnValue is the worth of the piece whose role is Pawn.
	PawnValue = 100
)

// The roles of pieces.
const (
	Royal = "royal"
	Pawn  = "pawn"
)

// What giving check is.
const (
	Allowed   = "allowed"
	Counted   = "counted"
	Forbidden = "forbidden"
)

// The symmetries.
const (
	Reflection = "reflection"
	HalfTurn   = "half-turn"
	SideBySide = "side-by-side" // both play up the board, and each is the other's mirror image
)

// Game is a file with all that it inherits.
type Game struct {
	Name, Title     string
	Revision        Revision
	Sides           [2]string
	Start, Symmetry string
	Files, Ranks    int
	River           int      // a rank from 1, or 0
	Pieces          []*Piece // by name
	// Royal is the one royal piece. It is nil in a game with none, or in which a side can have several.
	Royal *Piece

	Castling   *Castling
	Hands      *Hands
	Captures   Captures
	Check      string
	RoyalsFace bool // the royal pieces may face each other on an open line
	DeadEnds   bool // a piece may go where it could never move again
	Endings
	// Parent is the game that the file extends, as a name or a path, or "".
	Parent string

	layers
}

// Castling names the two pieces that castle.
type Castling struct {
	By    string
	With  []string
	Files string // two letters, where the first piece lands on each wing; "" if it goes two squares
}

// Hands are pieces off the board, which can be dropped onto it.
type Hands struct {
	Captured bool   // a piece that is captured goes to the hand of its owner's opponent,
	Demote   bool   // as what it was before it promoted
	Checks   bool   // a drop may give check
	On       Region // anywhere, if it has no text
	Order    string // the letters that a FEN lists first; the others follow, dearest first
}

// Captures is what a capture means beyond taking its victim.
type Captures struct {
	Compulsory, Explode bool
	Spares              []string // the pieces that an explosion beside them leaves
}

// Piece is a kind of piece.
type Piece struct {
	Name, Role string
	Letter     string // as in "P", or "+P" for what that piece turns into
	Value      int    // 0 if it is left to be estimated
	Moves      []Entry
	Within     Region // where it may land
	Barred     Region // where it may not land, though it attacks them; nowhere, if it has no text
	Home       Region // where its moves marked i start; where the piece does, if it has no text
	Promotions []Promotion
	Limit      int // no piece promotes to it while its side has this many on the board; or 0
	Last       int // it is royal only while its side has at most this many; or 0
	Drops      Drops
	// Former has the moves and the value that the piece would inherit, if it has new moves and no value.
	Former *Piece
}

// Promotion is one way in which a piece becomes another.
type Promotion struct {
	On       Region
	To       []string
	Optional bool
	Leaving  bool // a move that starts on the region promotes too
	// NotEnPassant leaves out captures en passant.
	NotEnPassant bool
}

// Drops limits where a piece is dropped.
type Drops struct {
	On      Region
	PerFile int  // not on a file where its side has this many; or AnyNumber
	Mate    bool // it may be dropped to give mate
}

// AnyNumber is the PerFile of a piece whose drops ignore the file.
const AnyNumber = -1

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

// Symbol returns a piece's letter for the first player, 0, or the second, 1.
func (p *Piece) Symbol(side int) string {
	if side == 0 {
		return p.Letter
	}
	return strings.ToLower(p.Letter)
}

// IsTurned reports whether a piece is written as the promoted side of another, as in shogi.
func (p *Piece) IsTurned() bool { return strings.HasPrefix(p.Letter, "+") }

// PromotesTo lists all that a piece can become.
func (p *Piece) PromotesTo() (names []string) {
	for _, promotion := range p.Promotions {
		names = append(names, promotion.To...)
	}
	return names
}

// MovesAs reports whether all that a piece does is written as one of the texts.
func (p *Piece) MovesAs(texts ...string) bool {
	if len(p.Moves) != 1 || p.Within.Text != "" || p.Promotions != nil {
		return false
	}
	entry := p.Moves[0]
	unconditional := entry.String() == quoted(entry.Text)
	return unconditional && slices.Contains(texts, entry.Text)
}

func (p *Piece) hasMove(wanted func(Move) bool) bool {
	return slices.ContainsFunc(p.Moves, func(e Entry) bool { return slices.ContainsFunc(e.Moves, wanted) })
}

// HasFirstMove reports whether a piece has a move marked i.
func (p *Piece) HasFirstMove() bool {
	return p.hasMove(func(move Move) bool { return move[0].Initial })
}

// TakesEnPassant reports whether a piece has a move marked e.
func (p *Piece) TakesEnPassant() bool {
	return p.hasMove(func(move Move) bool { return move[len(move)-1].EnPassant })
}

// Piece returns the piece with a name, or nil.
func (g *Game) Piece(name string) *Piece {
	if i := slices.IndexFunc(g.Pieces, func(p *Piece) bool { return p.Name == name }); i >= 0 {
		return g.Pieces[i]
	}
	return nil
}

// Base returns the piece that a turned one was before it promoted, or nil.
func (g *Game) Base(turned *Piece) *Piece {
	for _, p := range g.Pieces {
		if "+"+p.Letter == turned.Letter {
			return p
		}
	}
	return nil
}

// needsFacing reports whether a piece has rules that take the armies to advance on each other.
func (p *Piece) needsFacing() bool { return p.Role == Pawn || p.TakesEnPassant() }

// Seen returns the square that is to the first player what one is to the second.
func (g *Game) Seen(file, rank int) (int, int) {
	if g.Symmetry != Reflection {
		file = g.Files - 1 - file
	}
	if g.Symmetry != SideBySide {
		rank = g.Ranks - 1 - rank
	}
	return file, rank
}
