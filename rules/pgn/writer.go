package pgn

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sparchess/spar/rules"
)

// lineWidth is the longest line that the standard's export format allows.
const lineWidth = 79

// Write writes a game and the blank line after it, in one call to w.
//
// The standard's seven tags come first, with "?" for those that the game lacks.
// The Result, Variant, SetUp and FEN tags are taken from game.Result and
// game.Start, unless the game's own say the same. Chess needs no Variant tag, and a
// game from a file has a VariantID too. Nothing in a tag's value or a comment can
// break out of it. An illegal move is an error, and then nothing is written.
func Write(w io.Writer, game *Game) error {
	var out moveText
	for _, tag := range exportTags(game) {
		if !isTagName(tag.Name) {
			return fmt.Errorf("%q cannot be the name of a PGN tag", tag.Name)
		}
		fmt.Fprintf(&out, "[%s \"%s\"]\n", tag.Name, tagEscaper.Replace(blankControls(tag.Value)))
	}
	out.WriteByte('\n')
	if err := out.line(game.Start, game.Comment, game.Moves, false); err != nil {
		return err
	}
	out.word(game.Result.String())
	out.WriteString("\n\n")
	_, err := w.Write(out.Bytes())
	return err
}

var tagEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func blankControls(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text // with any bytes that are not UTF-8
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func exportTags(game *Game) Tags {
	tags := Tags{
		{"Event", "?"}, {"Site", "?"}, {"Date", "????.??.??"}, {"Round", "?"},
		{"White", "?"}, {"Black", "?"}, {"Result", game.Result.String()},
	}
	variant := game.Start.Variant()
	if variant.Info().Chess960 {
		tags.Set("Variant", chess960Tag)
	} else if variant.String() != chessName {
		tags.Set("Variant", variant.String())
	}
	if !variant.Info().BuiltIn {
		tags.Set(idTag, variant.ID())
	}
	usual := variant.Start()
	isUsual := game.Start.FEN() == usual.FEN()
	if !isUsual || variant.Info().Chess960 {
		tags.Set("SetUp", "1")
		tags.Set("FEN", game.Start.FEN())
	}
	for _, tag := range game.Tags {
		if isStillTrue(tag, game, tags.Get("FEN") != "") {
			tags.Set(tag.Name, tag.Value)
		}
	}
	return tags
}

// isStillTrue reports whether a game's own tag agrees with its start, and so may keep its spelling.
func isStillTrue(tag Tag, game *Game, needsFEN bool) bool {
	variant := game.Start.Variant()
	isStart := func(fen string) bool {
		position, err := variant.ParseFEN(fen)
		return err == nil && position.FEN() == game.Start.FEN()
	}
	switch strings.ToLower(tag.Name) {
	case "result", "variantid":
		return false
	case "variant":
		named, _ := variantOf(tag.Value, variant) // an unknown game is not this one
		return named == variant && strings.TrimSpace(tag.Value) != ""
	case "fen":
		return isStart(tag.Value)
	case "setup":
		return (tag.Value == "1") == (needsFEN || isStart(game.Tags.Get("FEN")))
	}
	return true
}

// moveText gathers words into lines.
type moveText struct {
	bytes.Buffer
	column int
	prefix string // joined to the next word
}

func (t *moveText) word(word string) {
	word, t.prefix = t.prefix+word, ""
	// One column is kept for the parenthesis that may close a variation.
	if t.column > 0 && t.column+1+len(word) >= lineWidth {
		t.WriteByte('\n')
		t.column = 0
	} else if t.column > 0 {
		t.WriteByte(' ')
		t.column++
	}
	t.WriteString(word)
	t.column += len(word)
}

// comment writes a comment, and keeps a short one on one line for the sake of
// the scripts that search for scores.
func (t *moveText) comment(text string) {
	text = joinWords(blankControls(text))
	if text == "" {
		return
	}
	text = "{" + strings.NewReplacer("{", "(", "}", ")").Replace(text) + "}"
	if len(text) < lineWidth-1 {
		t.word(text)
		return
	}
	for word := range strings.FieldsSeq(text) {
		t.word(word)
	}
}

// line writes a line of play from position.
func (t *moveText) line(position rules.Position, comment string, moves []Move, isVariation bool) error {
	t.comment(comment)
	interrupted := true // so the second player's move needs its number
	for _, move := range moves {
		passes := move.Move == rules.NoMove && isVariation && !position.Forced()
		if !passes && !slices.Contains(position.LegalMoves(), move.Move) {
			return fmt.Errorf("%s is not a legal move in %s", move.Move, position.FEN())
		}
		number := ""
		if position.Turn() == rules.First {
			number = strconv.Itoa(position.MoveNumber()) + ". "
		} else if interrupted {
			number = strconv.Itoa(position.MoveNumber()) + "... "
		}
		t.word(number + notation(&position, move.Move))
		if err := t.annotations(position, move); err != nil {
			return err
		}
		interrupted = move.Comment != "" || len(move.Variations) > 0
		Play(&position, move.Move)
	}
	return nil
}

func (t *moveText) annotations(before rules.Position, move Move) error {
	for _, nag := range move.NAGs {
		t.word("$" + strconv.Itoa(int(nag)))
	}
	t.comment(move.Comment)
	for _, variation := range move.Variations {
		if len(variation.Moves) == 0 && joinWords(blankControls(variation.Comment)) == "" {
			continue
		}
		t.prefix = "("
		if err := t.line(before, variation.Comment, variation.Moves, true); err != nil {
			return err
		}
		t.WriteByte(')')
		t.column++
	}
	return nil
}
