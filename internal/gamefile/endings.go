package gamefile

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxMoveLimit   = 10_000
	maxPoints      = 1000
	maxRepetitions = 100
)

// What an ending is for the side that it befalls.
const (
	Draw = "draw"
	Loss = "loss"
	Win  = "win"
)

// What a repetition can be too, whichever side is to move.
const (
	FirstLoses  = "first-loses"
	SecondLoses = "second-loses"
)

// Endings are the ways in which a game ends.
type Endings struct {
	Stalemate, Checkmate string // for the side that cannot move
	MoveLimit            int    // or 0
	// Progress lists the pieces whose moves restart the count of moves. If it is nil, any move
	// that can never be undone does.
	Progress   []string
	Repetition Repetition
	Extinction *Extinction
	Goal       *Goal
	Lead       *Lead
}

// Repetition is what happens when a position stands again.
type Repetition struct {
	Times               int    // or 0, if it never ends a game
	Result              string // for the side to move
	PerpetualCheckLoses bool
}

// UsualRepetition is the rule of chess.
var UsualRepetition = Repetition{Times: 3, Result: Draw}

// Extinction ends the game when a side is down to Left pieces of a kind, in hand or on the board.
type Extinction struct {
	Name    string
	Pieces  []string // each counts alone; if it is nil, the whole army counts
	Result  string   // for that side
	Left    int
	Against int  // the fewest that the opponent must have
	Reply   bool // the side to move plays on if one capture would leave the opponent too few
}

// Goal is a win by arriving somewhere.
type Goal struct {
	Name   string
	Pieces [2][]string // by side; nil for any piece
	On     Region
	Count  int

	UnlessCaptured bool // the reply must capture it
	UnlessMatched  bool // the second player draws by arriving in reply
	Held           bool // it wins if it is still there after any reply
	Safe           bool // it wins once it is not attacked
}

// Lead is a win by the points of captured pieces.
type Lead struct {
	Name   string
	Wins   int
	Points map[string]int
}

func (g *Game) readEndings(v value) {
	v.only("stalemate", "checkmate", "move_limit", "progress", "repetition", "extinction", "goal", "lead")
	g.Stalemate, g.Checkmate = v.at("stalemate").choice(Draw, Loss, Win), v.at("checkmate").choice(Loss, Draw, Win)
	if g.Checkmate != Loss && (!g.HasRoyals() || g.Check == Forbidden) {
		v.at("checkmate").fail("is set, but no check can be given in this game")
	}
	g.MoveLimit, g.Progress = v.at("move_limit").number(0, maxMoveLimit), g.pieceNames(v.at("progress"))
	slices.Sort(g.Progress)
	g.readRepetition(v.at("repetition"))
	g.readExtinction(v.at("extinction"))
	g.readGoal(v.at("goal"))
	if lead := v.at("lead"); lead.only("wins", "points", "name") {
		g.Lead = &Lead{Name: endingName(lead.at("name"), "lead"), Points: map[string]int{}}
		g.Lead.Wins = lead.at("wins").required().number(1, maxPoints)
		points := lead.at("points").required()
		for _, name := range points.names() {
			g.Lead.Points[g.checkPiece(points, name)] = points.at(name).number(0, maxPoints)
		}
		if g.Captures.Explode {
			lead.fail("scores one victim a move, so it cannot go with captures that explode")
		}
	}
}

func endingName(v value, usual string) string { return v.checkName(cmp.Or(v.text(), usual)) }

func (g *Game) readRepetition(v value) {
	v.only("times", "result", "perpetual_check")
	r := UsualRepetition
	if times := v.at("times"); times.isSet() {
		if r.Times = times.number(0, maxRepetitions); r.Times == 1 {
			times.fail("must be 0 for no rule, or at least 2")
		}
	}
	r.Result = v.at("result").choice(Draw, Loss, Win, FirstLoses, SecondLoses)
	r.PerpetualCheckLoses = v.at("perpetual_check").choice("", Loss) == Loss
	if r.Times == 0 && (r.Result != Draw || r.PerpetualCheckLoses) {
		v.fail("has times = 0, so no repetition ends the game, and it can have no result")
	}
	if r.PerpetualCheckLoses && (!g.HasRoyals() || g.Check == Forbidden) {
		v.at("perpetual_check").fail("is set, but no check can be given in this game")
	}
	g.Repetition = r
}

func (g *Game) readExtinction(v value) {
	if !v.only("pieces", "result", "left", "against", "reply", "name") {
		return
	}
	e := &Extinction{
		Name: endingName(v.at("name"), "extinction"), Pieces: g.somePieceNames(v.at("pieces")),
		Result: v.at("result").choice(Loss, Win, Draw), Reply: v.at("reply").flag(),
		Left: v.at("left").number(0, maxArmy), Against: v.at("against").number(0, maxArmy),
	}
	slices.Sort(e.Pieces)
	if g.Royal != nil && slices.Contains(e.Pieces, g.Royal.Name) {
		v.at("pieces").fail("names the %s, which is royal and so is never captured", g.Royal.Name)
	}
	if e.Reply && e.Against == 0 {
		v.at("reply").fail("needs against, the fewest pieces that the opponent must keep")
	}
	g.Extinction = e
}

func (g *Game) readGoal(v value) {
	if !v.only("piece", "on", "count", "name", "unless_captured", "unless_matched", "held", "safe") {
		return
	}
	goal := &Goal{
		Name: endingName(v.at("name"), "goal"), On: g.readRegion(v.at("on").required()),
		Count:          max(v.at("count").number(1, maxArmy), 1),
		UnlessCaptured: v.at("unless_captured").flag(), UnlessMatched: v.at("unless_matched").flag(),
		Held: v.at("held").flag(), Safe: v.at("safe").flag(),
	}
	for side, pieces := range v.at("piece").bySide() {
		if _, isTable := v.at("piece").item.(table); isTable {
			pieces.required()
		}
		goal.Pieces[side] = g.somePieceNames(pieces)
		slices.Sort(goal.Pieces[side])
	}
	var ways clauses
	ways.add(goal.UnlessCaptured, "unless_captured")
	ways.add(goal.UnlessMatched, "unless_matched")
	ways.add(goal.Held && !goal.Safe, "held")
	ways.add(goal.Safe, "safe")
	switch {
	case len(ways) > 1:
		v.fail("has %s, which contradict each other", strings.Join(ways, " and "))
	case goal.Count > 1 && (goal.UnlessCaptured || goal.UnlessMatched):
		v.at("count").fail("must be 1 with %s", ways[0])
	case goal.Count > max(goal.On.size(0), goal.On.size(1)):
		v.at("count").fail("is %d, but the goal has fewer squares", goal.Count)
	case goal.Safe && g.Captures.Explode:
		v.at("safe").fail("cannot go with captures that explode, since those also take pieces that they do not attack")
	}
	g.Goal = goal
}
