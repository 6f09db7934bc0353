package board

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// recentGames is the folder of recent games, each a PGN file. A file is named by a hash
// of its game, so that two tabs, or two servers, never write over each other's moves.
type recentGames struct{ dir string }

// maxRecent is how many games are kept.
const maxRecent = 200

// A file's first line begins with the mark that tells readers of PGN to skip it, and holds a label.
const (
	labelMark   = "% spar play "
	labelFormat = 1
)

// A label holds what PGN has no place for.
type label struct {
	Format  int    `json:"format"`
	Variant string `json:"variant"`
	rules.Definition
	Given   bool     `json:"given"`
	Seating playMode `json:"seating"`
}

// A playMode is how a game is being played.
type playMode struct {
	Players   play.Players `json:"players"`
	Analysing bool         `json:"analysing"`
	Flipped   bool         `json:"flipped"`
}

// An openGame is a game as it stands on a board.
type openGame struct {
	// ID is that of the game's last version in the folder, if any.
	ID      string   `json:"id"`
	Record  record   `json:"record"`
	Seating playMode `json:"seating"`
}

// recentName matches the only files that are read or removed.
var recentName = regexp.MustCompile(`^[0-9a-f]{16}\.pgn$`)

var errNoFolder = errors.New("there is no folder for recent games; give one to spar play --web --recent")

// keep puts a game in the place of its last version, and returns its new ID.
func (s recentGames) keep(ctx context.Context, game openGame) (string, error) {
	if s.dir == "" {
		return "", errNoFolder
	}
	text, err := write(ctx, game.Record)
	if err != nil {
		return "", err
	}
	r := game.Record
	first, err := json.Marshal(label{labelFormat, r.Variant, r.Definition, r.Nodes[0].Given, game.Seating})
	if err != nil {
		return "", err
	}
	hash := sha256.Sum256([]byte(text))
	id := fmt.Sprintf("%x.pgn", hash[:8])
	content := fmt.Appendf(nil, "%s%s\n%s", labelMark, first, text)
	if err := safefile.WriteFile(filepath.Join(s.dir, id), content); err != nil {
		return "", err
	}
	if game.ID != id && recentName.MatchString(game.ID) {
		s.remove(game.ID)
	}
	files, err := s.files()
	for _, old := range files[min(len(files), maxRecent):] {
		s.remove(old.Name())
	}
	return id, err
}

// remove may fail, as when another tab was first. At worst a game is then listed twice.
func (s recentGames) remove(id string) { _ = os.Remove(filepath.Join(s.dir, id)) }

// files returns the games' files, the newest first.
func (s recentGames) files() (files []fs.FileInfo, _ error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && recentName.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

func (s recentGames) list(context.Context, struct{}) ([]entry, error) {
	files, err := s.files()
	entries := []entry{}
	for _, file := range files {
		game, _, err := s.load(file.Name())
		if err != nil {
			entries = append(entries, entry{file.Name(), "A game that cannot be read", err.Error()})
			continue
		}
		position, sans := game.Start, []string{}
		for _, move := range game.Moves {
			sans = append(sans, position.SAN(move.Move))
			position.Play(move.Move)
		}
		title := facts(position.Variant().Info().Title, titleOf(game.Tags, ""))
		detail := facts(file.ModTime().Format("2 Jan 15:04"), progress(sans, game.Result))
		entries = append(entries, entry{file.Name(), title, detail})
	}
	return entries, err
}

func (s recentGames) reopen(_ context.Context, id string) (openGame, error) {
	game, l, err := s.load(id)
	if err != nil {
		return openGame{}, err
	}
	makeRecord := newRecord
	if l.Given {
		makeRecord = pastedRecord
	}
	r, err := makeRecord(game)
	return openGame{id, r, l.Seating}, err
}

func (s recentGames) load(id string) (_ *pgn.Game, l label, _ error) {
	if s.dir == "" || !recentName.MatchString(id) {
		return nil, l, fmt.Errorf("there is no recent game %q", id)
	}
	path := filepath.Join(s.dir, id)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, l, errors.New("that game has changed in another tab, or is gone; open the list again")
	} else if err != nil {
		return nil, l, err
	}
	first, _, _ := bytes.Cut(content, []byte("\n"))
	if err := json.Unmarshal(bytes.TrimPrefix(first, []byte(labelMark)), &l); err != nil {
		return nil, l, fmt.Errorf("%s: its first line is damaged; open it as a file", path)
	}
	if l.Format > labelFormat {
		return nil, l, fmt.Errorf("%s: a newer Spar wrote it; upgrade, or open it as a file", path)
	}
	variant, err := l.Restore(l.Variant)
	if err != nil {
		return nil, l, fmt.Errorf("%s: %w", path, err)
	}
	game, err := pgn.NewReader(path, bytes.NewReader(content), pgn.Options{Variant: variant}).Read()
	if errors.Is(err, io.EOF) {
		return nil, l, fmt.Errorf("%s: holds no game", path)
	}
	return game, l, err
}
