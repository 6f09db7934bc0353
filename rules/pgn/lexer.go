package pgn

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	tagToken
	moveToken
	firstMoveNumber // a "1." that opens a line; other move numbers are dropped
	commentToken
	nagToken
	openVariation
	closeVariation
	resultToken
	faultToken // text says what is wrong
)

type token struct {
	kind tokenKind
	line int
	name string // of a tag
	text string
	nag  NAG
}

// A lexer splits PGN into tokens, with one token of look-ahead.
type lexer struct {
	lines *textin.Lines
	token token // the next to be used

	rest        string // what is left of the current line
	atLineStart bool
	gameBytes   int   // read since the parser last began a game
	err         error // ends the file
}

// advance moves to the next token.
func (l *lexer) advance() {
	for l.skipSpace() {
		line := l.lines.Number()
		next, ok := l.scan()
		l.atLineStart = false
		if ok {
			l.token, l.token.line = next, line
			return
		}
	}
	l.token = token{kind: endOfFile, line: l.lines.Number()}
}

// skipSpace moves to the start of a token, and reports false at the end of the file.
func (l *lexer) skipSpace() bool {
	for {
		l.rest = strings.TrimLeftFunc(l.rest, unicode.IsSpace)
		if l.rest != "" {
			return true
		}
		if !l.nextLine() {
			return false
		}
		// The standard's escape line, and the remark that people write by habit.
		if strings.HasPrefix(l.rest, "%") || strings.HasPrefix(l.rest, "# ") {
			l.rest = ""
		}
	}
}

func (l *lexer) nextLine() bool {
	l.rest = ""
	if l.err != nil {
		return false
	}
	if !l.lines.Scan() {
		l.err = l.lines.Err()
		return false
	}
	l.gameBytes += len(l.lines.Bytes()) + 1
	if l.gameBytes > MaxGameBytes {
		l.err = l.lines.Errorf("game is longer than %d bytes", MaxGameBytes)
		return false
	}
	l.rest, l.atLineStart = l.lines.Text(), true
	return true
}

// take removes and returns the first n bytes of the line.
func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// takeWhile removes and returns the leading characters that are in the set.
func (l *lexer) takeWhile(set string) string {
	return l.take(len(l.rest) - len(strings.TrimLeft(l.rest, set)))
}

// scan reads what stands at the start of the line, and reports false if it means nothing.
func (l *lexer) scan() (token, bool) {
	switch l.rest[0] {
	case '[':
		return l.scanTag(), true
	case '{':
		return l.scanComment(), true
	case ';':
		return token{kind: commentToken, text: joinWords(l.take(len(l.rest))[1:])}, true
	case '(':
		return token{kind: openVariation, text: l.take(1)}, true
	case ')':
		return token{kind: closeVariation, text: l.take(1)}, true
	case '}', ']':
		return fault("%s closes nothing", l.take(1)), true
	case '$':
		l.take(1)
		number := l.takeWhile(digits)
		nag, err := strconv.ParseUint(number, 10, 8)
		if err != nil {
			return fault("$%s is not an annotation glyph, want $0 to $255", number), true
		}
		return token{kind: nagToken, nag: NAG(nag)}, true
	case '!', '?':
		nag, ok := glyphs[l.takeWhile("!?")]
		return token{kind: nagToken, nag: nag}, ok
	default:
		return l.scanWord()
	}
}

const digits = "0123456789"

// scanWord reads a result, a move number, a sign such as +- or a move.
func (l *lexer) scanWord() (token, bool) {
	end := strings.IndexFunc(l.rest, endsWord)
	if end < 0 {
		end = len(l.rest)
	}
	word := l.rest[:end]
	if _, ok := parseResult(word); ok {
		return token{kind: resultToken, text: l.take(end)}, true
	}
	if isMoveNumber(word) {
		number := l.takeWhile(digits)
		dots := strings.TrimSpace(l.takeWhile(".… "))
		return token{kind: firstMoveNumber}, l.atLineStart && number == "1" && dots == "."
	}
	l.take(end)
	if nag, ok := glyphs[word]; ok {
		return token{kind: nagToken, nag: nag}, true
	}
	return token{kind: moveToken, text: word}, word != "e.p."
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]{}();$!?", r) }

// isMoveNumber reports whether a word is a number, or opens with a number and dots.
func isMoveNumber(word string) bool {
	after := strings.TrimLeft(word, digits)
	if after == "" {
		return word != "0000" // a null move
	}
	return after[0] == '.' || strings.HasPrefix(after, "…")
}

// scanTag reads [Name "value"]. Many programs forget to escape a quote or a
// backslash, so the value ends only at a quote that the bracket follows.
func (l *lexer) scanTag() token {
	name, quoted, _ := strings.Cut(l.rest[1:], `"`)
	name = strings.TrimSpace(name)
	whole := l.take(len(l.rest))
	var value strings.Builder
	for i := 0; isTagName(name) && i < len(quoted); i++ {
		if quoted[i] == '"' {
			if rest, closed := strings.CutPrefix(strings.TrimLeft(quoted[i+1:], " \t"), "]"); closed {
				l.rest = rest
				return token{kind: tagToken, name: name, text: value.String()}
			}
		}
		if after := quoted[i+1:]; quoted[i] == '\\' && strings.IndexAny(after, `\"`) == 0 && after != `"]` {
			i++
		}
		value.WriteByte(quoted[i])
	}
	return fault(`%.60q is not a tag, want [Name "value"]`, whole)
}

func isTagName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_+#=:-", r)
	})
}

// scanComment reads a comment in braces, which may run over many lines.
func (l *lexer) scanComment() token {
	l.take(1)
	var earlier strings.Builder
	for {
		text, rest, closed := strings.Cut(l.rest, "}")
		if closed {
			l.rest = rest
			return token{kind: commentToken, text: joinWords(earlier.String() + text)}
		}
		earlier.WriteString(text + " ")
		// A comment that is left open must not swallow the games after it.
		if !l.nextLine() || text == "" && strings.HasPrefix(l.rest, `[Event "`) {
			return fault("comment has no closing }")
		}
	}
}

func fault(format string, args ...any) token {
	return token{kind: faultToken, text: fmt.Sprintf(format, args...)}
}

// joinWords reduces all white space to single blanks between words.
func joinWords(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// glyphs are the marks that people write for a NAG. It is never modified.
var glyphs = map[string]NAG{
	"!": Good, "?": Mistake, "!!": Brilliant, "??": Blunder, "!?": Interesting, "?!": Dubious,
	"=": 10, "∞": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15,
	"+/-": 16, "±": 16, "-/+": 17, "∓": 17, "+-": 18, "-+": 19,
}

// parseResult reads a result in the standard's spelling or a typesetter's.
func parseResult(text string) (rules.Result, bool) {
	switch strings.ReplaceAll(text, "–", "-") {
	case "1-0", "1:0":
		return rules.FirstWins, true
	case "0-1", "0:1":
		return rules.SecondWins, true
	case "1/2-1/2", "1/2", "½-½", "½:½", "0.5-0.5":
		return rules.Draw, true
	default:
		return rules.InPlay, text == "*"
	}
}
