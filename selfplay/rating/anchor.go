package rating

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// AnchorAt gives one player a rating, and puts the others on its scale.
func (l *List) AnchorAt(ctx context.Context, name string, elo float64) error {
	l.rateGroupOf(ctx, name)
	anchor, rated := l.numbers[name]
	if !rated {
		return fmt.Errorf("%s has no rating, so it can be no anchor: %s", name, cmp.Or(l.Note, "it did not play"))
	}
	variances := l.field.variances(ctx, l.strengths, anchor)
	anchorIsKnown := l.standingOf(name).Elo95 != nil
	for i := range l.Standings {
		standing := &l.Standings[i]
		number, rated := l.numbers[standing.Name]
		if !rated {
			continue
		}
		standing.Elo = figure(elo + eloPerLogit*(l.strengths[number]-l.strengths[anchor]))
		hasInterval := standing.Elo95 != nil && anchorIsKnown && number != anchor
		standing.Elo95 = nil
		if hasInterval {
			standing.Elo95 = figure(eloPerLogit * z95 * math.Sqrt(variances[number]))
		}
	}
	l.Anchor = name
	return ctx.Err()
}

// rateGroupOf rates the players that share a scale with one who has no rating, in place of those that had.
func (l *List) rateGroupOf(ctx context.Context, name string) {
	if _, rated := l.numbers[name]; rated {
		return
	}
	for _, group := range l.all.boundedGroups() {
		if len(group) < 2 || !slices.Contains(group, slices.Index(l.names, name)) {
			continue
		}
		byName := map[string]Standing{}
		for _, standing := range l.Standings {
			standing.Elo, standing.Elo95 = nil, nil
			byName[standing.Name] = standing
		}
		for number, name := range l.names {
			l.Standings[number] = byName[name]
		}
		l.rate(ctx, l.all.among(group), group)
		l.rank(l.all, group)
	}
}

// Gap returns by how much Elo player a is above b, by all the games, and the
// half-width of its 95% interval. Either is nil if the games cannot tell it.
func (l *List) Gap(ctx context.Context, a, b string) (elo, elo95 *float64) {
	first, hasA := l.numbers[a]
	second, hasB := l.numbers[b]
	if !hasA || !hasB {
		return nil, nil
	}
	elo = figure(eloPerLogit * (l.strengths[first] - l.strengths[second]))
	if min(l.standingOf(a).Games, l.standingOf(b).Games) < 2*minTrials {
		return elo, nil
	}
	information := l.field.information(l.strengths)
	variance := l.field.variance(ctx, information, l.field.spreads(information), first, second)
	return elo, figure(eloPerLogit * z95 * math.Sqrt(variance))
}

func (l *List) standingOf(name string) Standing {
	return l.Standings[slices.IndexFunc(l.Standings, func(s Standing) bool { return s.Name == name })]
}
