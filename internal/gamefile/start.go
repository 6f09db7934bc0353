package gamefile

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// What the reader needs of the start's FEN, which the rules check in full.

var (
	// rankItem matches a run of empty squares, or a piece.
	rankItem    = regexp.MustCompile(`[0-9]+|\+?[^0-9]~?`)
	checksField = regexp.MustCompile(` [0-9]+\+[0-9]+( |$)`)
)

// readStart takes the board's size from the FEN.
func (g *Game) readStart(v value) {
	g.Start = strings.Join(strings.Fields(v.text()), " ")
	ranks := g.startRanks()
	for _, item := range rankItem.FindAllString(ranks[0], -1) {
		gap, _ := strconv.Atoi(item)
		g.Files += min(max(gap, 1), maxText)
	}
	g.Ranks = len(ranks)
	switch {
	case g.Files == 0:
		v.fail("must be a FEN")
	case g.Files > MaxFiles:
		v.fail("has %d files, over the limit of %d files", g.Files, MaxFiles)
	case g.Ranks > MaxRanks:
		v.fail("has %d ranks, over the limit of %d ranks", g.Ranks, MaxRanks)
	}
}

func (g *Game) startRanks() []string {
	board, _, _ := strings.Cut(g.Start, " ")
	board, _, _ = strings.Cut(board, "[")
	return strings.Split(board, "/")
}

// held returns the letters of the pieces that start in hand.
func (g *Game) held() string {
	board, _, _ := strings.Cut(g.Start, " ")
	_, hands, _ := strings.Cut(board, "[")
	return strings.Trim(hands, "-]")
}

// Starts yields the file and the rank, from 0, of each square on which the start has a symbol.
func (g *Game) Starts(symbol string) iter.Seq2[int, int] {
	return func(yield func(file, rank int) bool) {
		for i, text := range g.startRanks() {
			file := 0
			for _, item := range rankItem.FindAllString(text, -1) {
				if strings.TrimSuffix(item, "~") == symbol && file < g.Files && !yield(file, g.Ranks-1-i) {
					return
				}
				file += g.width(item)
			}
		}
	}
}

// width returns how many squares an item of a rank stands for. Where no gap needs two digits, each counts alone.
func (g *Game) width(item string) (squares int) {
	gap, err := strconv.ParseUint(item, 10, 16)
	switch {
	case err == nil && g.Files > 9:
		return int(gap)
	case !isDigit(rune(item[0])):
		return 1
	}
	for _, digit := range item {
		squares += int(digit - '0')
	}
	return squares
}

// StartCount returns how many of a piece a side starts with, on the board and in hand.
func (g *Game) StartCount(p *Piece, side int) (onBoard, inHand int) {
	for range g.Starts(p.Symbol(side)) {
		onBoard++
	}
	return onBoard, strings.Count(g.held(), p.Symbol(side))
}

// Grants reports whether the start has a castling right.
func (g *Game) Grants(right byte) bool {
	fields := strings.Fields(g.Start)
	return len(fields) > 2 && strings.IndexByte(fields[2], right) >= 0
}
