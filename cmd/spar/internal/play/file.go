package play

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// save writes the game. It replaces no file but this game's own.
func (s *session) save(path string) error {
	path, err := expandHome(strings.Trim(path, `"'`))
	if err != nil {
		return err
	}
	path = cmp.Or(path, s.File, "game.pgn")
	own, _ := os.Stat(s.File) // nil, which is no file, until the game has one
	if info, err := os.Stat(path); err == nil && !os.SameFile(info, own) {
		return fmt.Errorf("%s exists; save under another name", path)
	}

	record, asVariation := s.record()
	if err := safefile.Write(path, func(w io.Writer) error { return pgn.Write(w, record) }); err != nil {
		return err
	}
	s.File = path
	fmt.Fprintf(s.out, "Saved %s.\n", path)
	if asVariation {
		fmt.Fprintln(s.out, "The loaded game is as it was, with your moves as a variation.")
	}
	return nil
}

// expandHome reads a leading ~ as a shell would, since none has seen the path.
func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, path[1:]), err
}

// readGame returns the one game of a PGN text. If it has no Variant tag, it is of
// the given variant, or chess if that is nil.
func readGame(text *textin.Text, variant *rules.Variant) (*pgn.Game, error) {
	var only *pgn.Game
	for game, err := range pgn.Games(text.Name, text, pgn.Options{Variant: variant}) {
		if err != nil {
			return nil, err
		}
		if only != nil {
			return nil, fmt.Errorf("%s:%d: a second game begins; give only one", text.Name, game.Line)
		}
		only = game
	}
	if only == nil {
		return nil, fmt.Errorf("%s: holds no game", text.Name)
	}
	return only, nil
}

// Load returns the settings that continue the game that readGame finds in a file:
// Game, Record, Human and, if the file came from "save", File.
func Load(path string, variant *rules.Variant) (Settings, error) {
	var record *pgn.Game
	err := textin.Read(path, func(text *textin.Text) (err error) {
		if record != nil {
			return fmt.Errorf("%s: the archive has a second file; give only one game", text.Name)
		}
		record, err = readGame(text, variant)
		return err
	})
	if err != nil {
		return Settings{}, err
	}
	if found := record.Start.Variant(); variant != nil && found != variant {
		return Settings{}, fmt.Errorf("%s: the game is %s, not %s", path, found, variant)
	}

	game, err := record.Replay()
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{Game: game, Record: record, Human: game.Position().Turn()}
	for side, tag := range playerTags {
		if record.Tags.Get(tag) == humanName && isOwn(record) {
			settings.Human, settings.File = rules.Side(side), path
		}
	}
	return settings, nil
}
