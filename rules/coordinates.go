package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// ParseMove returns the legal move written in coordinates, such as "c3d4" or
// "b8a9c". For an illegal move the error says why, and
// errors.Unwrap gives that reason alone.
func (p *Position) ParseMove(text string) (Move, error) {
	from, to, promotion, ok := p.splitCoordinates(text)
	if !ok {
		return NoMove, fmt.Errorf("%q is not a move; "+
			"want two squares of the board and any promotion letter, such as c3d4", text)
	}
	return p.findMove(text, from, to, promotion)
}

func (p *Position) splitCoordinates(text string) (from, to Square, promotion Kind, ok bool) {
	if len(text) != 4 && len(text) != 5 {
		return 0, 0, NoKind, false
	}
	v := p.Variant()
	text = strings.ToLower(text)
	if len(text) < 4 { // lower case can be shorter outside ASCII
		return 0, 0, NoKind, false
	}
	from, fromOK := v.design.parseSquare(text[:2])
	to, toOK := v.design.parseSquare(text[2:4])
	if len(text) > 4 {
		promotion = v.glyphs[text[4]].piece.Kind()
	}
	return from, to, promotion, fromOK && toOK && (len(text) == 4 || promotion != NoKind)
}

func (p *Position) findMove(text string, from, to Square, promotion Kind) (Move, error) {
	var buffer [128]Move
	castling := NoMove // of chess+960, if it is written by where the King lands and that means nothing else
	for _, m := range p.AppendMoves(buffer[:0], All) {
		switch {
		case m.From() != from || m.Promotion() != promotion:
		case m.namedSquare() == to:
			return m, nil
		case m.To() == to:
			castling = m
		}
	}
	if castling != NoMove {
		return castling, nil
	}
	return NoMove, illegalMove(text, p.whyIllegal(from, to))
}

// illegalMove returns an error that wraps its reason, so that the reason can be shown alone.
func illegalMove(text, reason string) error {
	return fmt.Errorf("illegal move %s: %w", text, errors.New(reason))
}

// whyIllegal explains why a move between two squares, as given, is not legal.
func (p *Position) whyIllegal(from, to Square) string {
	v, mover, legal := p.Variant(), p.board[from], p.LegalMoves()
	name := v.Piece(mover.Kind()).Name
	samePath := func(m Move) bool { return m.From() == from && m.To() == to }
	switch {
	case len(legal) == 0:
		return "the game is over by " + string(p.ending().Termination)
	case mover == NoPiece:
		return fmt.Sprintf("there is no piece on %s", from)
	case mover.Side() != p.turn:
		return fmt.Sprintf("the %s on %s is %s's, and %s is to move",
			name, from, v.sideName(mover.Side()), v.sideName(p.turn))
	}
	if i := slices.IndexFunc(legal, samePath); i >= 0 {
		if legal[i].Promotion() == NoKind {
			return "that move does not promote"
		}
		var choices []string
		for _, m := range legal {
			if samePath(m) {
				choices = append(choices, v.Piece(m.Promotion()).Name)
			}
		}
		promoter, _ := p.Promoter(legal[i])
		return fmt.Sprintf("the %s must become a %s, as in %s",
			v.Piece(promoter.Kind()).Name, gamefile.Choices(choices), legal[i])
	}
	// Newcomers try to land on a jump's victim, so they are told where to land instead.
	if landings := jumpLandings(legal, from, to); landings != nil {
		victim := v.Piece(p.board[to].Kind()).Name
		return fmt.Sprintf("the %s takes the %s on %s by landing on %s", name, victim, to, gamefile.Choices(landings))
	}
	moves := p.pieceMoves()
	if i := slices.IndexFunc(moves, samePath); i >= 0 {
		return p.whyUnsafe(moves[i])
	}
	return fmt.Sprintf("the %s on %s cannot go to %s. It %s", name, from, to, v.Piece(mover.Kind()).predicate())
}

// jumpLandings names the squares on which a piece can land when it takes a victim.
func jumpLandings(legal []Move, from, victim Square) (landings []string) {
	for _, m := range legal {
		if m.From() == from && m.IsCapture() && m.Victim() == victim {
			landings = append(landings, m.To().String())
		}
	}
	slices.Sort(landings)
	return slices.Compact(landings)
}

// predicate returns how a piece moves, to follow its subject in a message.
func (info PieceInfo) predicate() string {
	return strings.ToLower(info.Moves[:1]) + strings.TrimSuffix(info.Moves[1:], ".")
}

// whyUnsafe explains why a move that the piece rules allow is not legal.
func (p *Position) whyUnsafe(m Move) string {
	d := p.design
	royal := d.pieces[Royal].Name
	if threats := p.onGoal(p.turn.Other()); threats.any() {
		return fmt.Sprintf("the %s on %s threatens %s, and must be captured without leaving the %s in check",
			d.pieces[d.goalKind].Name, threats.first(), d.goalName, royal)
	}
	if m&swapFlag != 0 && p.inCheck {
		return fmt.Sprintf("the %s is in check, and no swap is allowed then", royal)
	}
	return fmt.Sprintf("it would leave the %s in check", royal)
}
