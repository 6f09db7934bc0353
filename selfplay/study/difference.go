package study

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Difference is how one set-up's figures exceed those of the first set-up, at one
// budget. The intervals of a study's differences hold together: in 95% of studies,
// none of them misses.
type Difference struct {
	Setup   string `json:"setup"`
	Against string `json:"against"`
	Nodes   int64  `json:"nodes"`

	FirstPlayerScore Estimate `json:"first_player_score"`
	DrawRate         Estimate `json:"draw_rate"`
	Plies            Estimate `json:"plies"`
	Branching        Estimate `json:"branching"`
}

const figuresPerDifference = 4

func differences(setups []SetupResult) []Difference {
	list := []Difference{}
	for i := 1; i < len(setups); i++ {
		for b := range min(len(setups[0].Budgets), len(setups[i].Budgets)) {
			base, other := setups[0].Budgets[b], setups[i].Budgets[b]
			c := comparison{
				count:        figuresPerDifference * (len(setups) - 1) * len(setups[0].Budgets),
				observations: min(base.DistinctGames, other.DistinctGames),
			}
			if players := setups[0].Players.Count; players > 1 {
				c.observations = min(c.observations, int64(players))
			}
			list = append(list, Difference{
				Setup: setups[i].Name, Against: setups[0].Name, Nodes: base.Nodes,
				FirstPlayerScore: c.minus(other.FirstPlayerScore, base.FirstPlayerScore),
				DrawRate:         c.minus(other.DrawRate, base.DrawRate),
				Plies:            c.minus(other.Plies, base.Plies),
				Branching:        c.minus(other.Branching, base.Branching),
			})
		}
	}
	return list
}

// A comparison is one of count, between estimates from so many players each, or
// with one player so many games.
type comparison struct {
	count        int
	observations int64
}

// minus has Newcombe's interval, which keeps the skew of the two independent ones,
// stretched to the comparison's share of the misses, after Bonferroni.
func (c comparison) minus(a, b Estimate) Estimate {
	misses := missRate / float64(c.count)
	stretch := distuv.UnitNormal.Quantile(1-misses/2) / z95
	widthA, widthB := a.CI95[1]-a.CI95[0], b.CI95[1]-b.CI95[0]
	if freedom := float64(c.observations - 1); freedom > 0 && widthA+widthB > 0 {
		// Few observations make the tails heavy. Both sides' count, as Welch weighs them.
		weightA := widthA * widthA / (widthA*widthA + widthB*widthB)
		pooled := freedom / (weightA*weightA + (1-weightA)*(1-weightA))
		stretch = max(stretch, studentWidth(misses, pooled)/studentWidth(missRate, freedom))
	}
	difference := a.Value - b.Value
	return Estimate{difference, [2]float64{
		difference - stretch*math.Hypot(a.Value-a.CI95[0], b.CI95[1]-b.Value),
		difference + stretch*math.Hypot(a.CI95[1]-a.Value, b.Value-b.CI95[0]),
	}}
}
