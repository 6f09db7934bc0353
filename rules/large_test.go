package rules

import (
	"math/rand/v2"
	"testing"
)

func TestLargeSlidesMatchAWalk(t *testing.T) {
	board, random := newShape(maxFiles, maxRanks), rand.New(rand.NewPCG(1, 2))
	sparse := func() bitboard { return bitboard(random.Uint64() & random.Uint64() & random.Uint64()) }
	for range 50 {
		occupied := SquareSet{sparse(), sparse()}.and(board.board)
		for from := range board.board.All() {
			var want SquareSet
			for _, d := range compass {
				for s := board.step(from, d); s != noSquare; s = board.step(s, d) {
					if want = want.or(only(s)); occupied.has(s) {
						break
					}
				}
			}
			if got := large.slides(from, occupied, true, true); got != want {
				t.Fatalf("from %s over %x: got %x, want %x", from, occupied, got, want)
			}
		}
	}
}

func TestTheTraitsOfALargeBoardAreThoseOfANarrowOne(t *testing.T) {
	v, err := ParseRules("game", []byte("format = 1\nname = 'narrow'\nextends = 'chess'"))
	if err != nil {
		t.Fatal(err)
	}
	asLarge := *v.design
	asLarge.size, asLarge.spans = large, newSpans(&asLarge.shape)
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		for p := v.Start(); p.Outcome().Result == InPlay; {
			var want, got TraitCounts
			twin, all := p, MobilityTraits|ThreatTraits|RoyalTraits|PawnTraits
			twin.design = &asLarge
			p.CountTraits(all, &want)
			if twin.CountTraits(all, &got); got.Blocks != want.Blocks {
				t.Fatalf("%s: got %v, want %v", p.FEN(), got.Blocks[0], want.Blocks[0])
			}
			moves := p.LegalMoves()
			p.Play(moves[random.IntN(len(moves))])
		}
	}
}
