package study

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/rules"
)

// z95 is the half-width of a 95% interval, in standard errors.
var z95 = distuv.UnitNormal.Quantile(0.975)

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

func (p points) games() int64 { return p.Wins + p.Draws + p.Losses }

func (p points) total() float64 { return float64(p.Wins) + float64(p.Draws)/2 }

// squaredError sums the squared distance of each game's result from a score.
func (p points) squaredError(score float64) float64 {
	return float64(p.Wins)*(1-score)*(1-score) + float64(p.Draws)*(0.5-score)*(0.5-score) + float64(p.Losses)*score*score
}

// score is the share of the points. Its interval comes from the counts with two
// wins and two losses added, after Agresti and Coull, so that a few equal
// results do not pass for certainty.
func (p points) score() Estimate {
	padded := points{p.Wins + 2, p.Draws, p.Losses + 2}
	n := float64(padded.games())
	centre := padded.total() / n
	margin := z95 * math.Sqrt(padded.squaredError(centre)) / n
	return Estimate{p.total() / float64(p.games()), [2]float64{max(centre-margin, 0), min(centre+margin, 1)}}
}

// share is the fraction of games in which something happened.
func share(count, games int64) Estimate { return points{Wins: count, Losses: games - count}.score() }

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

// mean has Student's interval, and needs two games.
func (m moments) mean() Estimate {
	n := float64(m.Count)
	mean := m.Sum / n
	variance := max(m.Squares-m.Sum*mean, 0) / (n - 1)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * math.Sqrt(variance/n)
	return Estimate{mean, [2]float64{max(mean-margin, 0), mean + margin}}
}
