package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// design is what a game declares about itself.
type design struct {
	name, title string
	sideNames   [2]string
	shape
	start    string
	pieces   *pieceTable
	officers []Kind   // all kinds but Pawn and Royal, as they are numbered
	options  []option // sorted by name
	summary  string
	prices   prices

	hasCastling, hasEnPassant bool
	halfTurn                  bool      // the armies match under a half turn, not a reflection
	sideBySide                bool      // or only under a mirror, and both play up the board
	asymmetric                bool      // the rules tell left from right
	pawnless                  bool      // the kind Pawn is only the cheapest piece
	pawnSquares               SquareSet // where the first player's Pawns can stand
	river                     SquareSet

	goals              [2]SquareSet // where a side's piece of goalKinds wins, or threatens to
	goalKinds          [2]kindSet
	winningLead        int16 // if the game scores points
	goalName, leadName Termination

	kindCount Kind            // one more than its highest kind
	byLetter  [32]Kind        // by a move's letter
	turned    [KindCount]Kind // what a kind becomes when it promotes as in shogi

	roomy    bool // its positions need more than those of a built-in game
	counts   bool // it has hands, or counts checks
	recycles bool // captured pieces go to the hands
	// farReaching holds the flags of the moves that can change more than a mover and a victim.
	farReaching Move

	custom *customGame // nil in a built-in game
}

// indexPieces fills in what follows from the table of pieces.
func (d *design) indexPieces() {
	d.farReaching = castleFlag | swapFlag
	for _, piece := range d.pieces {
		if piece.Kind == NoKind {
			continue
		}
		d.kindCount = piece.Kind + 1
		if len(piece.Letter) == 1 {
			d.byLetter[piece.Letter[0]-'A'] = piece.Kind
		}
	}
	for _, piece := range d.pieces {
		if letter, isTurned := strings.CutPrefix(piece.Letter, "+"); isTurned {
			d.turned[d.byLetter[letter[0]-'A']] = piece.Kind
		}
	}
}

// promoted returns what a kind becomes by a promotion.
func (d *design) promoted(kind Kind, m Move) Kind {
	if m.letter() == turnLetter {
		return d.turned[kind]
	}
	return d.byLetter[m.letter()]
}

var builtInOfficers = []Kind{Knight, 3, 4, 5}

// pieceTable is indexed by Kind.
type pieceTable [KindCount]PieceInfo

// options is a set of rule options.
type options uint8

type option struct {
	flag          options
	name, summary string
}

// Variant is a game with a choice of rule options. Each exists once, so
// variants compare with ==.
type Variant struct {
	design  *design
	name    string
	game    gameID
	options options

	glyphs      [256]glyph // by the byte of a FEN
	letters     [PieceCount]string
	pawnSquares [2]SquareSet // where each side's Pawns can stand
	info        Info
}

// variantTable is indexed by game and options.
var variantTable = func() (table [gameCount][]*Variant) {
	for game, d := range designs {
		for set := range options(1) << len(d.options) {
			table[game] = append(table[game], newVariant(gameID(game), set))
		}
	}
	return table
}()

func newVariant(game gameID, set options) *Variant {
	v := &Variant{design: designs[game], name: designs[game].name, game: game, options: set}
	for _, o := range v.design.options {
		if set&o.flag != 0 {
			v.name += "+" + o.name
		}
	}
	v.design.indexPieces()
	v.setGlyphs()
	v.info, v.design.prices = v.describe(), newPrices(v)
	for s := v.design.pawnSquares; s.any(); s = s.rest() {
		v.pawnSquares[Second] = v.pawnSquares[Second].or(only(v.Relative(Second, s.first())))
	}
	v.pawnSquares[First] = v.design.pawnSquares
	return v
}

// Variants returns every built-in variant: each game, followed by its combinations of options.
func Variants() []*Variant { return slices.Concat(variantTable[:]...) }

// ParseVariant returns the variant with a name such as "quangtrung" or
// "princes+sixpoint". Options may come in any order, and letter case is ignored.
// chess+960 also goes by its usual names, such as "chess960". The shipped examples go
// by their names, and a custom game that has been loaded by its [Variant.ID].
// It opens no file, so the name may come from anywhere.
func ParseVariant(name string) (*Variant, error) {
	if v, err := parseBuiltIn(name); v != nil || err != nil {
		return v, err
	}
	if v, err := parseCustomName(strings.ToLower(strings.TrimSpace(name))); v != nil || err != nil {
		return v, err
	}
	var games []string
	for _, d := range designs {
		games = append(games, d.name)
	}
	return nil, fmt.Errorf("unknown variant %q; the games are %s, and any in a .toml file that --variant names",
		name, strings.Join(append(games, gamefile.Examples()...), ", "))
}

