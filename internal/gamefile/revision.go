package gamefile

import (
	"slices"
	"strings"
	"sync"
)

// A Revision is one way to read the notation. Saved work must keep the rules that it
// was made with, so a mended reading is a new revision, and this file has all that
// tells them apart.
type Revision int

const (
	// FirstRevision reads saved rules that name no revision.
	FirstRevision Revision = 1
	// LatestRevision reads a user's file that names none.
	LatestRevision Revision = 2
)

// firstRevisionMark, after a file's path, asks for that revision unless the file names one.
const firstRevisionMark = "@1"

// FormerSource returns the source for what a game file meant in the first revision.
// Any other source it returns as it is.
func FormerSource(source string) string {
	if !IsPath(source) || strings.HasSuffix(source, firstRevisionMark) {
		return source
	}
	return source + firstRevisionMark
}

// formerReadings holds pairs of IDs: the game that a file defines, and the other
// game that it defined in the first revision.
var formerReadings sync.Map

// NoteFormerReading records that the file of one game used to mean another.
func NoteFormerReading(id, formerID string) { formerReadings.Store([2]string{id, formerID}, true) }

// WasReadAs reports whether that has been noted. Work that was saved under the former game keeps it.
func WasReadAs(id, formerID string) bool {
	_, found := formerReadings.Load([2]string{id, formerID})
	return found
}

// isLenient reports whether an empty text passes for none, and K and Q take paired directions.
func (r Revision) isLenient() bool { return r == FirstRevision }

// ComparesValues reports whether a value goes with the moves for which it was given. If
// not, a piece with new moves keeps the value that it inherits, and a new piece borrows none.
func (r Revision) ComparesValues() bool { return r != FirstRevision }

// Blockers returns the steps to the squares that must be empty for one of the leg's
// leaps. The way is straight first, and then diagonal.
func (l *Leg) Blockers(leap Step) (blockers []Step) {
	if !l.Lame {
		return nil
	}
	for at := (Step{}).toward(leap); at != leap; at = at.toward(leap) {
		blockers = append(blockers, at)
	}
	if l.revision == FirstRevision {
		return blockers[:min(len(blockers), 1)]
	}
	return blockers
}

// An Advance is a move, as far as en passant asks about it.
type Advance struct {
	Step     // from its start to its landing
	Captures bool
	Initial  bool // only a move marked i makes it
}

// Exposes reports whether a taker, if it has a move marked e, may take a piece en
// passant on the squares that an advance has passed.
func (g *Game) Exposes(p *Piece, a Advance, taker *Piece) bool {
	if g.Revision == FirstRevision {
		return p == taker && a.Step == Step{Forward: 2}
	}
	return p.Role != Royal && !a.Captures && (a.Initial || a.Forward > 0 && p.isPawnLike())
}

// PassWords says after which moves a piece can be taken en passant.
func (r Revision) PassWords() string {
	if r == FirstRevision {
		return "gone two squares straight ahead, on the square that it passed"
	}
	return "passed over squares by a first move or a pawn's advance, on any of those squares"
}

// isPawnLike reports whether a piece is the pawn, or takes en passant and never retreats.
func (p *Piece) isPawnLike() bool {
	retreats := func(move Move) bool {
		return slices.ContainsFunc(move[0].steps, func(s Step) bool { return s.Forward < 0 })
	}
	return p.Role == Pawn || p.TakesEnPassant() && !p.hasMove(retreats)
}
