package board

import (
	"encoding/json"
	"strings"
	"testing"
)

func readText(t *testing.T, query, text string) (found reading) {
	t.Helper()
	reply := post(testServer(t), "read?"+query, text)
	if err := json.Unmarshal(reply.Body.Bytes(), &found); err != nil {
		t.Fatalf("%q: got %s", text, reply.Body)
	}
	return found
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestAPasteFindsItsGame(t *testing.T) {
	const rookEnding = "k7/8/8/8/8/8/8/KR6 b - - 0 1"
	start := func(variant string) string { return after(t, variant, "").FEN }
	for _, c := range []struct{ query, text, want, rival string }{
		{"board=quangtrung", start("chess"), "chess", ""},
		{"board=quangtrung", "1. e4 e5 2. Nf3 Nc6 3. Bb5", "chess", ""},
		{"board=quangtrung", rookEnding, "quangtrung", "chess"},
		{"board=quangtrung&variant=chess", rookEnding, "chess", ""},
		{"board=chess", rookEnding, "chess", ""},
		{"board=chess", start("princes"), "princes", ""},
		{"board=chess", "k7/2p5/1N6/8/8/8/8/8/7K b - - 0 1 6", "princes+sixpoint", ""},
		{"board=chess%2B960", start("chess"), "chess", ""},
		{"board=chess%2B960", "1. e4 e5 *", "chess", ""},
		{"board=chess", `[Variant "knightmate"] 1. e4 *`, "knightmate", ""},
	} {
		found := readText(t, c.query, c.text)
		if found.Record.Variant != c.want || found.Rival != c.rival {
			t.Errorf("%+v: read as %s, or %q", c, found.Record.Variant, found.Rival)
		}
		if _, err := describe(t.Context(), *found.Record); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestOneOfManyIsPicked(t *testing.T) {
	const many = `[White "Anna"] [Black "Ben"] [Event "Open"] 1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0
[White "Broken"] 1. e5 *
[Event "?"] [Variant "princes"] 1. fe4 *`
	entries := readText(t, "board=quangtrung", many).Entries
	if len(entries) != 3 || entries[0] != (entry{"0", "Anna – Ben", "Open · e4 e5 Nf3 Nc6 … 3 moves · 1-0"}) {
		t.Fatalf("got %q", entries)
	}
	if picked := readText(t, "board=quangtrung&pick=2", many).Record; picked.Variant != "princes" || len(picked.Nodes) != 2 {
		t.Errorf("got %+v", picked)
	}
	fens := after(t, "chess", "").FEN + "\r\n\r\n" + after(t, "princes", "").FEN
	if len(readText(t, "board=chess", fens).Entries) != 2 || readText(t, "board=chess&pick=1", fens).Record.Variant != "princes" {
		t.Error("the second position cannot be picked")
	}
}

func TestAPastedGameIsSavedWhole(t *testing.T) {
	const tags = `[Event "?"] [Site "?"] [Date "????.??.??"] [Round "?"] [White "Zoë"] [Black "?"] `
	for _, game := range []string{
		`[Result "0-1"] {Before} 1. e4 $1 {Best} ({Or} 1. d4 d5 (1... Nf6)) (1. c4) 1... e5 2. Nf3 0-1`,
		`[Result "*"] 1. e4 (1. d4 -- 2. c4 {Threat} 2... e6) *`,
		`[Result "*"] [Variant "Standard"] 1. e4 *`,
		`[Result "*"] 1. f3 e5 2. g4 Qh4# *`,
		`[Result "0-1"] 1. f3 e5 2. g4 Qh4# 0-1`,
		`[Result "1-0"] 1. e4 {End} (1. d4) (1. e4 e5 (1... c5) 2. Nf3) 1-0`,
	} {
		pasted := readText(t, "board=princes", "\uFEFF"+tags+"\r\n\r\n"+game).Record
		pasted.Movers = [2][]int{{0}, {4}}
		if saved, err := write(t.Context(), *pasted); err != nil || oneLine(saved) != tags+game {
			t.Errorf("got %v:\n%s", err, saved)
		}
		if _, err := describe(t.Context(), *pasted); err != nil {
			t.Error(err)
		}
	}
}

func TestARemarkInParenthesesIsKept(t *testing.T) {
	saved, err := write(t.Context(), *readText(t, "board=chess", "1. e4 {Best} ({by test}) *").Record)
	if err != nil || !strings.Contains(saved, "1. e4 {Best by test} *") {
		t.Errorf("got %v:\n%s", err, saved)
	}
}

func TestOnlyThoseWhoHaveMovedAreNamed(t *testing.T) {
	position := readText(t, "board=chess", after(t, "chess", "").FEN).Record
	for want, movers := range map[string][2][]int{
		`[Date "????.??.??"] [Round "?"] [White "?"] [Black "?"]`: {},
		`[White "Human:Spar level 2"] [Black "Spar level 4"]`:     {{0, 2}, {4}},
	} {
		position.Movers = movers
		if saved, err := write(t.Context(), *position); err != nil || !strings.Contains(oneLine(saved), want) {
			t.Errorf("got %v:\n%s", err, saved)
		}
	}
}
