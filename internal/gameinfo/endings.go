package gameinfo

import (
	"sync"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
)

// files holds the file of each custom game that has been asked about. Nothing in it ever changes.
var files sync.Map

// fileOf returns nil for a built-in game.
func fileOf(variant *rules.Variant) *gamefile.Game {
	if variant.Info().BuiltIn {
		return nil
	}
	file, known := files.Load(variant)
	if !known {
		// A game's own definition always parses.
		parsed, _ := gamefile.Parse(variant.String(), []byte(variant.Definition().Rules), gamefile.FirstRevision)
		file, _ = files.LoadOrStore(variant, parsed)
	}
	return file.(*gamefile.Game)
}

// ExtinctionEnding returns what a game calls its ending by extinction, or "" if it has none.
func ExtinctionEnding(variant *rules.Variant) rules.Termination {
	if file := fileOf(variant); file != nil && file.Extinction != nil {
		return rules.Termination(file.Extinction.Name)
	}
	return ""
}

// PerpetualCheckLoses reports whether the game forbids a repetition by checks.
func PerpetualCheckLoses(variant *rules.Variant) bool {
	file := fileOf(variant)
	return file != nil && file.Repetition.PerpetualCheckLoses
}

// BareRoyalCannotWin reports whether, in a custom game, it is certain that a side
// with only its royal piece can never win.
func BareRoyalCannotWin(variant *rules.Variant) bool {
	file := fileOf(variant)
	if file == nil || file.Royal == nil {
		return false
	}
	// Such a piece cannot check its like without being checked by it.
	givesNoCheck := file.Royal.MovesAs("K", "WF", "FW", "N")
	winsOnlyByCheck := file.Goal == nil && file.Lead == nil && file.Extinction == nil &&
		file.Checkmate != gamefile.Win && file.Stalemate == gamefile.Draw &&
		file.Repetition.Result == gamefile.Draw && !file.Repetition.PerpetualCheckLoses
	return givesNoCheck && winsOnlyByCheck && file.Hands == nil
}
