package rules_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

const allTraits = rules.MobilityTraits | rules.ThreatTraits | rules.RoyalTraits | rules.PawnTraits

func TestTraits(t *testing.T) {
	for _, c := range []struct {
		variant, fen, trait string
		want                int16
	}{
		{"chess", "7k/8/8/8/3N4/8/8/K7 w - -", "knight_reach", 4},
		{"chess", "7k/8/8/8/8/8/2P5/N6K w - -", "knight_cramped", 2},
		{"chess", "7k/8/8/8/8/8/2P5/2RR3K w - -", "rook_open_file", 1},
		{"chess", "7k/7p/8/3N4/2P5/8/8/7K w - -", "knight_outpost", 1},
		{"chess", "1bb4k/8/8/8/8/8/8/7K w - -", "bishop_pair", -1},
		{"chess", "7k/8/8/1n1r4/2P5/8/8/7K w - -", "by_pawn", 2},
		{"chess", "7k/8/8/3r4/8/2N5/8/7K w - -", "by_cheaper", 1},
		{"quangtrung", "7k/8/8/3n4/8/8/3R4/K7 w - -", "hanging_officer", 1},
		{"quangtrung", "7k/8/3p4/3n4/8/8/3R4/K7 w - -", "hanging_officer", 0},
		{"chess", "7k/8/8/8/8/8/8/K5R1 w - -", "rook_siege", 2},
		{"chess", "7k/8/8/8/8/8/8/KR6 w - -", "rook_safe_check", 1},
		{"quangtrung", "7k/8/8/8/8/8/8/KR6 w - -", "rook_safe_check", 0},
		{"princes", "7k/8/2N5/8/8/8/8/8/K7 w - -", "same_bank", 1},
		{"princes", "7k/8/8/8/8/8/8/3K4/3N4 w - -", "open_landings", 7},
		{"princes", "7k/8/3P4/8/8/8/8/8/K7 w - -", "passed_2", 1},
		{"quangtrung", "7k/8/P2P4/8/8/8/8/K7 w - -", "passed_goal_bound", 3},
		{"chess", "7k/8/8/8/2P5/2P5/8/7K w - -", "doubled", 1},
		{"chess", "7k/8/8/8/2P5/2P5/8/7K w - -", "isolated", 2},
		{"chess", "7k/8/8/8/2P5/2P5/8/7K w - -", "stuck", 1},
		{"chess", "7k/8/8/3P4/8/8/8/7K w - -", "passed_free", 4},
		{"chess", "3r3k/8/8/3P4/8/8/8/7K w - -", "passed_free", 0},
		{"chess", "7k/8/7K/8/8/8/8/R7 w - -", "chase", 2},
		{"chess", "7k/8/7K/8/8/8/8/R7 w - -", "cornered", 3},
		{"chess", "n6k/8/7K/8/8/8/8/R7 w - -", "cornered", 0},
		{"princes", "8/8/8/8/3k4/8/8/8/KB6 w - -", "cornered", -3},
		{"chess", "n6k/8/7K/8/8/8/8/R7 w - -", "pawnless_lead", 2},
		{"chess", "7k/8/7K/8/8/8/8/R7 w - -", "pawnless_lead", 0},
		{"chess", "n6k/8/7K/8/8/8/P7/R7 w - -", "pawnless_lead", 0},
	} {
		p := position(t, c.variant, c.fen)
		var counts rules.TraitCounts
		p.CountTraits(allTraits, &counts)
		i := slices.IndexFunc(p.Variant().Traits(), func(trait rules.Trait) bool { return trait.Name == c.trait })
		if got := counts.Of(rules.First, i) - counts.Of(rules.Second, i); got != c.want {
			t.Errorf("%s %s: the surplus of %s is %d, want %d", c.variant, c.fen, c.trait, got, c.want)
		}
	}
}

// swapSides reflects a position, so that each side has what the other had.
func swapSides(p *rules.Position) (rules.Position, error) {
	fields := strings.Fields(p.FEN())
	ranks := strings.Split(fields[0], "/")
	slices.Reverse(ranks)
	board := strings.Map(func(r rune) rune {
		if r >= 'A' {
			return r ^ 0x20
		}
		return r
	}, strings.Join(ranks, "/"))
	return p.Variant().ParseFEN(board + map[string]string{"w": " b", "b": " w"}[fields[1]] + " - -")
}

func TestTraitsFavourNeitherSide(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, slices.Concat([]string{"chess", oddGames[0], oddGames[2]}, ownGames), 30, func(t *rapid.T, p *rules.Position) {
		twin, err := swapSides(p)
		if err != nil {
			t.Fatal(err)
		}
		var ours, theirs rules.TraitCounts
		p.CountTraits(allTraits, &ours)
		twin.CountTraits(allTraits, &theirs)
		for _, trait := range p.Variant().Traits() {
			i := trait.Index
			var alone rules.TraitCounts
			if p.CountTraits(trait.Family, &alone); ours.Of(0, i) != theirs.Of(1, i) || ours.Of(1, i) != theirs.Of(0, i) || ours.Of(0, i) != alone.Of(0, i) {
				t.Fatalf("%s: %s is %d, reflected %d, and %d if counted alone", p.FEN(), trait.Name, ours.Of(0, i), theirs.Of(1, i), alone.Of(0, i))
			}
		}
	})
}
