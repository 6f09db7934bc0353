package rating

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
)

// Standing is one line of a rating list.
type Standing struct {
	Name string `json:"name"`
	// Elo is relative to the mean of the list, and Elo95 is the half-width of
	// its 95% interval. Both are nil when the players cannot be compared.
	Elo    *float64 `json:"elo"`
	Elo95  *float64 `json:"elo95"`
	Games  int      `json:"games"`
	Points float64  `json:"points"`
}

// List rates several players at once.
type List struct {
	// Standings has the strongest player first.
	Standings []Standing `json:"standings"`
	// Note says why a figure is missing or should not be trusted.
	Note string `json:"note,omitempty"`
}

// NewList returns the logistic ratings under which the pairings' scores are
// likeliest, with a draw as half a win. The intervals come from the spread
// that each pairing showed, so they allow for draws and for paired games.
func NewList(pairings []Pairing) List {
	list, field := enrol(pairings)
	switch {
	case len(field.meetings) == 0:
		list.Note = "too few games for ratings"
		return list
	case !field.isConnected():
		list.Note = "some players are not linked to the others by any games, so they share no scale"
		return list
	case !field.isBounded():
		list.Note = "some players won or lost every game against the rest; one added draw a pairing keeps the ratings finite"
		field.addDraws()
	}
	strengths := field.fit()
	covariance := field.covariance(strengths)
	for i := range list.Standings {
		standing := &list.Standings[i]
		standing.Elo = figure(eloPerLogit * strengths.AtVec(i))
		if standing.Games >= 2*minTrials {
			standing.Elo95 = figure(eloPerLogit * z95 * math.Sqrt(covariance.At(i, i)))
		} else if list.Note == "" {
			list.Note = "too few games for an interval"
		}
	}
	slices.SortStableFunc(list.Standings, func(a, b Standing) int { return cmp.Compare(*b.Elo, *a.Elo) })
	return list
}

// field is a set of numbered players and the games between them.
type field struct {
	players  int
	meetings []meeting
}

// meeting sums up the games of player a against player b.
type meeting struct {
	a, b          int
	games, points float64
	variance      float64 // of points, or zero where the games cannot show it
}

func enrol(pairings []Pairing) (List, field) {
	var list List
	numbers := map[string]int{}
	credit := func(name string, tally Tally) int {
		number, known := numbers[name]
		if !known {
			number = len(numbers)
			numbers[name] = number
			list.Standings = append(list.Standings, Standing{Name: name})
		}
		list.Standings[number].Games += tally.Games()
		list.Standings[number].Points += tally.Points()
		return number
	}
	var meetings []meeting
	for _, p := range pairings {
		m := meeting{a: credit(p.A, p.Tally), b: credit(p.B, p.Reversed()), games: float64(p.Games()), points: p.Points()}
		if s := p.sample(); s.hasSpread() {
			_, deviation := s.moments()
			m.variance = m.games * s.gamesPerTrial * deviation * deviation
		}
		if m.games > 0 && m.a != m.b {
			meetings = append(meetings, m)
		}
	}
	return list, field{players: len(numbers), meetings: meetings}
}

// isConnected reports whether a chain of games joins every two players.
func (f field) isConnected() bool {
	return f.allReachable(func(float64) bool { return true })
}

// isBounded reports whether finite ratings fit best, which needs every group
// of players to have dropped a point to someone outside it.
func (f field) isBounded() bool {
	return f.allReachable(func(points float64) bool { return points > 0 })
}

// allReachable reports whether every player leads to every other, stepping
// from a player to an opponent where the player's points satisfy links.
func (f field) allReachable(links func(points float64) bool) bool {
	g := simple.NewDirectedGraph()
	for player := range f.players {
		g.AddNode(simple.Node(player))
	}
	for _, m := range f.meetings {
		if links(m.points) {
			g.SetEdge(simple.Edge{F: simple.Node(m.a), T: simple.Node(m.b)})
		}
		if links(m.games - m.points) {
			g.SetEdge(simple.Edge{F: simple.Node(m.b), T: simple.Node(m.a)})
		}
	}
	return len(topo.TarjanSCC(g)) == 1
}

func (f field) addDraws() {
	for i := range f.meetings {
		f.meetings[i].games++
		f.meetings[i].points += 0.5
	}
}

// expected returns player a's expected score a game, given strengths in log-odds.
func (m meeting) expected(strengths *mat.VecDense) float64 {
	return scoreOfElo(eloPerLogit * (strengths.AtVec(m.a) - strengths.AtVec(m.b)))
}

// information is the meeting's Fisher information about the difference in strength.
func (m meeting) information(strengths *mat.VecDense) float64 {
	score := m.expected(strengths)
	return m.games * score * (1 - score)
}

// fit returns the likeliest strengths, in log-odds that sum to zero, by
// Newton's method on the concave log-likelihood.
func (f field) fit() *mat.VecDense {
	const (
		maxSteps  = 100
		maxStep   = 1.0 // log-odds; a longer step can overshoot where the likelihood is flat
		tolerance = 1e-10
	)
	strengths := mat.NewVecDense(f.players, nil)
	for range maxSteps {
		surplus := make([]float64, f.players)
		for _, m := range f.meetings {
			points := m.points - m.games*m.expected(strengths)
			surplus[m.a] += points
			surplus[m.b] -= points
		}
		var step mat.VecDense
		step.MulVec(f.inverseInformation(strengths), mat.NewVecDense(f.players, surplus))
		length := floats.Norm(step.RawVector().Data, math.Inf(1))
		if length < tolerance {
			break
		}
		strengths.AddScaledVec(strengths, min(1, maxStep/length), &step)
	}
	return strengths
}

// covariance returns the sandwich estimate of the strengths' covariance. A
// meeting that shows no spread is taken to have the widest that it could, that
// of games without draws.
func (f field) covariance(strengths *mat.VecDense) *mat.Dense {
	spread := f.laplacian(func(m meeting) float64 { return cmp.Or(m.variance, m.information(strengths)) })
	inverse := f.inverseInformation(strengths)
	var covariance mat.Dense
	covariance.Product(inverse, spread, inverse)
	return &covariance
}

// inverseInformation inverts the Fisher information. Only differences of
// strength are observed, which leaves the matrix singular; adding a constant to
// every cell mends that and changes nothing for vectors that sum to zero.
func (f field) inverseInformation(strengths *mat.VecDense) *mat.Dense {
	information := f.laplacian(func(m meeting) float64 { return m.information(strengths) })
	information.Apply(func(_, _ int, cell float64) float64 { return cell + 1 }, information)
	var inverse mat.Dense
	_ = inverse.Inverse(information) // A connected field's matrix is positive definite.
	return &inverse
}

// laplacian returns the Laplacian matrix of the graph of meetings.
func (f field) laplacian(weight func(meeting) float64) *mat.Dense {
	matrix := mat.NewDense(f.players, f.players, nil)
	add := func(row, column int, x float64) { matrix.Set(row, column, matrix.At(row, column)+x) }
	for _, m := range f.meetings {
		w := weight(m)
		add(m.a, m.a, w)
		add(m.b, m.b, w)
		add(m.a, m.b, -w)
		add(m.b, m.a, -w)
	}
	return matrix
}