// parseBuiltIn returns nil for a name that is no built-in game's.
func parseBuiltIn(name string) (*Variant, error) {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(name)), "+")
	if slices.Contains(chess960Names, strings.Join(parts, "+")) {
		return variantTable[chess][shuffled], nil
	}
	for game, d := range designs {
		if d.name == parts[0] {
			set, err := d.parseOptions(parts[1:])
			if err != nil {
				return nil, fmt.Errorf("variant %q: %w", name, err)
			}
			return variantTable[game][set], nil
		}
	}
	return nil, nil
}

func (d *design) parseOptions(names []string) (set options, err error) {
	var known []string
	for _, o := range d.options {
		known = append(known, o.name)
	}
	for _, name := range names {
		switch i := slices.Index(known, name); {
		case i >= 0:
			set |= d.options[i].flag
		case len(known) == 0:
			return 0, fmt.Errorf("%s has no options", d.name)
		default:
			return 0, fmt.Errorf("%s has no option %q; it has +%s", d.name, name, strings.Join(known, ", +"))
		}
	}
	return set, nil
}

// String returns the full name, with the options sorted.
func (v *Variant) String() string { return v.name }

// Base returns the same game without options.
func (v *Variant) Base() *Variant {
	if v.game == custom {
		return v
	}
	return variantTable[v.game][0]
}

// Ranks returns the height of the board.
func (v *Variant) Ranks() int { return v.design.ranks }

// Files returns the width of the board.
func (v *Variant) Files() int { return v.design.files }

// Squares returns the squares of the board.
func (v *Variant) Squares() SquareSet { return v.design.board }

// TableLength returns the length of a table by [Square]: all eight files of each rank, and any more.
func (v *Variant) TableLength() Square {
	if v.Files() > NarrowFiles {
		return SquareAt(maxFiles-1, v.Ranks()-1) + 1
	}
	return SquareAt(0, v.Ranks())
}

// sideName returns what the game calls a side, such as "Red".
func (v *Variant) sideName(side Side) string { return v.design.sideNames[side] }

// Start returns the start position.
func (v *Variant) Start() Position {
	p, err := v.ParseFEN(v.design.start)
	if err != nil {
		panic(err) // every design's start position is tested
	}
	return p
}

// Pieces describes the game's pieces: the Pawn, the others about in order of value, and the royal piece.
func (v *Variant) Pieces() (pieces []PieceInfo) {
	for _, kind := range slices.Concat([]Kind{Pawn}, v.design.officers, []Kind{Royal}) {
		if piece := v.Piece(kind); piece.Kind != NoKind {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// hasPawn reports whether the kind Pawn is a pawn, and not only the cheapest piece.
func (v *Variant) hasPawn() bool { return !v.design.pawnless }

// Piece describes one kind of piece. For one that the game lacks, it is the zero value.
func (v *Variant) Piece(kind Kind) PieceInfo { return v.design.pieces[kind] }

// Letter returns a piece as a FEN has it, such as "N", "n" or "+p".
func (v *Variant) Letter(piece Piece) string {
	if piece.Side() == Second {
		return strings.ToLower(v.design.pieces[piece.Kind()].Letter)
	}
	return v.design.pieces[piece.Kind()].Letter
}

// HasGoal reports whether a piece wins, or threatens to, on its side's [Info.Goals].
func (v *Variant) HasGoal(piece Piece) bool {
	return v.design.goalKinds[piece.Side()].has(piece.Kind())
}

// hasLead reports whether captures score points; see [Position.Lead].
func (v *Variant) hasLead() bool {
	return v.design.winningLead > 0 && (v.game == custom || v.options&sixPoint != 0)
}

// CanStand reports whether a side can ever have a kind of piece on a square, as the first player sees it.
func (v *Variant) CanStand(kind Kind, s Square) bool {
	if !v.design.board.has(s) {
		return false
	}
	if g := v.design.custom; g != nil {
		return g.stands[PieceOf(First, kind)].has(s) || g.stands[PieceOf(Second, kind)].has(v.Relative(Second, s))
	}
	return kind != Pawn || v.design.pawnSquares.has(s)
}

// Relative returns the square that is to the first player what s is to side. It
// maps one army's start onto the other's, and is its own inverse.
func (v *Variant) Relative(side Side, s Square) Square {
	if side == First || s.Rank() >= v.design.ranks {
		return s
	}
	file := s.File()
	if (v.design.halfTurn || v.design.sideBySide) && file < v.design.files {
		file = v.design.files - 1 - file
	}
	if v.design.sideBySide {
		return SquareAt(file, s.Rank())
	}
	return SquareAt(file, v.design.ranks-1-s.Rank())
}
