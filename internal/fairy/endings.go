package fairy

import (
	"slices"

	"github.com/sparchess/spar/internal/gamefile"
)

func (c *converter) addEndings() {
	g := c.game
	g.Stalemate, g.Checkmate = c.result("stalemateValue"), gamefile.Loss
	if g.HasRoyals() && g.Check != gamefile.Forbidden {
		g.Checkmate = c.result("checkmateValue")
	}
	g.MoveLimit = c.number("nMoveRule", 0, maxCount)
	c.addProgress()
	c.addRepetition()
	c.addExtinction()
	c.addGoal()
}

func (c *converter) addProgress() {
	c.game.Progress = []string{}
	for _, k := range c.kinds {
		var resets []bool
		for side, name := range sideNames {
			if k.sides[side] {
				resets = append(resets, c.has("nMoveRuleTypes"+name, k.slot))
			}
		}
		if slices.Contains(resets, true) {
			c.game.Progress = append(c.game.Progress, k.Name)
		}
		if len(slices.Compact(resets)) > 1 {
			c.fail("nMoveRuleTypesWhite", "and nMoveRuleTypesBlack must agree on the %s, which both sides have", k.Name)
		}
	}
}

func (c *converter) addRepetition() {
	const mostTimes = 100
	r := gamefile.Repetition{Times: c.number("nFoldRule", 0, mostTimes), Result: gamefile.Draw}
	if r.Times > 0 {
		r.Times, r.Result = max(r.Times, 2), c.result("nFoldValue")
		r.PerpetualCheckLoses = c.checkRule("perpetualCheckIllegal", true) && c.game.Check != gamefile.Forbidden
	}
	if c.flag("nFoldValueAbsolute") {
		r.Result = map[string]string{
			gamefile.Draw: gamefile.Draw, gamefile.Loss: gamefile.FirstLoses, gamefile.Win: gamefile.SecondLoses,
		}[r.Result]
	}
	c.game.Repetition = r
}

func (c *converter) addExtinction() {
	const key = "extinctionPieceTypes"
	result := c.word("extinctionValue", "none", gamefile.Draw, gamefile.Loss, gamefile.Win)
	if result == "none" || c.flag("extinctionPseudoRoyal") || c.sets[key] == nil {
		return
	}
	const most = maxFiles * maxRanks
	e := &gamefile.Extinction{
		Name: "extinction", Result: result, Reply: c.flag("extinctionClaim"),
		Left: c.number("extinctionPieceCount", 0, most), Against: c.number("extinctionOpponentPieceCount", 0, most),
	}
	for _, s := range c.sets[key] {
		if s == anySlot && len(c.sets[key]) > 1 {
			c.fail(key, "can be imported as * or as letters, but not as both")
		}
		if s == anySlot {
			continue
		}
		if k := c.counted(key, s); k != nil {
			e.Pieces = append(e.Pieces, k.Name)
		} else {
			c.fail(key, "names the %s, which never comes into play", s)
		}
	}
	c.game.Extinction = e
}

func (c *converter) addGoal() {
	goal := &gamefile.Goal{
		Name: "flag", Count: c.number("flagPieceCount", 1, maxFiles*maxRanks), Safe: c.flag("flagPieceSafe"),
	}
	on := c.area("flagRegion")
	for side, name := range sideNames {
		key := "flagPiece" + name
		if len(c.sets[key]) != 1 {
			c.fail(key, "must be one letter or *")
		}
		if goal.Pieces[side] = c.names(key); goal.Pieces[side] == nil {
			on[side], goal.Pieces[side] = gamefile.Squares{}, c.namesOf(anySlot)
		}
	}
	if c.has("flagPieceWhite", anySlot) && c.has("flagPieceBlack", anySlot) {
		goal.Pieces = [2][]string{}
	}
	on = c.withoutPromotions(on, goal)
	if on.isEmpty() {
		return
	}
	goal.On, c.game.Goal = c.game.RegionOf(on), goal

	kings := [2]bool{c.has("flagPieceWhite", king), c.has("flagPieceBlack", king)}
	switch {
	case goal.Count > 1 && c.flag("flagPieceBlockedWin"):
		c.fail("flagPieceBlockedWin", "cannot be imported, since Spar counts only a side's own pieces on its goal")
	case !c.flag("flagMove"):
	case kings == [2]bool{}:
		goal.Held = true
	case kings == [2]bool{true, true} && c.game.Check == gamefile.Forbidden && !goal.Safe:
		goal.UnlessMatched = true
	default:
		c.fail("flagMove", "can be imported for kings only in a race of both, in which checking is false")
	}
}

// withoutPromotions takes from a goal the squares on which its piece would promote instead of winning.
func (c *converter) withoutPromotions(on area, goal *gamefile.Goal) area {
	for _, k := range c.kinds {
		for _, promotion := range k.Promotions {
			shared := c.where(func(side, file, rank int) bool {
				return on[side][rank][file] && promotion.On.Has(side, file, rank) &&
					slices.Contains(goal.Pieces[side], k.Name)
			})
			alone := len(goal.Pieces[0]) == 1 && len(goal.Pieces[1]) == 1
			if !shared.isEmpty() && (promotion.Optional || promotion.NotEnPassant || !alone || c.game.Hands != nil) {
				c.fail("flagPieceWhite", "names the %s, which may also promote on its flag", k.Name)
			}
			on = c.difference(on, shared)
		}
	}
	return on
}
