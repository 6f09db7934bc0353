package fairy

import (
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

func (c *converter) addHands() {
	captured := c.flag("capturesToHand")
	if !captured && c.start.hands == "" {
		return
	}
	if !c.flag("pieceDrops") {
		c.fail("pieceDrops", "is false, but pieces start in hand or go there")
	}
	hands := &gamefile.Hands{Captured: captured, Demote: !captured || !c.flag("dropLoop")}
	hands.Checks = !c.checkRule("dropChecks", false) || c.game.Check == gamefile.Forbidden
	on := c.area("dropRegion")
	if on.isEmpty() {
		c.fail("dropRegionWhite", "and dropRegionBlack have no square of the board")
		return
	}
	c.game.Hands, hands.On = hands, c.region(on)
	for _, k := range slices.Backward(c.kinds) {
		if k.base == nil && k.Piece != c.game.Royal {
			hands.Order += k.Letter
			c.limitDrops(k)
		}
		for side, name := range sideNames {
			first := append(slices.Clone(c.sets["promotionPawnTypes"+name]), pawn)[0]
			chooses := k.sides[side] && c.choosesPromotion(k, side) && c.sets["promotionPieceTypes"+name] != nil
			if captured && hands.Demote && chooses && (k.slot != first || c.game.Captures.Explode && k.slot != pawn) {
				c.fail("promotionPawnTypes"+name,
					"has the %s, but what it promotes to would be captured as another piece", k.Name)
			}
		}
	}
	if !hands.Demote && strings.Contains(strings.Join(c.namesOf(anySlot), ","), "promoted ") {
		c.fail("dropLoop", "cannot be imported beside promotedPieceType")
	}
}

func (c *converter) limitDrops(k *kind) {
	if k.slot == pawn {
		zone := c.area("promotionRegion")
		inZone, onFirst := c.flag("promotionZonePawnDrops"), c.flag("firstRankPawnDrops")
		on := c.where(func(side, file, rank int) bool {
			return (inZone || !zone[side][rank][file]) && (onFirst || c.relativeRank(side, rank) > 0)
		})
		if on.isEmpty() {
			k.Drops.PerFile = 0
			return
		}
		k.Drops.On = c.region(on)
	}
	if c.has("dropNoDoubled", k.slot) {
		c.counted("dropNoDoubled", k.slot)
		k.Drops.PerFile = min(c.number("dropNoDoubledCount", 0, maxCount), maxRanks)
	}
	if len(c.sets["dropNoDoubled"]) > 1 {
		c.fail("dropNoDoubled", "must be one letter")
	}
	if k.slot == shogiPawn && c.checkRule("shogiPawnDropMateIllegal", true) {
		k.Drops.Mate = false
	}
}
