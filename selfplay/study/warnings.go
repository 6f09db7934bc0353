package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/eval"
)

// Warning says why some of a set-up's figures are missing, or rest on fewer games than were asked for.
type Warning struct {
	About Subject `json:"about"`
	Text  string  `json:"text"`
}

// Subject names the figures that a warning bears on.
type Subject string

// The subjects.
const (
	AboutWeights Subject = "weights" // and so all figures
	AboutBudgets Subject = "budgets"
	AboutPieces  Subject = "pieces"
)

// warn tells and keeps a set-up's warning on a subject. An empty text withdraws an earlier run's.
func (s *study) warn(found *SetupResult, about Subject, text string) {
	if text != "" {
		found.Warnings = append(found.Warnings, Warning{about, text})
		text = found.Name + ": " + text
	}
	s.Warnings.Set(found.Name+" "+string(about), text)
}

// repeatWarning says where a set-up's games were fewer than they seem.
func (s *study) repeatWarning(setup int, found SetupResult) string {
	const tolerableRepeats = 0.05
	var played, distinct int64
	var spent []string
	for name, log := range s.state.Logs[setup] {
		played += log.games()
		if slices.Max(log.Stale) >= spentAfter {
			spent = append(spent, name)
		}
	}
	for _, tally := range s.talliesOf(setup) {
		distinct += tally.FirstMoves.games() + tally.Odds.games()
	}
	for _, balance := range found.Budgets {
		distinct += balance.DistinctGames
	}
	if float64(played-distinct) <= tolerableRepeats*float64(played) && spent == nil {
		return ""
	}
	text := fmt.Sprintf("%d of %d games repeat another, and each counts once", played-distinct, played)
	if spent != nil {
		slices.Sort(spent)
		text += fmt.Sprintf("; %s ended early, as the openings gave no new game", strings.Join(spent, ", "))
	}
	if s.pliesWereGiven {
		text += "; more --random-plies, in a new study, would vary them"
	}
	return text
}

// weightsWarning says so if training left some of a set-up's players as they began.
func (s *study) weightsWarning(setup setup) string {
	untrained := 0
	for _, weights := range setup.players {
		if s.Players > 0 && slices.Equal(weights.Values, eval.Material(weights.Variant).Values) {
			untrained++
		}
	}
	if untrained == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d players learnt nothing from their games, and play by material", untrained, s.Players)
}
