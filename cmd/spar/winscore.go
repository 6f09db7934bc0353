package main

import (
	"encoding/json"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/selfplay"
)

// dataWinScore is the lead, in centipawns, at which a game that is played for its data
// counts as won. It is lower than a match's, since a short search may fail to mate with
// a Queen to spare, and such draws would teach that a Queen is worthless.
const dataWinScore = 500

// winScoreFor returns the win score of the dataset in dir, or dataWinScore for a new one.
// What is wrong with a folder is left for self-play to tell.
func winScoreFor(dir string) int {
	manifest, err := store.ReadManifest(dir)
	if err != nil {
		return dataWinScore
	}
	var stored struct{ Adjudication *selfplay.Adjudication }
	if json.Unmarshal(manifest.Settings, &stored) != nil || stored.Adjudication == nil {
		return dataWinScore
	}
	return stored.Adjudication.WinScore
}
