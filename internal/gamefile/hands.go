package gamefile

import (
	"slices"
	"strings"
)

func (g *Game) readHands(top value) {
	v := top.at("hands")
	switch wanted, isFlag := v.item.(bool); {
	case wanted:
		v.fail("must be false or a table, as in { captured = true }")
	case isFlag || !v.isSet():
		g.checkHandless(top)
	default:
		v.only("captured", "demote", "checks", "on", "order")
		g.Hands = &Hands{
			Captured: v.at("captured").required().flag(), Demote: v.at("demote").usualFlag(),
			Checks: v.at("checks").usualFlag(), On: g.readRegion(v.at("on")),
			Order: strings.ToUpper(v.at("order").text()),
		}
		g.checkHands(v)
	}
}

func (g *Game) checkHands(v value) {
	switch h := g.Hands; {
	case !h.Captured && g.held() == "":
		v.at("captured").fail("is false and the start has nothing in hand, so no piece could ever be dropped")
	case !h.Checks && !g.HasRoyals():
		v.at("checks").fail("is false, but the game has no royal piece to check")
	case !h.Demote && slices.ContainsFunc(g.Pieces, (*Piece).IsTurned):
		v.at("demote").fail("is false, but a piece whose letter has a + cannot be dropped")
	case strings.ContainsFunc(h.Order, func(r rune) bool { return r < 'A' || r > 'Z' }):
		v.at("order").fail("must be the letters of pieces, as in QRBNP")
	}
}

// checkHandless refuses what needs hands, unless the file has turned them off.
func (g *Game) checkHandless(top value) {
	if g.held() != "" {
		top.at("start").fail("has pieces in hand, but the game has no hands; add hands = { captured = false }")
	}
	for _, p := range g.Pieces {
		if drops := top.at("pieces").at(p.Name).at("drops"); len(drops.table()) > 0 && !top.at("hands").isSet() {
			drops.fail("is set, but the game has no hands; put hands = { captured = true } above the first [table]")
		}
		p.Drops = UsualDrops
	}
}
