package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// The limits of the reader, far above any real file.
const (
	// MaxLineBytes is the longest line.
	MaxLineBytes = textin.MaxLineBytes
	// MaxGameBytes is the most text in one game.
	MaxGameBytes = 4 << 20
	// MaxNesting is how deep variations may lie within variations.
	MaxNesting = 255
)

// Options adjust a Reader. The zero value reads PGN as its standard says.
type Options struct {
	// Variant is that of a game without a Variant tag. Nil means chess.
	Variant *rules.Variant
	// SkipMoves reads only each game's Tags, Result, Unchecked, BookPlies and Line. It is
	// faster, and works for games that Spar does not play.
	SkipMoves bool
	// SkipVariations passes over variations, so that a fault in one does no harm.
	SkipVariations bool
}

// A Reader reads the games of a PGN file one by one.
type Reader struct {
	lexer
	options Options
	started bool

	// These belong to the current game.
	fault     *Error // its first
	unchecked []string
	bookPlies int
}

// NewReader returns a reader of r, which its errors call name.
func NewReader(name string, r io.Reader, options Options) *Reader {
	return &Reader{lexer: lexer{lines: textin.NewLines(name, r)}, options: options}
}

// Games yields the games of r, which errors call name. A bad game is an [*Error],
// and the games after it follow. Any other error is the last.
func Games(name string, r io.Reader, options Options) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		reader := NewReader(name, r, options)
		for {
			game, err := reader.Read()
			if errors.Is(err, io.EOF) || !yield(game, err) {
				return
			}
			if err != nil && !errors.As(err, new(*Error)) {
				return
			}
		}
	}
}

// Read returns the next game, or io.EOF after the last. After an [*Error] the
// next call goes on with the following game.
func (r *Reader) Read() (*Game, error) {
	if !r.started {
		r.started = true
		r.advance()
	}
	r.gameBytes, r.fault, r.unchecked, r.bookPlies = 0, nil, nil, 0

	game := &Game{Comment: r.readComments(), Line: r.token.line}
	if r.token.kind == endOfFile && r.err == nil {
		return nil, io.EOF
	}
	r.readTags(game)
	comment, moves := r.readMoves(game.Start, 0)
	game.Comment, game.Moves, game.Unchecked = joinComments(game.Comment, comment), moves, r.unchecked
	game.BookPlies = r.bookPlies
	if r.err != nil {
		return nil, r.err
	}
	r.readResult(game)
	if r.fault != nil {
		return nil, r.fault
	}
	return game, nil
}

// fail records the game's first fault. Reading goes on, without regard to the
// moves, to find where the next game begins.
func (r *Reader) fail(line int, err error) {
	if r.fault == nil {
		r.fault = &Error{File: r.lines.Name(), Line: line, Err: err}
	}
}

func (r *Reader) readComments() (text string) {
	var comments []string
	for ; r.token.kind == commentToken; r.advance() {
		comments = append(comments, r.token.text)
	}
	return joinComments(comments...)
}

func joinComments(comments ...string) string {
	return joinWords(strings.Join(comments, " "))
}

// readTags reads the tags and sets up the start position that they describe.
func (r *Reader) readTags(game *Game) {
	if r.token.kind == tagToken {
		game.Comment = "" // it was a title, or belonged to the game before
	}
	lineOf := map[string]int{}
	for ; r.token.kind == tagToken || r.token.kind == faultToken; r.advance() {
		if r.token.kind == faultToken {
			r.fail(r.token.line, errors.New(r.token.text))
			continue
		}
		// A name that comes again opens the next game: this one has no move text.
		name := strings.ToLower(r.token.name)
		if first := lineOf[name]; first != 0 {
			if first == game.Line || name == "fen" {
				break
			}
			continue
		}
		lineOf[name] = r.token.line
		game.Tags = append(game.Tags, Tag{r.token.name, r.token.text})
	}
	if r.options.SkipMoves {
		return
	}

	variant, err := variantOf(cmp.Or(game.Tags.Get(idTag), game.Tags.Get("Variant")), r.options.Variant)
	if err != nil {
		r.fail(cmp.Or(lineOf["variantid"], lineOf["variant"]), err)
		return
	}
	game.Start = variant.Start()
	if fen := strings.TrimRight(game.Tags.Get("FEN"), "; "); fen != "" {
		game.Start, err = parseStart(variant, r.options.Variant, fen)
		if err != nil {
			r.fail(lineOf["fen"], err)
		}
	}
}

