package standings

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/selfplay/rating"
)

// A Commit is one of an engine's, with its strength.
type Commit struct {
	Hash    string    `json:"commit"`
	Subject string    `json:"subject"`
	Time    time.Time `json:"time,omitzero"`
	Player  string    `json:"player"`
	// Elo is on the anchor's scale, or else above the first commit that has a rating.
	Elo   *float64 `json:"elo"`
	Elo95 *float64 `json:"elo95"`
	// Base is its latest ancestor in the list, if it has one there, and Step the gain over that.
	Base   string   `json:"base,omitempty"`
	Step   *float64 `json:"step"`
	Step95 *float64 `json:"step95"`
	// Fell is set if that step is surely a loss. Of twenty histories without one, at most one has it set anywhere.
	Fell bool `json:"fell"`
}

// A builtPlayer is an engine that was built from git, under the name that the ratings give it.
type builtPlayer struct {
	name    string
	variant string
	engine.Identity
}

func builtPlayers(folders []folder, account *ledger.Account) (players []builtPlayer) {
	for _, f := range folders {
		for _, e := range f.Engines {
			name := account.NameOf(f.Players[e.Name])
			isKnown := slices.ContainsFunc(players, func(p builtPlayer) bool { return p.name == name })
			if e.Commit != "" && name != "" && !isKnown {
				players = append(players, builtPlayer{name, f.Result.Variant, e})
			}
		}
	}
	return players
}

// longestSeries returns, oldest first, the most players that differ only in their commit.
func longestSeries(players []builtPlayer) (longest []builtPlayer) {
	series := map[string][]builtPlayer{}
	for _, p := range players {
		key := fmt.Sprint(p.variant, p.Limit, p.Options, p.Build, p.Command[min(len(p.Command), 1):])
		isSameCommit := func(other builtPlayer) bool { return other.Commit == p.Commit }
		if !slices.ContainsFunc(series[key], isSameCommit) {
			series[key] = append(series[key], p)
		}
		if len(series[key]) > len(longest) {
			longest = series[key]
		}
	}
	// The folders of earlier releases have no dates, and keep the order in which they were named.
	if !slices.ContainsFunc(longest, func(p builtPlayer) bool { return p.History.Time.IsZero() }) {
		slices.SortStableFunc(longest, func(a, b builtPlayer) int { return a.History.Compare(b.History) })
	}
	return longest
}

// follow rates a series of commits, and finds the steps at which it fell.
func follow(ctx context.Context, series []builtPlayer, list rating.List, pairings []rating.Pairing) ([]Commit, error) {
	if len(series) < 2 {
		return nil, nil
	}
	list.Standings = slices.Clone(list.Standings)
	standingOf := func(p builtPlayer) rating.Standing {
		return list.Standings[slices.IndexFunc(list.Standings, func(s rating.Standing) bool {
			return s.Name == p.name
		})]
	}
	if list.Anchor == "" {
		first := slices.IndexFunc(series, func(p builtPlayer) bool { return standingOf(p).Elo != nil })
		_ = list.AnchorAt(ctx, series[max(first, 0)].name, 0) // If that fails, no commit has an Elo.
	}
	// The steps share the chance of a false alarm, after Bonferroni.
	alarmRate := falseAlarms / float64(len(series)-1)
	stretch := distuv.UnitNormal.Quantile(1-alarmRate) / distuv.UnitNormal.Quantile(0.975)

	commits := make([]Commit, len(series))
	for i, p := range series {
		standing := standingOf(p)
		c := &commits[i]
		*c = Commit{Hash: p.Commit, Subject: p.History.Subject, Time: p.History.Time, Player: p.name}
		c.Elo, c.Elo95 = standing.Elo, standing.Elo95
		base, found := latestAncestor(p, series[:i])
		if !found {
			continue
		}
		c.Base = base.Commit
		c.Step, c.Step95 = list.Gap(ctx, p.name, base.name)
		if c.Step95 != nil {
			c.Fell = *c.Step+stretch**c.Step95 < 0
		} else {
			c.Step, c.Step95, c.Fell = directStep(pairings, p.name, base.name, stretch, alarmRate)
		}
	}
	return commits, ctx.Err()
}

// latestAncestor passes over the commits of other branches.
func latestAncestor(p builtPlayer, earlier []builtPlayer) (ancestor builtPlayer, found bool) {
	for _, other := range slices.Backward(earlier) {
		if p.History.Follows(other.Commit, other.History) {
			return other, true
		}
	}
	return builtPlayer{}, false
}

// falseAlarms is half of the promised rate, since the intervals of short matches are only roughly normal.
const falseAlarms = 0.025

// directStep judges by the two players' own match, where the list cannot link them.
func directStep(
	pairings []rating.Pairing, later, earlier string, stretch, alarmRate float64,
) (elo, elo95 *float64, fell bool) {
	for _, p := range pairings {
		tally, sign := p.Tally, 1.0
		switch {
		case p.A == earlier && p.B == later:
			tally, sign = p.Reversed(), -1
		case p.A != later || p.B != earlier:
			continue
		}
		if p.Elo == nil || p.Elo95 == nil {
			// An equal loses both games of a pair at most half the time.
			sweptByChance := math.Pow(0.5, float64(tally.Games()/2))
			return nil, nil, tally.Points() == 0 && sweptByChance < alarmRate
		}
		step := sign * *p.Elo
		return &step, p.Elo95, step+stretch**p.Elo95 < 0
	}
	return nil, nil, false
}
