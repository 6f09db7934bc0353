package rating

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// field is a set of numbered players and the games between them.
type field struct {
	players  int
	meetings []meeting
	openings int // that the meetings' luck names
}

// meeting sums up the games of player a against player b.
type meeting struct {
	a, b          int
	games, points float64
	variance      float64 // of points, or zero where the games cannot show it
	luck          []luck
}

// luck is how many more points than usual a pair of games gave from one opening.
type luck struct {
	opening int32
	points  float32
}

// isConnected reports whether a chain of games joins every two players.
func (f field) isConnected() bool {
	return !slices.Contains(f.reachable(0, func(_, _ float64) bool { return true }), false)
}

// boundedGroups returns the sets of players, each in order, that finite ratings fit
// best. That needs every part of a set to have dropped a point to the rest of it.
func (f field) boundedGroups() (groups [][]int) {
	tookPointsFrom := simple.NewDirectedGraph()
	for _, m := range f.meetings {
		if m.points > 0 {
			tookPointsFrom.SetEdge(simple.Edge{F: simple.Node(m.a), T: simple.Node(m.b)})
		}
		if m.points < m.games {
			tookPointsFrom.SetEdge(simple.Edge{F: simple.Node(m.b), T: simple.Node(m.a)})
		}
	}
	for _, component := range topo.TarjanSCC(tookPointsFrom) {
		var group []int
		for _, player := range component {
			group = append(group, int(player.ID()))
		}
		slices.Sort(group)
		groups = append(groups, group)
	}
	return groups
}

// among returns the field of only some players, who are given in order.
func (f field) among(players []int) field {
	part := field{players: len(players), openings: f.openings}
	for _, m := range f.meetings {
		a, hasA := slices.BinarySearch(players, m.a)
		b, hasB := slices.BinarySearch(players, m.b)
		if hasA && hasB {
			m.a, m.b = a, b
			part.meetings = append(part.meetings, m)
		}
	}
	return part
}

// reachable reports which players the given one leads to, stepping from a player
// to an opponent where the player's points satisfy links.
func (f field) reachable(from int, links func(won, lost float64) bool) []bool {
	next := make([][]int, f.players)
	for _, m := range f.meetings {
		if links(m.points, m.games-m.points) {
			next[m.a] = append(next[m.a], m.b)
		}
		if links(m.games-m.points, m.points) {
			next[m.b] = append(next[m.b], m.a)
		}
	}
	reached, seen := []int{from}, make([]bool, f.players)
	seen[from] = true
	for i := 0; i < len(reached); i++ {
		for _, player := range next[reached[i]] {
			if !seen[player] {
				reached, seen[player] = append(reached, player), true
			}
		}
	}
	return seen
}

// expected returns player a's expected score a game, given strengths in log-odds.
func (m meeting) expected(strengths []float64) float64 {
	return scoreOfElo(eloPerLogit * (strengths[m.a] - strengths[m.b]))
}

// information returns the Fisher information about differences in strength.
func (f field) information(strengths []float64) laplacian {
	const least = 1e-9 // a meeting so lopsided that it rounds to zero would split the field
	edges := make(laplacian, len(f.meetings))
	for i, m := range f.meetings {
		score := m.expected(strengths)
		edges[i] = edge{m.a, m.b, max(m.games*score*(1-score), least)}
	}
	return edges
}

// fit returns the likeliest strengths, in log-odds that sum to zero, by
// Newton's method on the concave log-likelihood.
func (f field) fit(ctx context.Context) []float64 {
	const (
		maxSteps      = 100
		maxStep       = 1.5 // log-odds in any meeting; a longer step can overshoot where the likelihood is flat
		tolerance     = 1e-6
		stepTolerance = 1e-3
	)
	strengths := make([]float64, f.players)
	for range maxSteps {
		surplus := make([]float64, f.players)
		for _, m := range f.meetings {
			points := m.points - m.games*m.expected(strengths)
			surplus[m.a] += points
			surplus[m.b] -= points
		}
		step, length := f.information(strengths).solve(ctx, surplus, stepTolerance), 0.0
		for _, m := range f.meetings {
			length = max(length, math.Abs(step[m.a]-step[m.b]))
		}
		floats.AddScaled(strengths, min(1, maxStep/length), step)
		if length < tolerance {
			break
		}
	}
	return strengths
}
