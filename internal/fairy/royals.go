package fairy

import (
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// Fairy-Stockfish has one king a side, which alone gives rise to what it calls check, and
// pseudo-royal pieces, which may not be left under attack.

func (c *converter) addRoyals() {
	g, royal := c.game, c.counted("promotedPieceType", king)
	if royal != nil {
		royal.Role = gamefile.Royal
		for s, most := range royal.strokes {
			if s.captures && (most == lame || s.gait == hopping) {
				c.fail("king", "has captures that are lame or hop, and Fairy-Stockfish overlooks their checks")
			}
		}
		if royal.base != nil || c.most(royal) > 1 || strings.Contains(strings.ToUpper(c.start.hands), royal.Letter) {
			key := "startFen"
			if royal.base != nil || slices.Contains(slices.Collect(maps.Values(c.turns)), king) {
				key = "promotedPieceType"
			}
			c.fail(key, "lets a side have other than one king on the board, which Fairy-Stockfish does not allow for")
		}
	}
	if c.flag("extinctionPseudoRoyal") {
		for _, s := range c.sets["extinctionPieceTypes"] {
			c.addPseudoRoyal(s)
		}
	}
	royals := slices.DeleteFunc(slices.Clone(c.kinds), func(k *kind) bool { return k.Role != gamefile.Royal })
	if len(royals) == 1 && royals[0].Last == 0 && c.most(royals[0]) == 1 && c.turns[royals[0].slot] == "" {
		g.Royal = royals[0].Piece
	}
	if c.flag("blastOnCapture") && len(royals) > 0 {
		if g.Royal == nil || royals[0].slot != "commoner" || c.settings["extinctionValue"].value != gamefile.Loss ||
			c.number("extinctionPieceCount", 0, maxCount) > 0 ||
			c.number("extinctionOpponentPieceCount", 0, maxCount) > 1 {
			c.fail("blastOnCapture",
				"can be imported only with no royal piece, or one commoner a side whose loss loses")
		}
	}

	g.Check, g.RoyalsFace = gamefile.Allowed, !c.checkRule("flyingGeneral", true)
	counted, forbidden := c.checkRule("checkCounting", true), c.checkRule("checking", false)
	switch {
	case c.flag("checkCounting") && (!counted || forbidden):
		c.fail("checkCounting",
			"is set, but Fairy-Stockfish gives no check here: that needs a king, and atomic's is a commoner")
	case counted:
		g.Check = gamefile.Counted
	case forbidden:
		g.Check = gamefile.Forbidden
	}
}

// checkRule reports whether a rule about checks has a value, and a king to apply to.
func (c *converter) checkRule(key string, value bool) bool {
	applies := c.flag(key) == value && c.namesOf(king) != nil
	if applies && c.game.Royal == nil {
		c.fail(key, "cannot be imported beside extinctionPseudoRoyal, since it would apply to the king alone")
	}
	return applies
}

func (c *converter) addPseudoRoyal(s slot) {
	if s == anySlot {
		c.fail("extinctionPseudoRoyal", "can be imported only for types of piece, and not for *")
		return
	}
	k, last := c.counted("extinctionPieceTypes", s), c.number("extinctionPieceCount", 0, maxCount)+1
	if k == nil || s == king {
		return
	}
	k.Role = gamefile.Royal
	fromRoyal := k.base == nil || c.has("extinctionPieceTypes", k.base.slot)
	toRoyal := c.turns[s] == "" || c.has("extinctionPieceTypes", c.turns[s])
	if c.most(k) > last {
		k.Last = min(last, maxFiles*maxRanks)
	}
	changes := k.base != nil || c.turns[s] != ""
	chooses := c.choosesPromotion(k, 0) || c.choosesPromotion(k, 1)
	held := strings.Contains(strings.ToUpper(c.start.hands), k.Letter) || k.Last > 0 && c.flag("capturesToHand")
	if !fromRoyal || !toRoyal || changes && k.Last > 0 || chooses || held {
		c.fail("extinctionPseudoRoyal", "cannot be imported for the %s, since a promotion or a drop "+
			"changes whether it is royal", k.Name)
	}
}

// most returns how many of a kind one side can come to have, without drops.
func (c *converter) most(k *kind) int {
	var counts [2]int
	for _, symbol := range c.start.all() {
		side, from := sideOf(symbol), c.kindOf(symbol)
		chosen := c.choosesPromotion(from, side) && c.has("promotionPieceTypes"+sideNames[side], k.slot)
		if from == k || from == k.base || chosen {
			counts[side]++
		}
	}
	return max(counts[0], counts[1])
}
