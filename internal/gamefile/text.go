package gamefile

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/sparchess/spar/internal/tomlfile"
)

// Text returns a file that defines the game on its own.
func (g *Game) Text() string {
	return g.text(fmt.Sprintf("title = %q\nsides = [%q, %q]\n", g.Title, g.Sides[0], g.Sides[1]))
}

// Hash identifies the rules. The title and the sides' names change no game, so they are left
// out. Saved data holds the hash, so a game's text must never change: a key that is added to
// the format is written only where it differs from its default.
func (g *Game) Hash() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(g.text("")))) }

// clauses collects the parts of a text that apply.
type clauses []string

func (c *clauses) add(wanted bool, format string, args ...any) {
	if wanted {
		*c = append(*c, fmt.Sprintf(format, args...))
	}
}

func (c clauses) table() string { return "{ " + strings.Join(c, ", ") + " }" }

func (g *Game) text(prose string) string {
	var lines clauses
	lines.add(true, "format = %d", Format)
	lines.add(g.Revision != FirstRevision, "revision = %d", g.Revision)
	lines.add(true, "name = %q\n%sstart = %q\nsymmetry = %q", g.Name, prose, g.Start, g.Symmetry)
	lines.add(g.River > 0, `river = "%d"`, g.River)
	if g.Castling != nil {
		lines.add(true, "castling = %s", g.castlingText())
	}
	if g.Hands != nil {
		lines.add(true, "hands = %s", g.Hands.text())
	}
	captures := g.Captures.keys()
	lines.add(captures != nil, "captures = %s", captures.table())
	lines.add(g.Check != Allowed, "check = %q", g.Check)
	lines.add(!g.RoyalsFace, "royals_face = false")
	lines.add(!g.DeadEnds, "dead_ends = false")
	for _, p := range g.Pieces {
		lines = append(lines, g.pieceLines(p)...)
	}
	return strings.Join(append(lines, g.endingLines()...), "\n") + "\n"
}

func (g *Game) castlingText() string {
	c := g.Castling
	byRoyal := g.Royal != nil && g.Royal.Name == c.By
	if byRoyal && c.Files == "" && len(c.With) == 1 {
		return quoted(c.With[0])
	}
	var keys clauses
	keys.add(!byRoyal, "by = %q", c.By)
	keys.add(true, "with = %s", namesText(c.With))
	keys.add(c.Files != "", "files = %q", c.Files)
	return keys.table()
}

func (h *Hands) text() string {
	var keys clauses
	keys.add(true, "captured = %t", h.Captured)
	keys.add(!h.Demote, "demote = false")
	keys.add(!h.Checks, "checks = false")
	keys.add(h.On.Text != "", "on = %s", h.On.toml())
	keys.add(h.Order != "", "order = %q", h.Order)
	return keys.table()
}

func (c *Captures) keys() (keys clauses) {
	keys.add(c.Compulsory, "compulsory = true")
	keys.add(c.Explode, "explode = true")
	keys.add(c.Spares != nil, "spares = %s", namesText(c.Spares))
	return keys
}

func (g *Game) pieceLines(p *Piece) (lines clauses) {
	lines.add(true, "\n[pieces.%s]\nletter = %q", tomlfile.Key(p.Name), p.Letter)
	lines.add(p.Role != "", "role = %q", p.Role)
	lines.add(p.Last > 0, "last = %d", p.Last)
	lines.add(p.Role != Pawn && p.Value > 0, "value = %d", p.Value)
	lines.add(true, "moves = [%s]", joined(p.Moves, Entry.String))
	lines.add(p.Within.Text != "", "within = %s", p.Within.toml())
	lines.add(p.Barred.Text != "", "barred = %s", p.Barred.toml())
	lines.add(p.Home.Text != "", "home = %s", p.Home.toml())
	promotions := joined(p.Promotions, Promotion.text)
	lines.add(len(p.Promotions) == 1, "promotes = %s", promotions)
	lines.add(len(p.Promotions) > 1, "promotes = [%s]", promotions)
	lines.add(p.Limit > 0, "limit = %d", p.Limit)
	var drops clauses
	drops.add(p.Drops.On.Text != "", "on = %s", p.Drops.On.toml())
	drops.add(p.Drops.PerFile != AnyNumber, "per_file = %d", p.Drops.PerFile)
	drops.add(!p.Drops.Mate, "mate = false")
	lines.add(drops != nil, "drops = %s", drops.table())
	return lines
}

