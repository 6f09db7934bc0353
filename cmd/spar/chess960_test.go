package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/tournament"
)

const (
	start960 = "nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq - 0 1"
	// Here castling is legal on both wings, and leaves neither King nor Rook on an orthodox path.
	castling960 = "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1"
)

func TestChess960DealsItsStarts(t *testing.T) {
	testenv.Slow(t)
	backRanks := regexp.MustCompile(`(?m)^\[FEN "(\w{8})/p{8}/8/8/8/8/P{8}/(\w{8}) w KQkq`)
	for flag, alike := range map[string]bool{"--double-960=false": true, "--double-960": false} {
		dir := t.TempDir()
		mustSpar(t, "tournament", "--variant=chess+960", flag, "--engine=material", "--engine=material",
			"--depth=1", "--max-plies=10", "--games=20", "--seed=1", "--out", dir)
		games, starts := readFileText(t, filepath.Join(dir, "games.pgn")), map[string]int{}
		for _, match := range backRanks.FindAllStringSubmatch(games, -1) {
			if starts[match[0]]++; strings.EqualFold(match[1], match[2]) != alike {
				t.Errorf("%s dealt %s", flag, match[0])
			}
		}
		if len(starts) != 10 || strings.Count(games, `[Variant "fischerandom"]`) != 20 {
			t.Errorf("%s dealt %v", flag, starts)
		}
		if got := sparJSON[datasets.Stats](t, "dataset", "stats", filepath.Join(dir, "games.pgn")); got.Variant != "chess+960" || got.Games != 20 {
			t.Errorf("its games read back as %+v", got)
		}
	}
	spar(t, "selfplay", "--variant=chess", "--double-960", "--out", t.TempDir()).wantError(t, exitFailed, "chess+960")
}

func TestChess960IsRecognised(t *testing.T) {
	book := textFile(t, "book.epd", start960+"\n")
	spar(t, "selfplay", "--book", book, "--out", t.TempDir()).wantError(t, exitFailed, "name it with --variant")
	spar(t, "selfplay", "--variant=chess", "--book", book, "--out", t.TempDir()).wantError(t, exitFailed, "--variant chess+960")
	mustSpar(t, "selfplay", "--variant=chess+960", "--weights=material", "--book", book, "--games=1", "--depth=1", "--out", t.TempDir())
	for name, text := range map[string]string{
		"labelled.epd": start960 + " c9 \"1-0\";\n",
		"untagged.pgn": "[FEN \"" + castling960 + "\"]\n\n1. O-O O-O-O 1-0\n",
		"tagged.pgn":   "[Variant \"fischerandom\"]\n\n1. e4 1-0\n",
	} {
		if got := sparJSON[datasets.Stats](t, "dataset", "stats", textFile(t, name, text)); got.Variant != "chess+960" {
			t.Errorf("%s is read as %s", name, got.Variant)
		}
	}
}

func TestChess960OverUCI(t *testing.T) {
	testenv.Slow(t)
	const ask = "position fen " + castling960 + " moves f1g1\ngo depth 1 searchmoves f8b8\n"
	for _, setUp := range []string{"", "setoption name UCI_Variant value chess\n"} {
		got := sparWithInput(t, "setoption name UCI_Chess960 value true\n"+setUp+ask, "uci", "--weights=material")
		wantText(t, got.stdout, "bestmove f8b8")
	}
	wantText(t, sparWithInput(t, ask, "uci", "--weights=material").stdout, "only chess+960")

	// The book's castlings reach both engines, which must then agree with the referee.
	book := textFile(t, "book.pgn", "[FEN \""+castling960+"\"]\n\n1. O-O O-O-O *\n")
	play := func(t *testing.T, opponent string) {
		t.Helper()
		got := sparJSON[tournament.Result](t, "tournament", "--variant=chess+960", "--book", book, "--engine", anyEngines(t)[1], "--engine", opponent,
			"--depth=2", "--games=2", "--max-plies=30", "--workers=1")
		if got.Games != 2 || got.Forfeits != 0 {
			t.Errorf("got %+v", got)
		}
	}
	play(t, "material")
	spar(t, "tournament", "--variant=chess", "--engine=material", "--engine", anyEngines(t)[1]+",option.UCI_Chess960=true").
		wantError(t, exitFailed, "--variant")
	t.Run("stockfish", func(t *testing.T) { play(t, "cmd="+testenv.Program(t, "stockfish")+",option.Use NNUE=false") })
}
