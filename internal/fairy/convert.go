package fairy

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
)

// A converter turns a variant into a game.
type converter struct {
	*variant
	start start
	kinds []*kind
	game  *gamefile.Game
}

// A kind is a piece of the game. Several may be of one slot, since each promoted side is its own.
type kind struct {
	*gamefile.Piece
	slot    slot
	base    *kind // that it is the promoted side of, or nil
	strokes strokes
	sides   [2]bool // that can come to have it
}

// Import returns the game that a section of a variants.ini defines. Errors call the file by a name.
func Import(file string, r io.Reader, section string) (*rules.Variant, error) {
	sections, err := readSections(file, r)
	if err != nil {
		return nil, err
	}
	line, err := lineage(file, sections, section)
	if err != nil {
		return nil, err
	}
	c := &converter{variant: newVariant(line)}
	c.game = &gamefile.Game{
		Name: gameName(section), Title: gameName(section), Revision: gamefile.LatestRevision, Sides: sideNames,
	}
	for _, step := range []func(){c.findKinds, c.addBoard, c.addRoyals, c.addHands, c.addPieces, c.addEndings} {
		if c.err == nil {
			step()
		}
	}
	if c.err == nil {
		c.game.Start = c.start.fen(c.game, c.castling())
	}
	if c.err != nil {
		return nil, c.err
	}
	variant, err := rules.ParseRules("as a game file", []byte(c.game.Text()))
	if err != nil {
		c.blame(err)
	}
	return variant, c.err
}

var unfitForName = regexp.MustCompile(`[^a-z0-9]+`)

func gameName(section string) string {
	name := strings.Trim(unfitForName.ReplaceAllString(strings.ToLower(section), "-"), "-")
	if _, err := rules.ParseVariant(name); name == "" || err == nil && !gamefile.IsExample(name) {
		return "my-" + name
	}
	return name[:min(len(name), 40)]
}

var gameFault = regexp.MustCompile(`^as a game file:\d+: (\S+)`)

// blame finds the key that is behind a fault of the game file.
func (c *converter) blame(err error) {
	key, place := "startFen", gameFault.FindStringSubmatch(err.Error())
	for _, pair := range [][2]string{
		{"castling", "castling"}, {"hands", "capturesToHand"}, {"captures", "blastOnCapture"},
		{"endings.goal", "flagRegionWhite"}, {"endings.extinction", "extinctionValue"},
		{"endings.repetition", "nFoldRule"}, {"endings.move_limit", "nMoveRule"},
	} {
		if place != nil && strings.HasPrefix(place[1], pair[0]) {
			key = pair[1]
		}
	}
	for _, k := range c.kinds {
		if place != nil && strings.Contains(err.Error(), "pieces."+k.Name+".") {
			key = string(k.slot)
		}
	}
	c.fail(key, "cannot be imported: %s", gameFault.ReplaceAllString(err.Error(), "in Spar's terms, $1"))
}

func (c *converter) addBoard() {
	g := c.game
	g.Files, g.Ranks, g.Symmetry = c.files(), c.ranks(), c.symmetry()
	g.Captures = gamefile.Captures{Compulsory: c.flag("mustCapture"), Explode: c.flag("blastOnCapture")}
	if g.Captures.Explode {
		g.Captures.Spares = c.namesOf(pawn)
	}
	g.DeadEnds = !c.flag("immobilityIllegal")
}

// region spells an area. The whole board needs no text.
func (c *converter) region(a area) gamefile.Region {
	if a == c.board() {
		return gamefile.Region{}
	}
	return c.game.RegionOf(a)
}