func (p Promotion) text() string {
	var keys clauses
	keys.add(true, "on = %s, to = [%s]", p.On.toml(), joined(p.To, quoted))
	keys.add(p.Optional, "optional = true")
	keys.add(p.Leaving, "leaving = true")
	keys.add(p.NotEnPassant, "en_passant = false")
	return keys.table()
}

func (g *Game) endingLines() (lines clauses) {
	lines.add(true, "\n[endings]\nstalemate = %q", g.Stalemate)
	lines.add(g.Checkmate != Loss, "checkmate = %q", g.Checkmate)
	lines.add(g.MoveLimit > 0, "move_limit = %d", g.MoveLimit)
	lines.add(g.Progress != nil, "progress = [%s]", joined(g.Progress, quoted))
	lines.add(g.Repetition != UsualRepetition, "repetition = %s", g.Repetition.text())
	if g.Extinction != nil {
		lines.add(true, "extinction = %s", g.Extinction.text())
	}
	if g.Goal != nil {
		lines.add(true, "goal = %s", g.Goal.text())
	}
	if lead := g.Lead; lead != nil {
		points := joined(g.Pieces, func(p *Piece) string {
			return fmt.Sprintf("%s = %d", tomlfile.Key(p.Name), lead.Points[p.Name])
		})
		lines.add(true, "lead = { wins = %d, points = { %s }, name = %q }", lead.Wins, points, lead.Name)
	}
	return lines
}

func (r Repetition) text() string {
	var keys clauses
	keys.add(true, "times = %d", r.Times)
	keys.add(r.Result != Draw, "result = %q", r.Result)
	keys.add(r.PerpetualCheckLoses, `perpetual_check = "loss"`)
	return keys.table()
}

func (e *Extinction) text() string {
	var keys clauses
	keys.add(e.Pieces != nil, "pieces = %s", namesText(e.Pieces))
	keys.add(true, "result = %q", e.Result)
	keys.add(e.Left > 0, "left = %d", e.Left)
	keys.add(e.Against > 0, "against = %d", e.Against)
	keys.add(e.Reply, "reply = true")
	keys.add(true, "name = %q", e.Name)
	return keys.table()
}

func (g *Goal) text() string {
	var keys clauses
	first, second := namesText(g.Pieces[0]), namesText(g.Pieces[1])
	keys.add(g.Pieces[0] != nil && first == second, "piece = %s", first)
	keys.add(first != second, "piece = { first = %s, second = %s }", first, second)
	keys.add(true, "on = %s", g.On.toml())
	keys.add(g.Count > 1, "count = %d", g.Count)
	keys.add(true, "unless_captured = %t", g.UnlessCaptured)
	keys.add(g.UnlessMatched, "unless_matched = true")
	keys.add(g.Held, "held = true")
	keys.add(g.Safe, "safe = true")
	keys.add(true, "name = %q", g.Name)
	return keys.table()
}

// String returns the entry as a file has it.
func (e Entry) String() string {
	keys := clauses{"move = " + quoted(e.Text)}
	keys.add(e.From.Text != "", "from = %s", e.From.toml())
	keys.add(e.To.Text != "", "to = %s", e.To.toml())
	keys.add(e.IfEmpty.Text != "", "if_empty = %q", e.IfEmpty.Text)
	keys.add(e.IfFull.Text != "", "if_occupied = %q", e.IfFull.Text)
	keys.add(e.PastRiver != AnyDistance, "past_river = %d", e.PastRiver)
	keys.add(e.Swap, "swap = true")
	if len(keys) == 1 {
		return quoted(e.Text)
	}
	return keys.table()
}

func namesText(names []string) string {
	if len(names) == 1 {
		return quoted(names[0])
	}
	return "[" + joined(names, quoted) + "]"
}

func quoted(text string) string { return fmt.Sprintf("%q", text) }

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}
