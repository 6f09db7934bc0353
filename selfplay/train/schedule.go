package train

import (
	"cmp"
	"time"

	"github.com/sparchess/spar/selfplay"
)

// This file decides how large each generation is, and which is the last.

// selfplayOf returns the settings of one generation's games, unless the hours cut it short.
func (p Plan) selfplayOf(generation int64) selfplay.Settings {
	s, most := p.Selfplay, max(cmp.Or(p.Train.MaxGames, mostGames), p.Selfplay.Games)
	for earlier := range generation - 1 {
		s.Games = min(s.Games+int64(p.Train.Growth*float64(s.Games)), most)
		if earlier >= p.Train.LinearGenerations {
			s.Nodes = min(s.Nodes+int64(p.Train.Deepening*float64(s.Nodes)), mostNodes)
		}
	}
	return s
}

// nextGames returns how many games the next generation plays after some others, or 0 if there is none.
// It reads no clock, so a generation that was stopped resumes at the same size.
func (p Plan) nextGames(history []Generation) int64 {
	next := int64(len(history)) + 1
	whole := p.selfplayOf(next)
	switch {
	case p.Train.Hours == 0 && next > p.Train.Generations, next > MaxGenerations:
		return 0
	case p.Train.Hours == 0, next == 1:
		return whole.Games
	}
	left, slowest := p.Train.Hours*time.Hour.Seconds(), 0.0
	for _, g := range history {
		left -= g.Seconds
		// A generation that was killed and resumed looks quick, so the one before it has a say.
		if g.Number >= next-2 {
			slowest = max(slowest, g.Seconds/float64(g.Games)/float64(max(p.selfplayOf(g.Number).Nodes, 1)))
		}
	}
	games := int64(min(left/slowest/float64(max(whole.Nodes, 1)), float64(whole.Games)))
	if 2*games < history[len(history)-1].Games {
		return 0 // So few would not repay another tuning.
	}
	return games
}
