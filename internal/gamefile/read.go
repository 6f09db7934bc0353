package gamefile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/setting"
)

const (
	maxEntries   = 32
	maxMoveLimit = 10_000
	maxPoints    = 1000
)

var (
	gameName = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)
	// rankItem matches a run of empty squares, or a piece.
	rankItem = regexp.MustCompile(`[0-9]+|[^0-9]`)
)

// game reads the keys that the layers have left.
func (l *loader) game() (*Game, error) {
	r := reader{layers: l.layers, revision: l.revision}
	top, g := value{&r, "", l.keys}, &Game{Parent: l.parent, layers: l.layers, Sides: [2]string{"White", "Black"}}
	if named := top.at("revision").number(1, int(LatestRevision)); named != 0 {
		r.revision = Revision(named)
	}
	g.Revision = r.revision
	g.Name = top.at("name").text()
	if !gameName.MatchString(g.Name) {
		top.at("name").fail("must be 1 to %d lower-case letters, digits and -", maxName)
	}
	g.Title = cmp.Or(top.at("title").prose(), g.Name)
	if sides := top.at("sides"); sides.isSet() {
		g.Sides = readSides(sides)
	}
	g.readStart(top.at("start").required())
	g.Symmetry = top.at("symmetry").choice(Reflection, HalfTurn)
	if text := top.at("river").textOrNumber(); text != "" {
		g.River, _ = strconv.Atoi(text)
		if g.River < 2 || g.River >= g.Ranks {
			top.at("river").fail("must be one rank with a bank on each side, from 2 to %d, not %.60q", g.Ranks-1, text)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	g.readPieces(top.at("pieces").required())
	if castling := top.at("castling"); castling.textOrNone() != "" {
		g.Castling = g.officerName(castling)
	}
	g.forgetValues(l.formers)
	g.readEndings(top.at("endings"))
	return g, r.err
}

func readSides(v value) (names [2]string) {
	if items := v.list(); len(items) == len(names) {
		names = [2]string{items[0].prose(), items[1].prose()}
	}
	if names[0] == names[1] || names[0] == "" || names[1] == "" {
		v.fail(`must be two different names, as in ["Red", "Black"]`)
	}
	return names
}

// readStart takes the board's size from the FEN, which the rules will check in full.
func (g *Game) readStart(v value) {
	g.Start = strings.Join(strings.Fields(v.text()), " ")
	board, _, _ := strings.Cut(g.Start, " ")
	ranks := strings.Split(board, "/")
	for _, item := range rankItem.FindAllString(ranks[0], -1) {
		gap, _ := strconv.Atoi(item)
		g.Files += min(max(gap, 1), maxText)
	}
	g.Ranks = len(ranks)
	switch {
	case strings.Contains(board, "["):
		v.fail("has pieces in hand, but a game can have no drops")
	case g.Files == 0:
		v.fail("must be a FEN")
	case g.Files > MaxFiles:
		v.fail("has %d files, over the limit of %d files", g.Files, MaxFiles)
	case g.Ranks > MaxRanks:
		v.fail("has %d ranks, over the limit of %d ranks", g.Ranks, MaxRanks)
	}
}

func (g *Game) readPieces(v value) {
	names := v.names()
	if len(names) > MaxKinds {
		v.fail("has %d kinds of piece, over the limit of %d kinds", len(names), MaxKinds)
		return
	}
	for _, name := range names {
		keys := v.at(name)
		keys.only("letter", "moves", "role", "value", "promotes")
		g.Pieces = append(g.Pieces, &Piece{Name: keys.checkName(name), Role: keys.at("role").choice("", Royal, Pawn)})
	}
	for i, p := range g.Pieces {
		p.Letter = readLetter(v.at(p.Name).at("letter").required())
		for _, other := range g.Pieces[:i] {
			if other.Letter == p.Letter {
				letter := v.latest(p.Name+".letter", other.Name+".letter")
				letter.fail("is %c for both the %s and the %s", p.Letter, other.Name, p.Name)
			}
			if other.Role == p.Role && p.Role != "" {
				role := v.latest(p.Name+".role", other.Name+".role")
				role.fail("is %s for both the %s and the %s, over the limit of one %[1]s piece",
					p.Role, other.Name, p.Name)
			}
		}
	}
	if !slices.ContainsFunc(g.Pieces, func(p *Piece) bool { return p.Role == Royal }) {
		v.fail(`must have one piece with role = "royal"`)
	}
	for _, p := range g.Pieces {
		g.readPiece(p, v.at(p.Name))
	}
}

func readLetter(v value) byte {
	letter := strings.ToUpper(v.text())
	if len(letter) != 1 || letter[0] < 'A' || letter[0] > 'Z' {
		v.fail("must be one letter from A to Z")
		return 0
	}
	return letter[0]
}

// latest returns whichever of two keys within v was set by the later file.
func (v value) latest(a, b string) value {
	for _, layer := range slices.Backward(v.layers) {
		if layer.Has(v.key+"."+a) || layer.Has(v.key+"."+b) {
			if layer.Line(v.key+"."+b) > layer.Line(v.key+"."+a) && layer.Has(v.key+"."+b) || !layer.Has(v.key+"."+a) {
				a = b
			}
			break
		}
	}
	return value{v.reader, v.key + "." + a, nil}
}

func (g *Game) readPiece(p *Piece, v value) {
	switch p.Role {
	case "":
		p.Value = v.at("value").number(1, MaxValue)
	case Pawn:
		p.Value = PawnValue
		if cmp.Or(v.at("value").number(1, MaxValue), PawnValue) != PawnValue {
			v.at("value").fail("must be %d, since this is the pawn by which the others are measured", PawnValue)
		}
	}
	entries := v.at("moves").required().list()
	if len(entries) > maxEntries {
		v.at("moves").fail("has %d entries, over the limit of %d", len(entries), maxEntries)
		return
	}
	for _, entry := range entries {
		p.Moves = append(p.Moves, g.readEntry(entry, p))
	}
	if promotes := v.at("promotes"); promotes.only("on", "to") {
		p.PromotesOn = g.readRegion(promotes.at("on").required())
		for _, item := range promotes.at("to").required().list() {
			if name := g.officerName(item); !slices.Contains(p.PromotesTo, name) {
				p.PromotesTo = append(p.PromotesTo, name)
			}
		}
		if p.Role == Royal {
			promotes.fail("would leave a side with no royal piece")
		} else if p.PromotesTo == nil {
			promotes.at("to").fail("must name a piece")
		}
	}
}

// forgetValues takes its inherited value from each piece that has been given other moves.
func (g *Game) forgetValues(formers map[string]any) {
	for _, p := range g.Pieces {
		moves, changed := formers[p.Name]
		if !changed || p.Role != "" || !g.Revision.ComparesValues() {
			continue
		}
		// Moves that have been replaced need not fit this game.
		r := reader{layers: g.layers, revision: g.Revision}
		former := &Piece{Name: p.Name, Letter: p.Letter, Value: p.Value}
		for _, entry := range (value{&r, "pieces." + p.Name + ".moves", moves}).list() {
			former.Moves = append(former.Moves, g.readEntry(entry, former))
		}
		p.Value = 0
		if r.err == nil {
			p.Former = former
		}
	}
}

func (g *Game) readEntry(v value, p *Piece) Entry {
	e, text := Entry{Key: v.key, PastRiver: AnyDistance}, v
	if _, isTable := v.item.(table); isTable {
		v.only("move", "from", "to", "past_river", "if_empty", "if_occupied", "swap")
		text = v.at("move").required()
		e.From, e.To, e.Swap = g.readRegion(v.at("from")), g.readRegion(v.at("to")), v.at("swap").flag()
		e.IfEmpty, e.IfFull = readLeaps(v.at("if_empty")), readLeaps(v.at("if_occupied"))
		if past := v.at("past_river"); past.isSet() {
			e.PastRiver = past.number(0, MaxRanks)
			if g.River == 0 {
				past.fail("needs a river, which the game does not have")
			}
		}
	}
	e.Text, e.Moves = readMoves(text)
	for _, leg := range slices.Concat(e.Moves...) {
		if e.Swap && (leg.EnPassant || leg.Captures && leg.stated) {
			text.fail("%q captures, which a swap cannot", e.Text)
		} else if leg.EnPassant && p.Role == Royal {
			text.fail("%q takes a piece of its own kind en passant, which a royal piece cannot", e.Text)
		}
	}
	return e
}

func readMoves(v value) (string, []Move) {
	moves, err := parseMoves(v.text(), v.revision)
	if err != nil {
		v.fail("%q: %v", v.text(), err)
	}
	return strings.Join(strings.Fields(v.text()), " "), moves
}

func readLeaps(v value) (leaps Leaps) {
	text, moves := readMoves(v)
	for _, move := range moves {
		if leg := move[0]; len(move) > 1 || leg.Range > 1 || leg.stated || leg.Lame || leg.Initial {
			v.fail("%q must be plain leaps with their directions, such as bW", text)
		}
		leaps.Steps = append(leaps.Steps, move[0].steps...)
	}
	leaps.Text = text
	return leaps
}

// Piece returns the piece with a name, or nil.
func (g *Game) Piece(name string) *Piece {
	if i := slices.IndexFunc(g.Pieces, func(p *Piece) bool { return p.Name == name }); i >= 0 {
		return g.Pieces[i]
	}
	return nil
}

func (g *Game) checkPiece(v value, name string) string {
	if g.Piece(name) == nil {
		names := strings.Split(joined(g.Pieces, func(p *Piece) string { return p.Name }), ", ")
		v.fail("names %.60q, which is no piece of this game; the nearest is %q", name, setting.Nearest(name, names))
	}
	return name
}

// officerName reads the name of any piece but the royal one.
func (g *Game) officerName(v value) string {
	name := g.checkPiece(v, strings.ToLower(v.text()))
	if p := g.Piece(name); p != nil && p.Role == Royal {
		v.fail("names the %s, over the limit of one royal piece a side", name)
	}
	return name
}

func (g *Game) readEndings(v value) {
	v.only("stalemate", "move_limit", "goal", "lead")
	g.Stalemate, g.MoveLimit = v.at("stalemate").choice(Draw, Loss, Win), v.at("move_limit").number(0, maxMoveLimit)
	endingName := func(v value, usual string) string { return v.checkName(cmp.Or(v.text(), usual)) }
	if goal := v.at("goal"); goal.only("piece", "on", "name", "unless_captured") {
		g.Goal = &Goal{
			Piece: g.checkPiece(goal.at("piece"), strings.ToLower(goal.at("piece").required().text())),
			On:    g.readRegion(goal.at("on").required()),
			Name:  endingName(goal.at("name"), "goal"), UnlessCaptured: goal.at("unless_captured").flag(),
		}
	}
	if lead := v.at("lead"); lead.only("wins", "points", "name") {
		g.Lead = &Lead{Name: endingName(lead.at("name"), "lead"), Points: map[string]int{}}
		g.Lead.Wins = lead.at("wins").required().number(1, maxPoints)
		points := lead.at("points").required()
		for _, name := range points.names() {
			g.Lead.Points[g.checkPiece(points, name)] = points.at(name).number(0, maxPoints)
		}
	}
}
