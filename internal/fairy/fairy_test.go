package fairy

import (
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/internal/testenv/recorded"
	"github.com/sparchess/spar/rules"
)

func importText(text, name string) (*rules.Variant, error) {
	return Import("v.ini", strings.NewReader(text), name)
}

func trials(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/trials.ini")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestImportedGamesPlayAsRecorded(t *testing.T) {
	known := map[string]*rules.Variant{}
	recorded.Check(t, "testdata/trials.tsv", func(name string) (_ *rules.Variant, err error) {
		if known[name] == nil {
			known[name], err = importText(trials(t), name)
		}
		return known[name], err
	})
}

func TestEveryParentImportsOrNamesItsKey(t *testing.T) {
	testenv.Slow(t)
	for _, parent := range builtIn() {
		_, err := importText("[mine:"+parent.name+"]", "mine")
		if err != nil && !strings.Contains(err.Error(), "since Spar does not have") && parent.name != "shoshogi" {
			t.Errorf("%s: %v", parent.name, err)
		}
	}
}

func TestRefusalsNameTheLineAndTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "v.ini has no [section]",
		"[b]":                                 `v.ini has no section [a]; the nearest is "b"`,
		"[a:chess]\n[a:chess]":                "v.ini:2: [a] is defined twice",
		"[a:nosuch]":                          `v.ini:1: the parent "nosuch" is neither`,
		"[a:b]\n[b:chess]":                    `v.ini:1: the parent "b" is neither an earlier section`,
		"[chess]\n[a:chess]":                  "v.ini:2: the parent \"chess\" is both",
		"[a:makruk]":                          "v.ini:1: countingRule, which comes from the parent makruk, cannot",
		"[a:xiangqi]":                         "add chasingRule = none",
		"[a:chess]\n\nconnectN = 4":           "v.ini:3: connectN cannot be imported",
		"[a:chess]\npass = true":              "v.ini:2: pass cannot be imported",
		"[a:chess]\nmustcapture = true":       "v.ini:2: mustcapture is no key that Spar knows; the nearest is mustCapture",
		"[a:chess]\nmustCapture = true # yes": "v.ini:2: mustCapture must be false or true",
		"[a:chess]\nmustCapture":              "v.ini:2: this line is neither",
		"[a:chess]\nmaxFile = 13":             "v.ini:2: maxFile must be",
		"[a:chess]\nmaxRank = 9":              "startFen has 8 ranks, but maxRank is 9",
		"[a:chess]\nflagRegion = d4,e4":       `v.ini:2: flagRegion has "d4,e4"`,
		"[a:chess]\nflagPiece = z":            `v.ini:2: flagPiece has "z", which is the letter of no piece`,
		"[a:chess]\ncustomPiece1 = n:DD":      "v.ini:2: customPiece1 has moves that Fairy-Stockfish does not play",
		"[a:chess]\ncustomPiece1 = n:fRbpR":   "v.ini:2: customPiece1 has moves that Fairy-Stockfish does not play",
		"[a:chess]\ncustomPiece1 = n:afsW":    "v.ini:2: customPiece1 has 'a', which Fairy-Stockfish would skip",
		"[a:chess]\nking = k:gQ":              "v.ini:2: king has captures that are lame or hop",
		"[a:chess]\nblastOnCapture = true":    "v.ini:2: blastOnCapture can be imported only",
	} {
		if _, err := importText(text, "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFileAsPeopleSaveItReadsLikeTheCleanOne(t *testing.T) {
	clean, err := importText("[a:chess]\nmustCapture = true\n", "a")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"notes\r\n[a:chess]\r\n; why\r\n\tmustCapture=true \r\npocketSize = 3",
		"[broken]\nwhat is this\n[ a : chess ] # mine\nmustCapture = false\nmustCapture = true\npass = false",
	} {
		if got, err := importText(text, "a"); got != clean {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

// Whatever a section says, it is refused by its place, or gives a file that reads back as the same game.
func FuzzImport(f *testing.F) {
	for section := range strings.SplitSeq(trials(f), "\n\n[") {
		if _, body, isSection := strings.Cut(section, ":"); isSection {
			f.Add("[a:" + body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := importText(text, "a")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "v.ini") {
				t.Fatal(err)
			}
			return
		}
		if again, err := rules.ParseRules("game", []byte(v.Definition().Rules+"\n# edited")); again != v {
			t.Fatalf("the file reads back as another game: %v", err)
		}
		p := v.Start()
		for ply := 0; ply < 40 && p.Outcome().Result == rules.InPlay; ply++ {
			moves := p.LegalMoves()
			p.Play(moves[ply*7%len(moves)])
			if _, err := v.ParseFEN(p.FEN()); err != nil {
				t.Fatal(err)
			}
		}
	})
}
