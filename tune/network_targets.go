package tune

import "math"

// A rowLabel is what a row says of its position. Its figures are the first player's share of the point.
type rowLabel struct {
	ply      int
	result   float64
	expected float64 // by the search, if scored
	scored   bool
}

// appendTargets appends what a network should learn from the labels of one game.
//
// A quick search's score is noisy, and the searches that follow it in the game see what it missed. So
// each score is averaged with the later ones, at weights that fall with distance, as TD(λ) does.
func (s NetworkSettings) appendTargets(to []float64, game []rowLabel) []float64 {
	first, kept := len(to), s.Foresight/(s.Foresight+1)
	to = append(to, make([]float64, len(game))...)
	var later *rowLabel
	var mean float64
	for i := len(game) - 1; i >= 0; i-- {
		l, target := &game[i], &to[first+i]
		if *target = l.result; !l.scored {
			continue
		}
		if later == nil || later.ply <= l.ply || kept == 0 {
			mean = l.expected
		} else {
			mean = l.expected + math.Pow(kept, float64(later.ply-l.ply))*(mean-l.expected)
		}
		*target += s.Lambda * (mean - l.result)
		later = l
	}
	return to
}
