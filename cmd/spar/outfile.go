package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/selfplay/tournament"
)

// checkOutFile keeps a slip of the hand from putting output in the place of a
// result: --out replaces only a file with one of the given extensions.
func checkOutFile(path, kind string, extensions ...string) error {
	sameKind := slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !sameKind {
		return usagef("--out %s exists and is not %s", path, kind)
	}
	if err := spareTournamentGames(path); err != nil {
		return err
	}
	return safefile.CheckWritable(path)
}

// spareTournamentGames refuses the PGN file without which a tournament can be
// neither resumed nor reported.
func spareTournamentGames(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err == nil && strings.EqualFold(filepath.Base(target), "games.pgn") && tournament.IsFolder(filepath.Dir(target)) {
		return usagef("--out %s is a tournament's own record; choose another file", path)
	}
	return nil
}
