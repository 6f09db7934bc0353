package page

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/report/weights"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func chess(t *testing.T) *rules.Variant {
	t.Helper()
	variant, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// textOf returns the page of a source, with its entities read.
func textOf(t *testing.T, source string) string {
	t.Helper()
	p, err := Load(t.Context(), source, Options{Warn: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := p.Write(&text); err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(text.String())
}

func fileOf(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantText(t *testing.T, page string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(page, fragment) {
			t.Errorf("the page lacks %q", fragment)
		}
	}
}

func TestPageOfGames(t *testing.T) {
	const finished, unfinished = "[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n", "[Result \"*\"]\n\n1. d4 *\n"
	whole := textOf(t, fileOf(t, "games.pgn", finished))
	wantText(t, whole, "A dataset of Chess", "Pawn from e2 to e4.")
	if strings.Contains(whole, "Each begins") {
		t.Error("a whole game is said to begin late")
	}
	const swap = "[Variant \"princes+sixpoint\"]\n[FEN \"k7/8/8/8/8/8/2Pp4/8/3K4 w - - 0 1 2\"]\n\n1. Kc3 *\n"
	wantText(t, textOf(t, fileOf(t, "games.pgn", swap)),
		"unfinished, at ply 1", "Red leads by 2", `"steps":[{"from":3,"to":18},{"from":18,"to":3}]`)
	wantText(t, textOf(t, fileOf(t, "games.pgn", finished+unfinished)), "1 of 2 games have no result", "Unfinished")
}

func TestWeightsPageExplainsItsTwoValuesOfAPiece(t *testing.T) {
	wantText(t, textOf(t, "tuned"), "these weights make a Pawn", "so the two differ")
}

func TestWeightsPageDoubtsAnImportThatValuesNothing(t *testing.T) {
	testenv.Slow(t)
	const hidden = 16
	network, err := nnue.New(chess(t), nnue.Shape{Hidden: hidden}, make([]int16, (768+3)*hidden+1))
	if err != nil {
		t.Fatal(err)
	}
	imported := eval.Weights{Variant: chess(t), Note: weights.ImportNote + "net.bin.", Network: network}
	page := textOf(t, fileOf(t, "my.net", string(imported.Marshal())))
	wantText(t, page, "may have been misread: it values a pawn at 0", "a network of 16 hidden neurons")
}
