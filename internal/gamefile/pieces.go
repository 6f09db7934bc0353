package gamefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	maxEntries    = 32
	maxPromotions = 4
	maxArmy       = MaxFiles * MaxRanks
)

var pieceLetter = regexp.MustCompile(`^\+?[A-Z]$`)

// UsualDrops sets no limit.
var UsualDrops = Drops{PerFile: AnyNumber, Mate: true}

func (g *Game) readPieces(v value) {
	names := v.names()
	if len(names) == 0 {
		v.fail("must have a piece")
	} else if len(names) > MaxKinds {
		v.fail("has %d kinds of piece, over the limit of %d kinds", len(names), MaxKinds)
		return
	}
	for _, name := range names {
		keys := v.at(name)
		keys.only("letter", "moves", "role", "value", "promotes", "within", "barred", "home", "limit", "last", "drops")
		g.Pieces = append(g.Pieces, &Piece{Name: keys.checkName(name), Role: keys.at("role").choice("", Royal, Pawn)})
	}
	for i, p := range g.Pieces {
		p.Letter = readLetter(v.at(p.Name).at("letter").required())
		for _, other := range g.Pieces[:i] {
			if other.Letter == p.Letter {
				letter := v.latest(p.Name+".letter", other.Name+".letter")
				letter.fail("is %s for both the %s and the %s", p.Letter, other.Name, p.Name)
			}
			if other.Role == Pawn && p.Role == Pawn {
				role := v.latest(p.Name+".role", other.Name+".role")
				role.fail("is pawn for both the %s and the %s, over the limit of one pawn piece", other.Name, p.Name)
			}
		}
	}
	for _, p := range g.Pieces {
		g.readPiece(p, v.at(p.Name))
	}
	if v.err != nil {
		return
	}
	g.Royal = g.soleRoyal()
	for _, p := range g.Pieces {
		g.readValue(p, v.at(p.Name).at("value"))
		g.checkLinks(p, v.at(p.Name))
	}
}

func readLetter(v value) string {
	letter := strings.ToUpper(v.text())
	if !pieceLetter.MatchString(letter) {
		v.fail("must be one letter from A to Z, or + and the letter of the piece that promotes to this one")
	}
	return letter
}

func (g *Game) readValue(p *Piece, v value) {
	switch {
	case p == g.Royal:
	case p.Role != Pawn:
		p.Value = v.number(1, MaxValue)
	case cmp.Or(v.number(1, MaxValue), PawnValue) != PawnValue:
		v.fail("must be %d, since this is the pawn by which the others are measured", PawnValue)
	default:
		p.Value = PawnValue
	}
}

func (g *Game) readPiece(p *Piece, v value) {
	entries := v.at("moves").required().list()
	if len(entries) > maxEntries {
		v.at("moves").fail("has %d entries, over the limit of %d", len(entries), maxEntries)
		return
	}
	for _, entry := range entries {
		p.Moves = append(p.Moves, g.readEntry(entry, p))
	}
	p.Within, p.Home = g.readRegionOrNone(v.at("within")), g.readRegionOrNone(v.at("home"))
	p.Barred = g.readRegionOrNone(v.at("barred"))
	p.Limit, p.Last = v.at("limit").number(0, maxArmy), v.at("last").number(0, maxArmy)
	promotions := v.at("promotes").list()
	if len(promotions) > maxPromotions {
		v.at("promotes").fail("has %d entries, over the limit of %d", len(promotions), maxPromotions)
		return
	}
	for _, promotes := range promotions {
		if promotes.only("on", "to", "optional", "leaving", "en_passant") {
			p.Promotions = append(p.Promotions, Promotion{
				On: g.readRegion(promotes.at("on").required()), To: g.somePieceNames(promotes.at("to").required()),
				Optional: promotes.at("optional").flag(), Leaving: promotes.at("leaving").flag(),
				NotEnPassant: !promotes.at("en_passant").usualFlag(),
			})
		}
	}
	drops := v.at("drops")
	drops.only("on", "per_file", "mate")
	p.Drops = Drops{g.readRegion(drops.at("on")), AnyNumber, drops.at("mate").usualFlag()}
	if perFile := drops.at("per_file"); perFile.isSet() {
		p.Drops.PerFile = perFile.number(0, MaxRanks)
	}
}

// HasRoyals reports whether any piece is subject to check.
func (g *Game) HasRoyals() bool {
	return slices.ContainsFunc(g.Pieces, func(p *Piece) bool { return p.Role == Royal })
}

// soleRoyal returns the royal piece, if no side can ever have more than one.
func (g *Game) soleRoyal() *Piece {
	royals := slices.DeleteFunc(slices.Clone(g.Pieces), func(p *Piece) bool { return p.Role != Royal })
	if len(royals) != 1 || royals[0].Last > 0 || royals[0].Promotions != nil || g.promoters(royals[0]) != nil {
		return nil
	}
	for side := range g.Sides {
		if onBoard, inHand := g.StartCount(royals[0], side); onBoard > 1 || inHand > 0 {
			return nil
		}
	}
	return royals[0]
}

// promoters lists the pieces that can become a piece.
func (g *Game) promoters(target *Piece) (found []*Piece) {
	for _, p := range g.Pieces {
		if slices.Contains(p.PromotesTo(), target.Name) {
			found = append(found, p)
		}
	}
	return found
}

// checkLinks refuses the keys of a piece that need something that the game lacks.
func (g *Game) checkLinks(p *Piece, v value) {
	promoters := g.promoters(p)
	switch {
	case p.IsTurned() && !slices.Equal(promoters, []*Piece{g.Base(p)}):
		v.at("letter").fail("is %s, so the piece with the letter %s, and no other, must promote to the %s",
			p.Letter, p.Letter[1:], p.Name)
	case p.Last > 0 && p.Role != Royal:
		v.at("last").fail(`says when the piece is royal, so it needs role = "royal"`)
	case p.Limit > 0 && promoters == nil:
		v.at("limit").fail("limits promotions to the %s, but no piece promotes to it", p.Name)
	case p.Home.Text != "" && !p.HasFirstMove():
		v.at("home").fail("says where moves marked i start, but the %s has none", p.Name)
	case !p.Drops.Mate && !g.HasRoyals():
		v.at("drops").at("mate").fail("is false, but the game has no royal piece to mate")
	case p.Role == Royal && p.Promotions != nil && !slices.ContainsFunc(p.PromotesTo(), g.isRoyal):
		v.at("promotes").fail("would leave a side with no royal piece")
	}
}

func (g *Game) isRoyal(name string) bool { return g.Piece(name).Role == Royal }

// forgetValues takes its inherited value from each piece that has been given other moves.
func (g *Game) forgetValues(formers map[string]any) {
	for _, p := range g.Pieces {
		moves, changed := formers[p.Name]
		if !changed || p.Role == Pawn || p == g.Royal || !g.Revision.ComparesValues() {
			continue
		}
		// Moves that have been replaced need not fit this game.
		r := reader{layers: g.layers, revision: g.Revision}
		former := &Piece{Name: p.Name, Letter: p.Letter, Value: p.Value, Within: p.Within, Home: p.Home}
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