// findKinds lists the pieces that play from the start can have.
func (c *converter) findKinds() {
	c.start = c.readStart()
	for _, symbol := range c.start.all() {
		letter, turned := strings.CutPrefix(symbol, "+")
		s := c.slotOf(c.settings["startFen"], letter)
		if turned && c.turns[s] == "" {
			c.fail("startFen", "has %s, but promotedPieceType does not name that piece", symbol)
		}
		if c.err != nil {
			return
		}
		c.admit(s, turned, sideOf(symbol))
	}
	order := func(k *kind) int { return slices.IndexFunc(slots, func(s standard) bool { return s.slot == k.slot }) }
	slices.SortStableFunc(c.kinds, func(a, b *kind) int { return order(a) - order(b) })
	if len(c.kinds) > gamefile.MaxKinds {
		c.fail("startFen", "leads to %d kinds of piece, over the limit of %d", len(c.kinds), gamefile.MaxKinds)
	}
}

// admit notes that a side can have a piece or its promoted side, and so all that those lead to.
func (c *converter) admit(s slot, turned bool, side int) {
	if c.letters[s] == 0 || turned && c.letters[c.turns[s]] == 0 {
		c.fail("promotedPieceType", "names a piece that has left the game")
		return
	}
	k := c.kindFor(s, turned)
	if k.sides[side] {
		return
	}
	k.sides[side] = true
	if c.flag("capturesToHand") && s != king {
		c.admit(s, false, 1-side)
	}
	if c.area("promotionRegion")[side] == (gamefile.Squares{}) {
		return
	}
	if !turned && c.turns[s] != "" && s != king {
		c.admit(s, true, side)
	}
	if c.choosesPromotion(k, side) {
		for _, choice := range c.sets["promotionPieceTypes"+sideNames[side]] {
			c.admit(choice, false, side)
		}
	}
}

func (c *converter) choosesPromotion(k *kind, side int) bool {
	return k.slot == pawn || k.slot != king && c.has("promotionPawnTypes"+sideNames[side], k.slot)
}

var wordStart = regexp.MustCompile(`[A-Z]`)

func (c *converter) kindFor(s slot, turned bool) *kind {
	letter := string(c.letters[s])
	if turned {
		letter = "+" + letter
	}
	if k := c.kindOf(letter); k != nil {
		return k
	}
	k := &kind{slot: s, Piece: &gamefile.Piece{Letter: letter, Drops: gamefile.UsualDrops}}
	k.Name = strings.ToLower(wordStart.ReplaceAllString(string(s), " $0"))
	if s.isCustom() {
		k.Name = "piece " + strings.ToLower(letter)
	}
	if turned {
		k.base = c.kindFor(s, false)
		k.slot, k.Name = c.turns[s], "promoted "+k.base.Name
	}
	var err error
	if k.strokes, err = parseStrokes(c.betza[k.slot]); err != nil {
		c.fail(string(k.slot), "%v", err)
	}
	c.kinds = append(c.kinds, k)
	return k
}

// kindOf returns the kind that a symbol of either side stands for, or nil.
func (c *converter) kindOf(symbol string) *kind {
	for _, k := range c.kinds {
		if k.Letter == strings.ToUpper(symbol) {
			return k
		}
	}
	return nil
}

func (c *converter) kindsOf(s slot) []*kind {
	return slices.DeleteFunc(slices.Clone(c.kinds), func(k *kind) bool { return k.slot != s && s != anySlot })
}

func (c *converter) namesOf(s slot) (names []string) {
	for _, k := range c.kindsOf(s) {
		names = append(names, k.Name)
	}
	return names
}

// names lists the kinds that a key names.
func (c *converter) names(key string) (names []string) {
	for _, s := range c.sets[key] {
		names = append(names, c.namesOf(s)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// counted returns the kind of a slot that a key counts the pieces of, or nil if the game has none.
func (c *converter) counted(key string, s slot) *kind {
	kinds := c.kindsOf(s)
	if len(kinds) > 1 {
		c.fail(key, "counts the %s and the %s together, which are two kinds in Spar", kinds[0].Name, kinds[1].Name)
	} else if len(kinds) == 0 {
		return nil
	}
	return kinds[0]
}
