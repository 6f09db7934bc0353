package rules

import (
	"strconv"

	"github.com/sparchess/spar/internal/gamefile"
)

// Square is a square of the board. Those of files a to h are numbered rank*8 + file
// from a1, so that a narrow board is one or two plain bitboards. Those of files i to l
// follow them all, four to a rank.
type Square uint8

const (
	// NarrowFiles is the width of the part of a board that is numbered first.
	NarrowFiles = 8
	// MaxSquares is the size of the largest board.
	MaxSquares = maxFiles * maxRanks

	maxFiles, maxRanks = gamefile.MaxFiles, gamefile.MaxRanks
	wingFiles          = maxFiles - NarrowFiles
	firstWingSquare    = NarrowFiles * maxRanks

	// The built-in games, and the quickest tables, have at most these.
	narrowRanks   = 9
	narrowSquares = NarrowFiles * narrowRanks

	noSquare Square = 127
)

// SquareAt returns the square on a file and rank, both counted from 0.
func SquareAt(file, rank int) Square {
	if file >= NarrowFiles {
		return Square(firstWingSquare + rank*wingFiles + file - NarrowFiles)
	}
	return Square(rank*NarrowFiles + file)
}

// File returns the square's file, 0 for the a-file.
func (s Square) File() int {
	if s >= firstWingSquare {
		return NarrowFiles + int(s%wingFiles)
	}
	return int(s % NarrowFiles)
}

// Rank returns the square's rank, 0 for the first player's back rank.
func (s Square) Rank() int {
	if s >= firstWingSquare {
		return int(s-firstWingSquare) / wingFiles
	}
	return int(s / NarrowFiles)
}

// String returns the square's name, such as "e4".
func (s Square) String() string { return string(s.appendName(nil)) }

func (s Square) appendName(b []byte) []byte { return s.appendRank(append(b, 'a'+byte(s.File()))) }

func (s Square) appendRank(b []byte) []byte { return strconv.AppendInt(b, int64(s.Rank()+1), 10) }

// aside returns the square some files to the right on the same rank.
func (s Square) aside(files int) Square { return SquareAt(s.File()+files, s.Rank()) }
