package diagram

import (
	"cmp"
	"fmt"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A Path is what a move does on the board.
type Path struct {
	Steps  []step     `json:"steps,omitempty"` // the mover's, then its partner's
	Victim *Square    `json:"victim,omitempty"`
	Taken  string     `json:"taken,omitempty"` // the victim's letter
	Blast  []casualty `json:"blast,omitempty"` // all that an explosion removes
}

type casualty struct {
	Square Square `json:"square"`
	Letter string `json:"letter"`
}

type step struct {
	From Square `json:"from"`
	To   Square `json:"to"`
}

// NewPath returns the path of a legal move.
func NewPath(position *rules.Position, move rules.Move) Path {
	variant := position.Variant()
	if move.IsDrop() {
		return Path{Steps: []step{{placeInHand(variant, position.Mover(move)), SquareOf(variant, move.To())}}}
	}
	path := Path{Steps: []step{{SquareOf(variant, move.From()), SquareOf(variant, move.To())}}}
	if from, to, paired := move.Partner(); paired {
		path.Steps = append(path.Steps, step{SquareOf(variant, from), SquareOf(variant, to)})
	}
	if move.IsCapture() {
		path.Victim = new(SquareOf(variant, move.Victim()))
		path.Taken = variant.Letter(position.At(move.Victim()))
	}
	if move.IsCapture() && variant.Info().Explosive {
		for square := range position.Taken(move).All() {
			path.Blast = append(path.Blast, casualty{SquareOf(variant, square), variant.Letter(position.At(square))})
		}
	}
	return path
}

// A Ply is a position and the move that led to it, if any.
type Ply struct {
	FEN   string `json:"fen"`
	Move  string `json:"move,omitempty"` // in SAN, with its number
	Story string `json:"story,omitempty"`
	Lead  string `json:"lead,omitempty"`
	// Held counts the pieces in hand by their letters, and Checks says what each side has yet to give.
	Held   map[string]int `json:"held,omitempty"`
	Checks []string       `json:"checks,omitempty"`
	// Alarms are the squares of a royal piece in check and of pieces that threaten to win.
	Alarms []Square `json:"alarms,omitempty"`
	Path
}

// Start returns the ply of a position that no move led to.
func Start(position *rules.Position) Ply {
	variant, ply := position.Variant(), Ply{FEN: position.FEN()}
	if variant.Info().HasLead {
		ply.Lead = "Points from captures: " + cmp.Or(words.Lead(position), "level") + "."
	}
	ply.Held = map[string]int{}
	for side := rules.First; side <= rules.Second; side++ {
		for _, held := range words.Hand(position, side) {
			ply.Held[variant.Letter(held.Piece)] = held.Count
		}
		if variant.Info().Checks > 0 {
			ply.Checks = append(ply.Checks, words.ChecksToWin(position, side))
		}
	}
	for _, square := range words.Alarms(position) {
		ply.Alarms = append(ply.Alarms, SquareOf(variant, square))
	}
	return ply
}

// After returns the ply that a legal move makes. NoMove is an annotator's null move.
func After(position *rules.Position, move rules.Move) Ply {
	if move == rules.NoMove {
		return afterPass(*position)
	}
	after := *position
	after.Play(move)
	ply := Start(&after)
	ply.Move = position.Line(move)
	ply.Story = words.Capitalize(words.Move(position, move)) + "."
	ply.Path = NewPath(position, move)
	return ply
}

func afterPass(position rules.Position) Ply {
	move := fmt.Sprintf("%d%s --", position.MoveNumber(), [2]string{".", "..."}[position.Turn()])
	story := fmt.Sprintf("Suppose that %s could pass.", position.Variant().Info().Sides[position.Turn()])
	pgn.Play(&position, rules.NoMove)
	ply := Start(&position)
	ply.Move, ply.Story = move, story
	return ply
}
