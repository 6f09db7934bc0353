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
		if n := royals.count(); n != 1 {
			name, letter := v.Piece(Royal).Name, v.Letter(PieceOf(side, Royal))
			return fmt.Errorf("%s has %d %ss (%c), want 1", v.sideName(side), n, name, letter)
		}
		p.royal[side] = royals.first()
		if strays := p.side(side).and(p.kind(Pawn)).without(v.pawnSquares[side]); strays.any() {
			pawn := v.Piece(Pawn).Name
			return fmt.Errorf("%s cannot have a %s on %s in this game", v.sideName(side), pawn, strays.first())
		}
	}
	return nil
}

// checkTurn is the second. It works out what the side to move faces.
func (p *Position) checkTurn(v *Variant) error {
	if waiting := p.turn.Other(); p.attackers(p.royal[waiting], p.turn, p.occupied()).any() {
		return fmt.Errorf("side to move: %s has just moved but is in check", v.sideName(waiting))
	}
	return p.admit()
}
