package board

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A record is a game with its variations, as the page keeps it.
type record struct {
	Variant string `json:"variant"`
	rules.Definition
	FEN  string   `json:"fen"`
	Tags pgn.Tags `json:"tags"`
	// Result is one that was pasted, or a resignation. Otherwise the rules give it.
	Result string `json:"result"`
	// Nodes begin with the start, which has no move. Each follows its parent, and
	// a parent's first child continues its line.
	Nodes []node `json:"nodes"`
	// Last is the node at which the main line ends. What follows it is analysis.
	Last int `json:"last"`
	// Movers holds the levels that have moved for each side in play, with 0 for a person.
	Movers [2][]int `json:"movers"`
	// Pasted is set for a game or a position that came from a text.
	Pasted bool `json:"pasted"`
}

type node struct {
	Parent int    `json:"parent"`
	Move   string `json:"uci"`
	// Preface is the comment before the first move of a variation.
	Preface string `json:"preface,omitempty"`
	Comment string `json:"comment,omitempty"`
	NAGs    []int  `json:"nags,omitempty"`
	// Given marks what came with a pasted game, and so goes only if the user deletes it.
	Given bool `json:"given,omitempty"`
}

var errTooLong = fmt.Errorf("the board holds at most %d moves, variations included", maxMoves)

// newRecord returns the record of a game that was begun on the board.
func newRecord(game *pgn.Game) (record, error) {
	variant := game.Start.Variant()
	r := record{
		Variant: variant.String(), Definition: variant.Definition(), FEN: game.Start.FEN(),
		Tags: append(pgn.Tags{}, game.Tags...), Result: game.Result.String(), Nodes: []node{{Comment: game.Comment}},
	}
	moves, analysis := play.CutAnalysis(game.Moves)
	r.Last = r.addLine(0, pgn.Variation{Moves: moves})
	r.addLine(r.Last, pgn.Variation{Moves: analysis})
	if len(r.Nodes) > 1+maxMoves {
		return record{}, errTooLong
	}
	return r, nil
}

// pastedRecord returns the record of a game or a position that came from a text.
func pastedRecord(game *pgn.Game) (record, error) {
	r, err := newRecord(game)
	r.Pasted = true
	for i := range r.Nodes {
		r.Nodes[i].Given = len(game.Tags) > 0 || len(game.Moves) > 0
	}
	return r, err
}

// addLine returns the node at which the line ends.
func (r *record) addLine(parent int, line pgn.Variation) int {
	for _, move := range line.Moves {
		index := len(r.Nodes)
		r.Nodes = append(r.Nodes, node{
			Parent: parent, Move: move.Move.String(), Preface: line.Comment,
			Comment: move.Comment, NAGs: convert[int](move.NAGs),
		})
		for _, variation := range move.Variations {
			if len(variation.Moves) == 0 { // a remark in parentheses
				r.Nodes[index].Comment = joinComments(r.Nodes[index].Comment, variation.Comment)
			}
			r.addLine(parent, variation)
		}
		parent, line.Comment = index, ""
	}
	return parent
}

// convert turns glyphs into numbers or back, since JSON would take a slice of glyphs for bytes.
func convert[To, From int | pgn.NAG](glyphs []From) (converted []To) {
	for _, glyph := range glyphs {
		converted = append(converted, To(glyph))
	}
	return converted
}

// A tree is a record whose moves have been checked. Its slices go by node.
type tree struct {
	record
	moves     []rules.Move
	positions []rules.Position
	children  [][]int
}

func (r record) check() (*tree, error) {
	switch {
	case len(r.Nodes) == 0:
		return nil, errors.New("the game has no start")
	case len(r.Nodes) > 1+maxMoves:
		return nil, errTooLong
	case r.Last < 0 || r.Last >= len(r.Nodes):
		return nil, errors.New("the game has no end")
	}
	variant, err := r.Restore(r.Variant)
	if err != nil {
		return nil, err
	}
	start, err := variant.ParseFEN(r.FEN)
	if err != nil {
		return nil, err
	}
	t := &tree{r, []rules.Move{rules.NoMove}, []rules.Position{start}, make([][]int, len(r.Nodes))}
	for _, n := range r.Nodes[1:] {
		if n.Parent < 0 || n.Parent >= len(t.moves) {
			return nil, fmt.Errorf("the move %q follows no other", n.Move)
		}
		position := t.positions[n.Parent]
		move, err := advance(&position, n.Move)
		if err != nil {
			return nil, err
		}
		t.children[n.Parent] = append(t.children[n.Parent], len(t.moves))
		t.moves, t.positions = append(t.moves, move), append(t.positions, position)
	}
	return t, nil
}

// advance plays a move in coordinates, or an annotator's null move.
func advance(position *rules.Position, text string) (rules.Move, error) {
	if text == rules.NoMove.String() && !position.Forced() {
		pgn.Play(position, rules.NoMove)
		return rules.NoMove, nil
	}
	move, err := position.ParseMove(text)
	if err == nil {
		position.Play(move)
	}
	return move, err
}

// line returns the play that begins with the first of some rival nodes.
func (t *tree) line(rivals []int) (line pgn.Variation) {
	for ; len(rivals) > 0; rivals = t.children[rivals[0]] {
		n := t.Nodes[rivals[0]]
		move := pgn.Move{Move: t.moves[rivals[0]], Comment: n.Comment, NAGs: convert[pgn.NAG](n.NAGs)}
		for _, rival := range rivals[1:] {
			move.Variations = append(move.Variations, t.line([]int{rival}))
		}
		// A variation that has taken the place of a deleted move brings its preface along.
		comment := &line.Comment
		if len(line.Moves) > 0 {
			comment = &line.Moves[len(line.Moves)-1].Comment
		}
		*comment = joinComments(*comment, n.Preface)
		line.Moves = append(line.Moves, move)
		if rivals[0] == t.Last {
			play.AddAnalysis(line.Moves, t.line(t.children[t.Last]))
			break
		}
	}
	return line
}

func joinComments(first, second string) string { return strings.TrimSpace(first + " " + second) }

// A description is what it takes to draw a record.
type description struct {
	Offer  variantInfo    `json:"offer"`
	Layout diagram.Layout `json:"layout"`
	Plies  []diagram.Ply  `json:"plies"` // by node
}

func describe(_ context.Context, r record) (description, error) {
	t, err := r.check()
	if err != nil {
		return description{}, err
	}
	variant := t.positions[0].Variant()
	d := description{newVariantInfo(variant), diagram.NewLayout(variant), []diagram.Ply{diagram.Start(&t.positions[0])}}
	for i, n := range r.Nodes[1:] {
		d.Plies = append(d.Plies, diagram.After(&t.positions[n.Parent], t.moves[i+1]))
	}
	return d, nil
}

// write returns a record as PGN. It adds to the tags only what has happened on the board.
func write(_ context.Context, r record) (string, error) {
	t, err := r.check()
	if err != nil {
		return "", err
	}
	main := t.line(t.children[0])
	game := &pgn.Game{
		Tags: t.Tags, Start: t.positions[0], Result: words.ParseResult(t.Result),
		Comment: joinComments(t.Nodes[0].Comment, main.Comment), Moves: main.Moves,
	}
	if !t.Nodes[0].Given {
		play.Sign(game, t.Movers)
	}
	if game.Result == rules.InPlay && !t.Nodes[t.Last].Given {
		played, err := game.Replay()
		if err != nil {
			return "", err
		}
		play.Conclude(game, played.Outcome())
	}
	var text strings.Builder
	err = pgn.Write(&text, game)
	return text.String(), err
}
