package gamefile

import (
	"fmt"
	"slices"
	"strings"
)

var resultVerbs = map[string]string{Draw: "draws", Loss: "loses", Win: "wins"}

// Summary returns the rules other than the pieces' moves, one to a line.
func (g *Game) Summary() []string {
	lines := slices.Concat(g.royalWords(), g.captureWords(), g.handWords())
	lines.add(!g.DeadEnds, "No piece may go to a square from which it could never move.")
	lines.add(g.River > 0, "Rank %d is the river.", g.River)
	if g.Extinction != nil {
		lines.add(true, "%s", g.Extinction.words())
	}
	if g.Goal != nil {
		lines.add(true, "%s", g.goalWords())
	}
	if lead := g.Lead; lead != nil {
		scoring := slices.DeleteFunc(slices.Clone(g.Pieces), func(p *Piece) bool { return p == g.Royal })
		points := joined(scoring, func(p *Piece) string { return fmt.Sprint(p.Name, " ", lead.Points[p.Name]) })
		lines.add(true, "Captures score: %s. A lead of %d wins by %s, unless the reply cuts it.",
			points, lead.Wins, lead.Name)
	}
	lines.add(true, "%s", g.repetitionWords())
	lines.add(g.MoveLimit > 0, "The game is drawn after %d moves each without %s.", g.MoveLimit, g.progressWords())
	return lines
}

func (g *Game) royalWords() (lines clauses) {
	stalemate := resultVerbs[g.Stalemate]
	switch {
	case !g.HasRoyals():
		lines.add(true, "No piece is royal, so there is no check. A player who has no legal move %s.", stalemate)
	case g.Check == Forbidden:
		lines.add(true, "No move may give check. A player who has no legal move %s.", stalemate)
	case g.Checkmate == Loss:
		lines.add(true, "Checkmate wins. A player who is not in check and has no legal move %s.", stalemate)
	default:
		lines.add(true, "A player who is checkmated %s. One who is not in check and has no legal move %s.",
			resultVerbs[g.Checkmate], stalemate)
	}
	for _, p := range g.Pieces {
		if p.Role == Royal && p != g.Royal {
			lines.add(p.Last == 0, "No %s may be left in check.", p.Name)
			lines.add(p.Last > 0, "No %s may be left in check while its side has at most %d.", p.Name, p.Last)
		}
	}
	if g.Check == Counted {
		first, second, _ := strings.Cut(strings.TrimSpace(checksField.FindString(g.Start)), "+")
		lines.add(first == second, "Giving check %s times wins.", first)
		lines.add(first != second, "%s wins by giving check %s times, and %s by %s.",
			g.Sides[0], first, g.Sides[1], second)
	}
	if !g.RoyalsFace {
		lines.add(true, "The %ss may not face each other on a file or a rank with nothing between.", g.Royal.Name)
	}
	return lines
}

func (g *Game) captureWords() (lines clauses) {
	lines.add(g.Captures.Compulsory, "A player who can capture must.")
	if !g.Captures.Explode {
		return lines
	}
	sentences := clauses{"A capture explodes: it also removes the capturer, and the pieces around where that lands."}
	sentences.add(g.Captures.Spares != nil, "A %s beside it is spared.", Choices(g.Captures.Spares))
	if g.Royal != nil {
		sentences.add(true, "Blowing up the enemy's %s wins, even in check. No player may blow up their own, "+
			"so a capture that would do so gives no check.", g.Royal.Name)
	}
	return append(lines, strings.Join(sentences, " "))
}

func (g *Game) handWords() clauses {
	h := g.Hands
	if h == nil {
		return nil
	}
	sentences := clauses{"In place of a move, a player may drop a piece from their hand on an empty square."}
	sentences.add(h.On.Text != "", "Drops are on %s.", &h.On)
	sentences.add(!h.Checks, "A drop may not give check.")
	sentences.add(h.Captured && h.Demote, "A captured piece changes sides and goes to the hand, unpromoted.")
	sentences.add(h.Captured && !h.Demote, "A captured piece changes sides and goes to the hand.")
	return clauses{strings.Join(sentences, " ")}
}

func (e *Extinction) words() string {
	kind := "piece"
	if e.Pieces != nil {
		kind = Choices(e.Pieces)
	}
	text := fmt.Sprintf("A player with no %s left %s by %s", kind, resultVerbs[e.Result], e.Name)
	if e.Left > 0 {
		text = fmt.Sprintf("A player who is down to %d %s %s by %s", e.Left, kind, resultVerbs[e.Result], e.Name)
	}
	if e.Against > 0 {
		text += fmt.Sprintf(", if the opponent has at least %d", e.Against)
	}
	if e.Reply {
		text += fmt.Sprintf(". Against just %d, that player has one more move", e.Against)
	}
	return text + "."
}

func (g *Game) goalWords() string {
	goal, piece := g.Goal, "piece"
	if first, second := Choices(goal.Pieces[0]), Choices(goal.Pieces[1]); first != second {
		piece = fmt.Sprintf("%s of %s's or %s of %s's", first, g.Sides[0], second, g.Sides[1])
	} else if first != "" {
		piece = first
	}
	var parts clauses
	parts.add(true, "A %s that reaches %s", piece, &goal.On)
	parts.add(!goal.On.isBySide(), ", as the first player sees the board,")
	parts.add(true, " wins by %s", goal.Name)
	parts.add(goal.Count > 1, ", once %d stand there", goal.Count)
	parts.add(goal.UnlessCaptured, ", unless it is captured at once")
	parts.add(goal.UnlessMatched, ". If %s arrives first, %s draws by arriving at once", g.Sides[0], g.Sides[1])
	parts.add(goal.Safe, ", when it is not attacked")
	parts.add(goal.Safe && goal.Held, " or is still there after the reply")
	parts.add(goal.Held && !goal.Safe, ", if it is still there after the reply")
	return strings.Join(parts, "") + "."
}

func (g *Game) repetitionWords() string {
	r := g.Repetition
	if r.Times == 0 {
		return "Repetition does not end the game."
	}
	when := fmt.Sprintf("%d times", r.Times)
	if ordinal, ok := map[int]string{2: "second", 3: "third", 4: "fourth"}[r.Times]; ok {
		when = "for the " + ordinal + " time"
	}
	result := map[string]string{
		Draw: "drawn", Loss: "lost by the player to move", Win: "won by the player to move",
		FirstLoses: "lost by " + g.Sides[0], SecondLoses: "lost by " + g.Sides[1],
	}[r.Result]
	text := fmt.Sprintf("A position that stands %s is %s.", when, result)
	if r.PerpetualCheckLoses {
		text += " But a player who alone gave check with every move of that loses."
	}
	return text
}

func (g *Game) progressWords() string {
	events := clauses{"a capture"}
	events.add(g.Hands != nil, "a drop")
	events.add(g.Progress == nil, "a move that cannot be undone")
	promotes := slices.ContainsFunc(g.Pieces, func(p *Piece) bool { return p.Promotions != nil })
	events.add(g.Progress != nil && promotes, "a promotion")
	events.add(len(g.Progress) > 0, "a move that a %s cannot take back", Choices(g.Progress))
	return Choices(events)
}
