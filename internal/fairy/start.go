package fairy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// A start is startFen, taken apart.
type start struct {
	rows     []string
	symbols  [maxRanks][maxFiles]string // "" where it is empty
	hands    string
	turn     string
	rights   string
	passed   string
	checks   string
	counters []string
}

var (
	rankItem = regexp.MustCompile(`[0-9]{1,2}|\+?[^0-9]~?`)
	// Any of the later fields may be left out.
	laterFields = regexp.MustCompile(`^(?: ([wb])(?: ([A-Za-z]+|-)(?: ((?:[a-l][0-9])+|-))?)?)?` +
		`(?: ([0-9]\+[0-9]))?((?: [0-9]+){0,2})$`)
)

func (v *variant) readStart() (s start) {
	text := strings.Join(strings.Fields(v.settings["startFen"].value), " ")
	board, _, _ := strings.Cut(text, " ")
	fields := laterFields.FindStringSubmatch(text[len(board):])
	board, s.hands, _ = strings.Cut(board, "[")
	s.hands, s.rows = strings.Trim(s.hands, "-]"), strings.Split(board, "/")
	switch {
	case fields == nil:
		v.fail("startFen", "is no FEN")
		return s
	case strings.Contains(board, "*"):
		v.fail("startFen", "cannot be imported, since Spar does not have walls")
	case len(s.rows) != v.ranks():
		v.fail("startFen", "has %d ranks, but maxRank is %d", len(s.rows), v.ranks())
		return s
	}
	s.turn, s.rights, s.passed = fields[1], fields[2], fields[3]
	s.checks, s.counters = fields[4], strings.Fields(fields[5])
	for i, row := range s.rows {
		rank, file := len(s.rows)-1-i, 0
		for _, item := range rankItem.FindAllString(row, -1) {
			width := 1
			if _, err := fmt.Sscanf(item, "%d", &width); err != nil && file < maxFiles {
				s.symbols[rank][file] = strings.TrimSuffix(item, "~")
			}
			file += width
		}
		if file != v.files() {
			v.fail("startFen", "has %d files on rank %d, but maxFile is %d", file, rank+1, v.files())
		}
	}
	return s
}

// sideOf returns the owner of a symbol.
func sideOf(symbol string) int {
	if symbol == strings.ToUpper(symbol) {
		return 0
	}
	return 1
}

// all lists the symbols on the board and in the hands.
func (s *start) all() (symbols []string) {
	for _, rank := range s.symbols {
		symbols = append(symbols, rank[:]...)
	}
	symbols = append(symbols, strings.Split(s.hands, "")...)
	return slices.DeleteFunc(symbols, func(symbol string) bool { return symbol == "" })
}

// fen writes the start in full, for a game.
func (s *start) fen(g *gamefile.Game, rights string) string {
	board := strings.Join(s.rows, "/")
	if g.Hands != nil {
		board += "[" + s.hands + "]"
	}
	fields := []string{board, cmp.Or(s.turn, "w"), cmp.Or(rights, "-"), cmp.Or(s.passed, "-")}
	if g.Check == gamefile.Counted {
		fields = append(fields, cmp.Or(s.checks, "1+1"))
	}
	return strings.Join(slices.Concat(fields, s.counters, []string{"0", "1"}[len(s.counters):]), " ")
}

// symmetry returns the first that maps the occupied squares of one army, with their pieces, onto
// the other's. If none does, the game is taken to be like chess.
func (c *converter) symmetry() string {
	for _, symmetry := range []string{gamefile.Reflection, gamefile.HalfTurn, gamefile.SideBySide} {
		g := gamefile.Game{Files: c.files(), Ranks: c.ranks(), Symmetry: symmetry}
		misfits := c.where(func(_, file, rank int) bool {
			seenFile, seenRank := g.Seen(file, rank)
			a, b := c.start.symbols[rank][file], c.start.symbols[seenRank][seenFile]
			return !strings.EqualFold(a, b) || a != "" && a == b
		})
		if misfits.isEmpty() && (symmetry != gamefile.SideBySide || c.lacksDirection()) {
			return symmetry
		}
	}
	return gamefile.Reflection
}

// lacksDirection reports whether every piece moves backward as it does forward.
func (c *converter) lacksDirection() bool {
	for _, k := range c.kinds {
		for s, most := range k.strokes {
			s.Forward = -s.Forward
			if back, has := k.strokes[s]; !has || back != most || s.initial {
				return false
			}
		}
	}
	return true
}

// castling returns the rights of the start that Fairy-Stockfish would grant, and sets the rule.
func (c *converter) castling() (rights string) {
	if !c.flag("castling") {
		return ""
	}
	for _, letter := range strings.Trim(c.start.rights, "-") {
		if !strings.ContainsRune("KQkq", letter) {
			c.fail("startFen", "names a castling right by its file, which Spar has only in chess+960")
			return ""
		}
		rule, granted := c.castlingRight(sideOf(string(letter)), letter == 'K' || letter == 'k')
		if !granted {
			continue
		}
		if old := c.game.Castling; old != nil && (old.By != rule.By || !slices.Equal(old.With, rule.With)) {
			c.fail("castlingRookPieces", "and castlingKingPiece must be the same for both sides")
		}
		c.game.Castling, rights = rule, rights+string(letter)
	}
	return rights
}

func (c *converter) castlingRight(side int, short bool) (_ *gamefile.Castling, granted bool) {
	rank := c.relativeRank(side, c.number("castlingRank", 1, c.ranks())-1)
	kingKey, rookKey := "castlingKingPiece"+sideNames[side], "castlingRookPieces"+sideNames[side]
	var kings, rooks []int
	for file, symbol := range c.start.symbols[rank] {
		if k := c.kindOf(symbol); k != nil && sideOf(symbol) == side && c.has(kingKey, k.slot) {
			kings = append(kings, file)
		} else if k != nil && sideOf(symbol) == side && c.has(rookKey, k.slot) {
			rooks = append(rooks, file)
		}
	}
	if kings == nil || rooks == nil {
		return nil, false
	}
	by := c.kindOf(c.start.symbols[rank][kings[0]])
	left, right := c.file("castlingQueensideFile"), c.file("castlingKingsideFile")
	rook, landing, bound := rooks[0], left, "castlingRookQueensideFile"
	if short {
		rook, landing, bound = rooks[len(rooks)-1], right, "castlingRookKingsideFile"
	}
	switch {
	case len(kings) > 1:
		c.fail(kingKey, "stands twice on its rank, and Spar castles only with a piece that stands once")
	case by.slot != king && c.kindOf(string(c.letters[king])) != nil && c.kindOf(string(c.letters[king])).sides[side]:
		c.fail(kingKey, "must be the king in a game that has one")
	case short != (rook > kings[0]):
		c.fail("startFen", "grants castling on a wing that has no partner")
	case rook != c.file(bound) && short == (rook > c.file(bound)):
		c.fail(bound, "must reach the outermost partner, with which Spar castles")
	case landing == kings[0] || max(left, right) >= c.files() || left > right:
		c.fail("castlingKingsideFile", "and castlingQueensideFile must be two other files of the board, in order")
	}
	landings := string([]byte{'a' + byte(left), 'a' + byte(right)})
	return &gamefile.Castling{By: by.Name, With: c.names(rookKey), Files: landings}, true
}
