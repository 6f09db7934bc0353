// Package games holds the game files that ship inside the binary: those of the
// built-in games, which other files extend, and the others that play by name.
package games

import "embed"

// Files holds NAME.toml for each game.
//
//go:embed *.toml
var Files embed.FS
