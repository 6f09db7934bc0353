package rules

import "github.com/sparchess/spar/internal/gamefile"

// Side is one of the two players.
type Side uint8

// The first player is upper case in FEN and wins with 1-0, whatever colour the
// game gives that side.
const (
	First Side = iota
	Second
)

// Other returns the opponent.
func (s Side) Other() Side { return s ^ 1 }

// Kind is a type of piece. A built-in game has six, numbered from Pawn to Royal in
// order of value. A custom game may lack some, or have more after Royal;
// [Variant.Pieces] lists them.
type Kind uint8

// The kinds that the built-in games share. In a custom game, Pawn is the pawn
// or else the cheapest piece, and Knight is the next.
const (
	NoKind Kind = 0
	Pawn   Kind = 1
	Knight Kind = 2
	Royal  Kind = 6

	// KindCount is the length of a table by Kind.
	KindCount = gamefile.MaxKinds + 2
	// PieceCount is the length of a table by Piece.
	PieceCount = 2 << kindBits

	kindBits = 5
	// fewKinds is the length of a table by Kind in a game of up to seven.
	fewKinds = 8
)

// kindSet has a bit for each Kind.
type kindSet uint32

func (s kindSet) has(kind Kind) bool { return s>>(kind&31)&1 != 0 }

// Piece is a kind of piece that belongs to a side.
type Piece uint8

// NoPiece stands on an empty square.
const NoPiece Piece = 0

// PieceOf returns side's piece of the given kind.
func PieceOf(side Side, kind Kind) Piece { return Piece(side)<<kindBits | Piece(kind) }

// Side returns the piece's owner.
func (p Piece) Side() Side { return Side(p >> kindBits & 1) }

// Kind returns the piece's type, or NoKind for NoPiece.
func (p Piece) Kind() Kind { return Kind(p % (1 << kindBits)) }

// Centipawns is an amount of material, with a Pawn worth 100.
type Centipawns int32

// PieceInfo describes a kind of piece in one game.
type PieceInfo struct {
	Kind   Kind
	Name   string     // in lower case, as in weights files
	Letter string     // in upper case, as in FEN and SAN; "+P" for what a shogi Pawn becomes
	Value  Centipawns // the fixed baseline; zero for the royal piece
	Moves  string     // how it moves, in a sentence or two
	// BestPromotion is the strongest kind that it can become, or NoKind.
	BestPromotion Kind
	// MostHeld is how many of it a hand can come to hold in play from the start.
	MostHeld int

	usualReach int  // about how many useful squares an officer attacks in play
	jumps      bool // it captures by passing over its victim
}
