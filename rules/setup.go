package rules

import "fmt"

// Without returns the position with the pieces on some squares taken off, if the
// game allows what is left. Castling and en passant rights go too, since the
// pieces that they need may be gone.
func (p *Position) Without(squares ...Square) (Position, error) {
	v, left := p.Variant(), *p
	left.revokeCastling(left.castling)
	left.clearPass()
	for _, s := range squares {
		if s < MaxSquares && left.At(s) != NoPiece {
			left.take(s)
			left.markPromoted(s, false)
		}
	}
	if err := left.checkArmies(v); err != nil {
		return Position{}, err
	}
	if err := left.checkTurn(v); err != nil {
		return Position{}, err
	}
	return left, nil
}

// checkArmies is the first of two checks that make a set-up a position. It finds the royal pieces.
func (p *Position) checkArmies(v *Variant) error {
	for side := First; side <= Second; side++ {
		royals := p.side(side).and(p.kind(Royal))
		p.royal[side] = noSquare
		if n := royals.count(); n == 1 {
			p.royal[side] = royals.first()
		} else if n > 1 || p.game != custom || !p.design.custom.mayLackRoyal[side] {
			name, letter := v.Piece(Royal).Name, v.Letter(PieceOf(side, Royal))
			return fmt.Errorf("%s has %d %ss (%s), want 1", v.sideName(side), n, name, letter)
		}
		if strays := p.side(side).and(p.kind(Pawn)).without(v.pawnSquares[side]); strays.any() {
			pawn := v.Piece(Pawn).Name
			return fmt.Errorf("%s cannot have a %s on %s in this game", v.sideName(side), pawn, strays.first())
		}
	}
	return nil
}

// checkTurn is the second. It works out what the side to move faces.
func (p *Position) checkTurn(v *Variant) error {
	if waiting := p.turn.Other(); p.checked(waiting).any() {
		return fmt.Errorf("side to move: %s has just moved but is in check", v.sideName(waiting))
	}
	return p.admit()
}

// Checked returns the royal pieces of the side to move that are in check.
func (p *Position) Checked() SquareSet { return p.checked(p.turn) }

func (p *Position) checked(side Side) SquareSet {
	if p.game == custom {
		return p.customChecked(side)
	}
	if royal := p.royal[side]; p.attackers(royal, side.Other(), p.occupied()).any() {
		return only(royal)
	}
	return SquareSet{}
}