// bookMark matches a comment that calls its move a book move, as runners and GUIs write it.
var bookMark = regexp.MustCompile(`^\W{0,3}(?i:book)\b`)

// readMoves reads a line of play from position, up to the token that ends it.
func (r *Reader) readMoves(position rules.Position, depth int) (comment string, moves []Move) {
	var before rules.Position // the last move was played here
	ignoring := r.options.SkipMoves
	for begun := false; ; {
		next := r.token
		if r.endsLine(depth, begun) {
			return comment, moves
		}
		if next.kind == commentToken {
			if depth == 0 && bookMark.MatchString(next.text) {
				r.bookPlies = len(moves) + len(r.unchecked)
			}
			target := &comment
			if len(moves) > 0 {
				target = &moves[len(moves)-1].Comment
			}
			*target = joinComments(*target, r.readComments())
			continue
		}
		r.advance()
		begun = begun || next.kind == moveToken
		ignoring = ignoring || r.fault != nil
		skipsVariations := ignoring || r.options.SkipVariations

		switch {
		case next.kind == faultToken:
			r.fail(next.line, errors.New(next.text))
		case next.kind == closeVariation:
			r.fail(next.line, errors.New(") closes nothing"))
		case next.kind == openVariation && (skipsVariations || len(moves) == 0 || depth == MaxNesting):
			r.skipVariation(next.line, depth, skipsVariations)
		case next.kind == moveToken && r.options.SkipMoves:
			r.unchecked = append(r.unchecked, next.text)
		case ignoring:
		case next.kind == openVariation:
			last := &moves[len(moves)-1]
			last.Variations = append(last.Variations, r.readVariation(before, next.line, depth+1))
		case next.kind == nagToken && len(moves) > 0:
			last := &moves[len(moves)-1]
			last.NAGs = append(last.NAGs, next.nag)
		case next.kind == moveToken:
			move, err := parseMove(&position, next.text, depth > 0)
			if err != nil {
				r.fail(next.line, fmt.Errorf("move %d of %s: %w", position.MoveNumber(), position.Variant(), err))
				continue
			}
			moves = append(moves, Move{Move: move})
			before = position
			Play(&position, move)
		}
	}
}

// endsLine reports whether the next token ends a line of play, in which a move
// may have been seen.
func (r *Reader) endsLine(depth int, begun bool) bool {
	switch r.token.kind {
	case endOfFile, tagToken:
		return true
	case closeVariation:
		return depth > 0
	case resultToken:
		return depth == 0
	case firstMoveNumber:
		// Books typed by hand list lines with neither tags nor results.
		return depth == 0 && begun
	default:
		return false
	}
}

func (r *Reader) readVariation(position rules.Position, openedAt, depth int) Variation {
	comment, moves := r.readMoves(position, depth)
	if r.token.kind == closeVariation {
		r.advance()
	} else {
		r.fail(openedAt, errOpenVariation)
	}
	return Variation{Comment: comment, Moves: moves}
}

var (
	errOpenVariation = errors.New("variation has no closing )")
	errTooDeep       = fmt.Errorf("variations are nested more than %d deep", MaxNesting)
)

// skipVariation passes over a variation that is not wanted or cannot be read.
func (r *Reader) skipVariation(openedAt, depth int, unwanted bool) {
	switch {
	case unwanted:
	case depth == MaxNesting:
		r.fail(openedAt, errTooDeep)
	default:
		r.fail(openedAt, errors.New("variation follows no move"))
	}
	for open := 1; open > 0; r.advance() {
		switch r.token.kind {
		case openVariation:
			open++
			if depth+open > MaxNesting {
				r.fail(openedAt, errTooDeep)
			}
		case closeVariation:
			open--
		case endOfFile, tagToken:
			r.fail(openedAt, errOpenVariation)
			return
		}
	}
}

// readResult takes the result from the end of the moves or from the tag.
func (r *Reader) readResult(game *Game) {
	game.Result, _ = parseResult(strings.TrimSpace(game.Tags.Get("Result")))
	if r.token.kind != resultToken {
		return
	}
	switch ending, _ := parseResult(r.token.text); {
	case game.Result == rules.InPlay:
		game.Result = ending
	case ending != rules.InPlay && ending != game.Result:
		r.fail(r.token.line, fmt.Errorf("the moves end in %s, but the Result tag says %s", ending, game.Result))
	}
	r.advance()
}
