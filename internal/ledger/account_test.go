package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func accountOf(t *testing.T, ledger *Ledger, files ...string) Account {
	t.Helper()
	for _, file := range files {
		if err := ledger.Read(t.Context(), "games", strings.NewReader(file)); err != nil {
			t.Fatal(err)
		}
	}
	return ledger.Account("", nil)
}

// pairText writes a pair of games with the same moves, both won by the first mover.
// A player is a label, and perhaps "=" and an identity.
func pairText(a, b, tags, moves string) (text string) {
	for _, seats := range [][2]string{{a, b}, {b, a}} {
		for i, side := range []string{"White", "Black"} {
			label, identity, _ := strings.Cut(seats[i], "=")
			text += fmt.Sprintf("[%s %q]\n[%sIdentity %q]\n", side, label, side, identity)
		}
		text += tags + "\n" + moves + " 1-0\n\n"
	}
	return text
}

func TestAPairThatRepeatsCountsOnce(t *testing.T) {
	played := strings.Repeat("Nc3 Nc6 Nb1 Nb8 ", 5)
	first := pairText("a", "b", "", "e4 {book} e5 {book} d4 {book} d5 {book} "+played)
	transposed := pairText("a", "b", "", "d4 {book} d5 {book} e4 {book} e5 {book} "+played)
	other := pairText("a", "b", "", "c4 {book} c5 {book} h3 h6 "+played)
	fromFEN := func(counters string) string {
		return pairText("a", "b", `[FEN "k7/8/K7/8/8/8/8/7R w - - `+counters+"\"]\n", "Rh8#")
	}
	stub := pairText("a", "b", "", "e4 e5")
	for name, c := range map[string]struct {
		files          []string
		unpaired       bool
		games, repeats int
	}{
		"one game from both sides": {files: []string{first}, games: 2},
		"in one file":              {files: []string{first + other + first + first}, games: 4, repeats: 4},
		"in another file":          {files: []string{first, other + first}, games: 4, repeats: 2},
		"by transposition":         {files: []string{first + transposed}, games: 2, repeats: 2},
		"with other move counters": {files: []string{fromFEN("0 1") + fromFEN("3 40")}, games: 2, repeats: 2},
		"as single games":          {files: []string{first + first}, unpaired: true, games: 2, repeats: 2},
		"by other players":         {files: []string{first + strings.ReplaceAll(first, `"b"`, `"c"`)}, games: 4},
		"cut at another ply":       {files: []string{first, strings.ReplaceAll(first, " 1-0", "a3 a6 1/2-1/2")}, games: 2, repeats: 2},
		"gone another way":         {files: []string{strings.ReplaceAll(first, " 1-0", "h3 1-0"), strings.ReplaceAll(first, " 1-0", "a3 a6 1-0")}, games: 4},
		"stubs":                    {files: []string{stub + stub}, games: 4},
	} {
		games, repeats := 0, 0
		for _, p := range accountOf(t, &Ledger{Unpaired: c.unpaired}, c.files...).Pairings {
			games, repeats = games+p.Games(), repeats+p.Repeats
		}
		if games != c.games || repeats != c.repeats {
			t.Errorf("%s: %d games and %d repeats, want %d and %d", name, games, repeats, c.games, c.repeats)
		}
	}
}

func TestPlayersAreKnownByWhatPlayed(t *testing.T) {
	const one, two, three = "=commit 1, program x", "=commit 2, program y", "=commit 3, program z"
	for name, c := range map[string]struct{ files, want []string }{
		"a new commit": {
			[]string{pairText("HEAD"+two, "HEAD~1"+one, "", "e4"), pairText("HEAD"+three, "HEAD~1"+two, "", "d4")},
			[]string{"2 v 1 2", "3 v 2 2"},
		},
		"new labels": {
			[]string{pairText("a"+one, "b"+two, "", "e4"), pairText("y"+two, "x"+one, "", "d4")},
			[]string{"a v b 4"},
		},
		"a file that names only labels": {
			[]string{pairText("a", "b", "", "e4"), pairText("a"+one, "b"+two, "", "d4")},
			[]string{"a v b 4"},
		},
		"two variants": {
			[]string{pairText("a", "b", "", "e4") + pairText("a", "b", "[Variant \"Atomic\"]\n", "d4")},
			[]string{"a (chess) v b (chess) 2", "a (atomic) v b (atomic) 2"},
		},
		"two spellings of one": {
			[]string{pairText("a", "b", "[Variant \"Chess960\"]\n", "e4") + pairText("a", "b", "[Variant \"fischerandom\"]\n", "d4")},
			[]string{"a v b 4"},
		},
	} {
		var got []string
		for _, p := range accountOf(t, &Ledger{}, c.files...).Pairings {
			got = append(got, fmt.Sprintf("%s v %s %d", p.A, p.B, p.Games()))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTimeControlsAreNotPooledInSilence(t *testing.T) {
	at := func(clock, move string) string { return pairText("a", "b", "[TimeControl \""+clock+"\"]\n", move) }
	if got := accountOf(t, &Ledger{}, at("8+0.08", "e4"), at("8+0.08", "d4")).Warnings; len(got) > 0 {
		t.Errorf("one time control gave %q", got)
	}
	if got := accountOf(t, &Ledger{}, at("8+0.08", "e4"), at("60", "d4")).Warnings; len(got) != 1 || !strings.Contains(got[0], `"60"`) {
		t.Errorf("two gave %q", got)
	}
}
