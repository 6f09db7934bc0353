package page

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPageOfShuffledPositionsCountsNoGames(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var lines strings.Builder
	for i := range 300 {
		p := chess(t).Start()
		for range 5 + random.IntN(20) {
			if moves := p.LegalMoves(); len(moves) > 0 {
				p.Play(moves[random.IntN(len(moves))])
			}
		}
		lines.WriteString(p.FEN() + []string{" [1.0]\n", " [0.0]\n"}[i%2])
	}
	page := textOf(t, fileOf(t, "positions.epd", lines.String()))
	wantText(t, page, "It holds 300 positions, and does not show which of them share a game.", "The games are unknown")
}
