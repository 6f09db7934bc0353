package study

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/rules"
)

// missRate is how often an interval may miss the truth.
const missRate = 0.05

// z95 is the half-width of a 95% interval, in standard errors.
var z95 = distuv.UnitNormal.Quantile(1 - missRate/2)

// studentWidth is the half-width, in standard errors, of an interval that misses so often.
func studentWidth(misses, degreesOfFreedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: degreesOfFreedom}.Quantile(1 - misses/2)
}

// points counts results from one side's point of view.
type points struct {
	Wins   int64 `json:"wins"`
	Draws  int64 `json:"draws"`
	Losses int64 `json:"losses"`
}

func (p *points) add(result rules.Result, side rules.Side) {
	switch result {
	case rules.Draw:
		p.Draws++
	case rules.WinFor(side):
		p.Wins++
	default:
		p.Losses++
	}
}

// share counts the games in which something happened as wins.
func share(count, games int64) points { return points{Wins: count, Losses: games - count} }

func sumOf(byPlayer []points) (sum points) {
	for _, p := range byPlayer {
		sum = points{sum.Wins + p.Wins, sum.Draws + p.Draws, sum.Losses + p.Losses}
	}
	return sum
}

func (p points) games() int64 { return p.Wins + p.Draws + p.Losses }

func (p points) total() float64 { return float64(p.Wins) + float64(p.Draws)/2 }

// squaredError sums the squared distance of each game's result from a score.
func (p points) squaredError(score float64) float64 {
	win, draw, loss := 1-score, 0.5-score, score
	return float64(p.Wins)*win*win + float64(p.Draws)*draw*draw + float64(p.Losses)*loss*loss
}

// score is the share of the points. The games' interval comes from the counts with
// two wins and two losses added, after Agresti and Coull, so that a few equal
// results do not pass for certainty.
func score(byPlayer []points) Estimate {
	all := sumOf(byPlayer)
	padded := points{all.Wins + 2, all.Draws, all.Losses + 2}
	n := float64(padded.games())
	centre := padded.total() / n
	margin := z95 * math.Sqrt(padded.squaredError(centre)) / n
	e := Estimate{all.total() / float64(all.games()), [2]float64{centre - margin, centre + margin}}
	var sums []moments
	for _, p := range byPlayer {
		sums = append(sums, moments{Count: p.games(), Sum: p.total()})
	}
	return e.coveringPlayers(sums).within(0, 1)
}

// moments accumulates a quantity that each game has.
type moments struct {
	Count   int64   `json:"count"`
	Sum     float64 `json:"sum"`
	Squares float64 `json:"squares"`
}

func (m *moments) add(x float64) {
	m.Count++
	m.Sum += x
	m.Squares += x * x
}

// mean has Student's interval. A lone game is one that all others repeated, so it has no spread.
func mean(byPlayer []moments) Estimate {
	var all moments
	for _, m := range byPlayer {
		all = moments{all.Count + m.Count, all.Sum + m.Sum, all.Squares + m.Squares}
	}
	n := float64(all.Count)
	value, margin := all.Sum/n, 0.0
	if n > 1 {
		variance := max(all.Squares-all.Sum*value, 0) / (n - 1)
		margin = studentWidth(missRate, n-1) * math.Sqrt(variance/n)
	}
	e := Estimate{value, [2]float64{value - margin, value + margin}}
	return e.coveringPlayers(byPlayer).within(0, math.Inf(1))
}

// coveringPlayers widens the games' interval of a mean to the one that takes each
// player as one observation. Players that were trained alike differ by chance, and
// no number of games averages that away.
func (e Estimate) coveringPlayers(byPlayer []moments) Estimate {
	var players, games, scatter float64
	for _, m := range byPlayer {
		if m.Count > 0 {
			residual := m.Sum - float64(m.Count)*e.Value
			players++
			games += float64(m.Count)
			scatter += residual * residual
		}
	}
	if players < 2 {
		return e
	}
	margin := studentWidth(missRate, players-1) * math.Sqrt(scatter*players/(players-1)) / games
	return e.covering(e.Value-margin, e.Value+margin)
}

func (e Estimate) covering(low, high float64) Estimate {
	return Estimate{e.Value, [2]float64{min(e.CI95[0], low), max(e.CI95[1], high)}}
}

func (e Estimate) within(least, most float64) Estimate {
	return Estimate{e.Value, [2]float64{max(e.CI95[0], least), min(e.CI95[1], most)}}
}

// each returns one figure of every item.
func each[Item, Figure any](items []Item, figure func(Item) Figure) []Figure {
	figures := make([]Figure, len(items))
	for i, item := range items {
		figures[i] = figure(item)
	}
	return figures
}
