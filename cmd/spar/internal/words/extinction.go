package words

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

// A shortage is a side with so few of a kind of piece that the rule of extinction looks at its opponent.
type shortage struct {
	name           string // of the kind, or "piece" if the whole army counts
	left, opposing int
}

func shortages(position *rules.Position, side rules.Side, rule *gamefile.Extinction) (found []shortage) {
	if rule.Pieces == nil {
		found = []shortage{{"piece", army(position, side, rules.NoKind), army(position, side.Other(), rules.NoKind)}}
	}
	for _, info := range position.Variant().Pieces() {
		if slices.Contains(rule.Pieces, info.Name) {
			own, opposing := army(position, side, info.Kind), army(position, side.Other(), info.Kind)
			found = append(found, shortage{info.Name, own, opposing})
		}
	}
	return slices.DeleteFunc(found, func(s shortage) bool { return s.left > rule.Left || s.opposing < rule.Against })
}

// army counts a side's pieces of a kind, or all for NoKind, on the board and in hand.
func army(position *rules.Position, side rules.Side, kind rules.Kind) (count int) {
	for square := range position.Occupied().All() {
		if piece := position.At(square); piece == rules.PieceOf(side, cmp.Or(kind, piece.Kind())) {
			count++
		}
	}
	for _, held := range Hand(position, side) {
		if kind == rules.NoKind || held.Piece.Kind() == kind {
			count += held.Count
		}
	}
	return count
}

func (s shortage) String() string {
	if s.left == 0 {
		return fmt.Sprintf("has no %s left", s.name)
	}
	return "is down to " + units.Counted(s.left, s.name)
}

// isReprieved reports whether a side has one more move before the shortage ends the game.
func (s shortage) isReprieved(position *rules.Position, side rules.Side, rule *gamefile.Extinction) bool {
	return rule.Reply && side == position.Turn() && s.opposing == rule.Against
}

// lastChances says that the side to move is extinct, but for the reply that the rule allows.
func lastChances(position *rules.Position) (threats []string) {
	rule, turn := definition(position.Variant()).Extinction, position.Turn()
	if rule == nil {
		return nil
	}
	sides := position.Variant().Info().Sides
	for _, s := range shortages(position, turn, rule) {
		if s.isReprieved(position, turn, rule) {
			const threat = "%s %s, which ends the game unless this move leaves %s fewer than %d."
			threats = append(threats, fmt.Sprintf(threat, sides[turn], s, sides[turn.Other()], rule.Against))
		}
	}
	return threats
}

// extinct says who has run out of what. As in the rules, the side that has just moved is judged first.
func extinct(position *rules.Position, result rules.Result, rule *gamefile.Extinction) string {
	for _, side := range [2]rules.Side{position.Turn().Other(), position.Turn()} {
		for _, s := range shortages(position, side, rule) {
			if !s.isReprieved(position, side, rule) {
				return fmt.Sprintf("%s: %s %s, which in this game %s.",
					Capitalize(rule.Name), position.Variant().Info().Sides[side], s, meaningFor(side, result))
			}
		}
	}
	return Capitalize(rule.Name) + "."
}
