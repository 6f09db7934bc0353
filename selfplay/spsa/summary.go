package spsa

import (
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Summary is a run as its folder holds it.
type Summary struct {
	// Result has a Match only once all of that has been played.
	Result Result
	// Planned is the number of tuning games that were asked for.
	Planned int64
	// Paths has, for each parameter, its value after each number of games in Games.
	Games []int64
	Paths [][]float64
}

// Load reads the run in dir, finished or not, and changes nothing.
func Load(dir string) (*Summary, error) {
	var s state
	if err := jobfolder.SPSA.Load(dir, &s); err != nil {
		return nil, err
	}
	summary := &Summary{
		Result: s.result(dir), Planned: s.Setup.iterations() * s.Setup.gamesPerIteration(),
		Paths: make([][]float64, len(s.Values)),
	}
	for _, point := range s.path() {
		summary.Games = append(summary.Games, point.Iterations*s.Setup.gamesPerIteration())
		for i, value := range point.Values {
			summary.Paths[i] = append(summary.Paths[i], value)
		}
	}
	if !jobfolder.Tournament.In(s.matchDir(dir)) {
		return summary, nil
	}
	match, err := tournament.Load(s.matchDir(dir))
	if err != nil {
		return nil, err
	}
	if match.Result.Games >= match.Result.Planned || match.Result.Exhausted {
		summary.Result.Match = new(s.judged(match.Result.Pairings[0]))
	}
	return summary, nil
}
