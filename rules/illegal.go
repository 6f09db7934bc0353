package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// Why a move is not legal, in words.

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
		var choices []string
		for _, m := range legal {
			if samePath(m) && m.IsPromotion() {
				choices = append(choices, v.Piece(p.Promotion(m)).Name)
			}
		}
		if choices == nil {
			return "that move does not promote"
		}
		verb := "must"
		if slices.ContainsFunc(legal, func(m Move) bool { return samePath(m) && !m.IsPromotion() }) {
			verb = "can only"
		}
		promoter, _ := p.Promoter(legal[i])
		return fmt.Sprintf("the %s %s become a %s, as in %s",
			v.Piece(promoter.Kind()).Name, verb, gamefile.Choices(choices), legal[i])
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
	royal := cmp.Or(d.pieces[Royal].Name, "royal piece")
	if threats := p.goalThreats(); threats.any() {
		return fmt.Sprintf("the %s on %s threatens %s, and must be captured without leaving the %s in check",
			d.pieces[p.At(threats.first()).Kind()].Name, threats.first(), d.goalName, royal)
	}
	if m.isSwap() && p.inCheck {
		return fmt.Sprintf("the %s is in check, and no swap is allowed then", royal)
	}
	if g := d.custom; g != nil {
		after := *p
		after.place(m)
		line, aligned := after.lineToRoyal(after.royal[First], Second)
		switch {
		case after.isBlownUp(p.turn):
			return fmt.Sprintf("it would blow up its own %s", royal)
		case g.royalsApart && aligned && !line.meets(after.occupied()):
			return fmt.Sprintf("the two %ss would face each other", royal)
		case p.leavesCheck(m):
		case p.mustCapture && !m.IsCapture():
			return "a player who can capture must"
		case g.noChecks:
			return "no move may give check"
		}
	}
	return fmt.Sprintf("it would leave the %s in check", royal)
}

func (p *Position) whyNoDrop(piece Piece, m Move) string {
	v, g, to := p.Variant(), p.design.custom, m.To()
	name, perFile := v.Piece(piece.Kind()).Name, g.perFile[piece.Kind()]
	switch {
	case len(p.LegalMoves()) == 0:
		return "the game is over by " + string(p.ending().Termination)
	case p.Held(piece) == 0:
		return fmt.Sprintf("%s has no %s in hand", v.sideName(p.turn), name)
	case p.At(to) != NoPiece:
		return fmt.Sprintf("%s is not empty", to)
	case !g.dropSquares[piece].has(to) || perFile == 0:
		return fmt.Sprintf("a %s may not be dropped on %s", name, to)
	case perFile > 0 && !p.openFiles(piece, perFile).has(to):
		return fmt.Sprintf("%s may have no more %ss on that file", v.sideName(p.turn), name)
	case !p.leavesCheck(m) && !g.dropsCheck && p.givesCheck(m):
		return "a drop may not give check"
	case !p.leavesCheck(m) && g.neverMate.has(piece.Kind()) && p.dropMates(m):
		return fmt.Sprintf("a %s may not be dropped to give mate", name)
	default:
		return p.whyUnsafe(m)
	}
}
