package words

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
)

func position(t *testing.T, game, fen string) *rules.Position {
	t.Helper()
	variant, err := rules.ParseVariant(game)
	if err != nil {
		t.Fatal(err)
	}
	p, err := variant.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return &p
}

func TestMovesAndRefusals(t *testing.T) {
	const jump, swap = "7k/8/3p4/8/3R4/8/8/K7 w - -", "3K4/8/2P5/8/8/8/8/8/7k w - -"
	for _, c := range []struct{ game, fen, text, want string }{
		{"quangtrung", jump, "Rd7", "rook from d4 to d7, taking the pawn on d6"},
		{"princes", swap, "d9c7c", "prince from d9 to c7, and the pawn on c7 to d9; the pawn becomes a chariot"},
		{"quangtrung", jump, "d4d6", "The rook takes the pawn on d6 by landing on d7."},
		{"quangtrung", jump, "Rxd6", "The rook takes the pawn on d6 by landing on d7."},
		{"quangtrung", jump, "e4e5", "There is no piece on e4."},
		{"quangtrung", jump, "zz", `"zz" is not a quangtrung move in SAN or coordinates.`},
	} {
		p := position(t, c.game, c.fen)
		var got string
		if move, err := p.ParseSAN(c.text); err != nil {
			got = Refusal(err)
		} else {
			got = Move(p, move)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestStatusAndAlarms(t *testing.T) {
	for _, c := range []struct{ game, fen, status, alarms string }{
		{"chess", "7k/8/8/8/8/8/8/K7 w - -", "White to move.", ""},
		{
			"quangtrung", "k3P3/8/5n2/8/8/8/8/K7 b - -",
			"White to move. The pawn on e8 threatens pawnmate, and must be captured now.", "e8",
		},
		{"princes+sixpoint", "k7/8/8/8/8/8/8/8/7K w - - 0 1 -2", "Red to move. Black leads by 2.", ""},
		{
			"princes+sixpoint", "k7/2p5/1N6/8/8/8/8/8/7K b - - 0 1 6",
			"Black to move. Black is in check. Red leads by 6, and wins unless a capture cuts that lead now.", "a9",
		},
	} {
		p := position(t, c.game, c.fen)
		status, alarms := Status(p), ""
		for _, square := range Alarms(p) {
			alarms += square.String()
		}
		if status != c.status || alarms != c.alarms {
			t.Errorf("%s: got %q and %s", c.fen, status, alarms)
		}
	}
}

func TestEndings(t *testing.T) {
	for _, c := range []struct{ game, fen, outcome, ending string }{
		{
			"chess", "k7/8/1Q6/8/8/8/8/K7 b - -",
			"Draw (stalemate)", "Stalemate: Black has no legal move, which in this game draws.",
		},
		{
			"quangtrung", "3P4/8/8/8/8/3r3k/8/K7 b - -",
			"Black wins (pawnmate)", "Pawnmate: the pawn on d8 has reached its goal, and White cannot capture it.",
		},
		{
			"princes+sixpoint", "k7/8/8/8/8/8/8/8/7K w - - 0 1 7",
			"Red wins (sixpoint)", "Red leads by 7 points from captures, and a lead of 6 wins.",
		},
	} {
		p := position(t, c.game, c.fen)
		outcome, ending := Outcome(p.Variant(), p.Outcome()), Ending(p, p.Outcome())
		if outcome != c.outcome || ending != c.ending {
			t.Errorf("%s: got %q and %q", c.fen, outcome, ending)
		}
	}
}

func TestARecordedEndingShowsNoControlCharacter(t *testing.T) {
	got := RecordedEnding(rules.Variants()[0], rules.Outcome{Result: ParseResult("1-0"), Termination: "\x1b[2J"})
	if want := "The record gives the reason as “\uFFFD[2J”."; got != want {
		t.Errorf("got %q", got)
	}
}

func TestArmiesAlwaysDiffer(t *testing.T) {
	for sides, want := range map[string][2]string{
		`["Black", "White"]`: {black, white},
		`["Red", "Blue"]`:    {red, black},
		`["North", "South"]`: {white, black},
		`["Gold", "White"]`:  {black, white},
	} {
		// Games of one name and the same rules are one game, so each has its own name.
		text := fmt.Sprintf("format = 1\nname = \"%x\"\nextends = \"losalamos\"\nsides = %s", sides, sides)
		variant, err := rules.ParseRules("sides", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := Armies(variant); got != want {
			t.Errorf("%s are %v", sides, got)
		}
	}
}

func TestRulebookDrawsAJump(t *testing.T) {
	var text strings.Builder
	NewRulebook(rules.Variants()[0]).Print(&text, Board{})
	for _, want := range []string{"Black moves first", "R Rook      Slides orthogonally", "Value 400.", " + "} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}
