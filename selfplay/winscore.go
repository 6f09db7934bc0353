package selfplay

import (
	"encoding/json"

	"github.com/sparchess/spar/internal/data/store"
)

// DataWinScore is the lead, in centipawns, at which a game that is played for its data
// counts as won. It is lower than a match's, since a short search may fail to mate with
// a Queen to spare, and such draws would teach that a Queen is worthless.
const DataWinScore = 500

// WinScoreFor returns the win score of the dataset in dir, or DataWinScore for a new one.
// What is wrong with a folder is left for [Generate] to tell.
func WinScoreFor(dir string) int {
	manifest, err := store.ReadManifest(dir)
	if err != nil {
		return DataWinScore
	}
	var stored struct{ Adjudication *Adjudication }
	if json.Unmarshal(manifest.Settings, &stored) != nil || stored.Adjudication == nil {
		return DataWinScore
	}
	return stored.Adjudication.WinScore
}
