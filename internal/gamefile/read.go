package gamefile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/setting"
)

var gameName = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)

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
	g.Symmetry = top.at("symmetry").choice(Reflection, HalfTurn, SideBySide)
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
	if r.err != nil {
		return nil, r.err
	}
	if g.Symmetry == SideBySide && slices.ContainsFunc(g.Pieces, (*Piece).needsFacing) {
		top.at("symmetry").fail("is %s, which has neither a pawn nor en passant", SideBySide)
	}
	g.forgetValues(l.formers)
	g.readCastling(top.at("castling"))
	g.readHands(top)
	g.readCaptures(top.at("captures"))
	g.readRoyalRules(top)
	g.DeadEnds = top.at("dead_ends").usualFlag()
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

func (g *Game) checkPiece(v value, name string) string {
	if g.Piece(name) == nil {
		names := strings.Split(joined(g.Pieces, func(p *Piece) string { return p.Name }), ", ")
		v.fail("names %.60q, which is no piece of this game; the nearest is %q", name, setting.Nearest(name, names))
	}
	return name
}

// pieceNames reads one name or a list of them, each once. It is nil only if the key is not set.
func (g *Game) pieceNames(v value) (names []string) {
	if v.isSet() {
		names = []string{}
	}
	for _, item := range v.list() {
		if name := g.checkPiece(item, strings.ToLower(item.text())); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// somePieceNames is pieceNames for a list that may not be empty.
func (g *Game) somePieceNames(v value) []string {
	names := g.pieceNames(v)
	if v.isSet() && len(names) == 0 {
		v.fail("must name a piece")
	}
	return names
}

func (g *Game) readCastling(v value) {
	with, by := v, value{v.reader, v.key + ".by", nil}
	c := &Castling{}
	if _, isTable := v.item.(table); isTable {
		v.only("with", "by", "files")
		with, by, c.Files = v.at("with").required(), v.at("by"), strings.ToLower(v.at("files").text())
		onBoard := func(file byte) bool { return 'a' <= file && int(file-'a') < g.Files }
		if f := c.Files; f != "" && (len(f) != 2 || !onBoard(f[0]) || !onBoard(f[1]) || f[0] > f[1]) {
			v.at("files").fail(`must be two files of the board, the left one first, as in "cg"`)
		}
	} else if v.textOrNone() == "" {
		return
	}
	c.With = g.somePieceNames(with)
	switch {
	case by.isSet():
		c.By = g.checkPiece(by, strings.ToLower(by.text()))
	case g.Royal != nil:
		c.By = g.Royal.Name
	default:
		v.fail(`must say which piece castles, since the game does not have one royal piece: ` +
			`{ by = "king", with = "rook" }`)
	}
	if slices.Contains(c.With, c.By) {
		with.fail("names the %s, which cannot castle with itself", c.By)
	}
	g.Castling = c
}

func (g *Game) readCaptures(v value) {
	v.only("compulsory", "explode", "spares")
	g.Captures = Captures{Compulsory: v.at("compulsory").flag(), Explode: v.at("explode").flag()}
	switch spares := g.pieceNames(v.at("spares")); {
	case len(spares) == 0:
	case !g.Captures.Explode:
		v.at("spares").fail("names pieces that explosions spare, but captures do not explode")
	default:
		g.Captures.Spares = slices.Sorted(slices.Values(spares))
	}
	if g.Captures.Explode && g.Royal == nil && g.HasRoyals() {
		v.at("explode").fail("needs one royal piece a side or none, and this game can have several")
	}
}

func (g *Game) readRoyalRules(top value) {
	check, face := top.at("check"), top.at("royals_face")
	g.Check, g.RoyalsFace = check.choice(Allowed, Counted, Forbidden), face.usualFlag()
	switch counted := checksField.MatchString(g.Start); {
	case g.Check != Allowed && !g.HasRoyals():
		check.fail("is %s, but the game has no royal piece to check", g.Check)
	case g.Check == Counted && !counted:
		check.fail("is counted, so the start must say how many checks each side needs, as in w KQkq - 3+3 0 1")
	case g.Check != Counted && counted:
		top.at("start").fail(`counts checks, but the game does not; add check = "counted"`)
	case !g.RoyalsFace && g.Royal == nil:
		face.fail("needs one royal piece a side")
	}
}
