package pgn_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// summarize reads a file to its end, and gives each game as its moves and result
// or as its error.
func summarize(text string, options pgn.Options) []string {
	var games []string
	for game, err := range pgn.Games("f.pgn", strings.NewReader(text), options) {
		if err != nil {
			games = append(games, err.Error())
			continue
		}
		var moves strings.Builder
		for _, move := range game.Moves {
			moves.WriteString(move.Move.String() + " ")
		}
		for _, move := range game.Unchecked {
			moves.WriteString(move + " ")
		}
		games = append(games, moves.String()+game.Result.String())
	}
	return games
}

func read(text string) (*pgn.Game, error) {
	return pgn.NewReader("f.pgn", strings.NewReader(text), pgn.Options{}).Read()
}

func written(game *pgn.Game) string {
	var text strings.Builder
	must(0, pgn.Write(&text, game))
	return text.String()
}

func TestOrdinaryFilesReadLikeTheCleanOne(t *testing.T) {
	const clean = "[Event \"a\"]\n[Result \"1/2-1/2\"]\n\n1. e4 e5 2. Ne2 1/2-1/2\n\n[Event \"b\"]\n\n1. d4 *\n"
	want := []string{"e2e4 e7e5 g1e2 1/2-1/2", "d2d4 *"}
	for name, text := range map[string]string{
		"clean":                 clean,
		"BOM and CRLF":          "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"one line":              strings.ReplaceAll(clean, "\n", " "),
		"needless file":         strings.Replace(clean, "Ne2", "Nge2", 1),
		"typeset draw":          strings.ReplaceAll(clean, "1/2-1/2", "½–½"),
		"titles":                "% made by hand\n# my book\n; more\n{and more}\n" + clean + "{the end}",
		"no results":            "[Result \"1/2-1/2\"]\n1.e4 e5 2.Ne2\n[Event \"b\"]\n1.d4",
		"no tags":               "1. e4 e5 2. Ne2 1/2-1/2 1. d4",
		"coordinates":           "e2e4 e7e5 g1e2 1/2-1/2 d2d4 *",
		"variant names":         "[Variant \"Standard\"] e4 e5 Ne2 1/2-1/2 [Variant \"Chess\"] d4 *",
		"annotations":           "1. e4! $1 {a (\n[b]} 1... e5 (1... c5 2. Nf3 (2. c3 {1-0}) +- 1-0) (1... e6) ; 0-1\n2. Ne2?! = 1/2-1/2 1. d4 *",
		"spaced ellipsis":       "1. e4 {best}\n1. ... e5 2 Ne2 1/2-1/2 1. d4 *",
		"a pass in a side line": "1. e4 (1. d4 -- 2. c4 (2. e4)) e5 2. Ne2 1/2-1/2 1. d4 *",
	} {
		if got := summarize(text, pgn.Options{}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestGamesWithoutAnEndAreKeptApart(t *testing.T) {
	if got := summarize("1. e4 e5\n1. d4\n1. c4", pgn.Options{}); !slices.Equal(got, []string{"e2e4 e7e5 *", "d2d4 *", "c2c4 *"}) {
		t.Errorf("bare lines: got %q", got)
	}
	if got := summarize("[Event \"a\"]\n[Result \"1-0\"]\n\n[Event \"b\"]\n1. d4", pgn.Options{}); !slices.Equal(got, []string{"1-0", "d2d4 *"}) {
		t.Errorf("tags alone: got %q", got)
	}
}

func TestFaultNamesItsLineAndSparesTheNextGame(t *testing.T) {
	tooDeep := "1. e4 " + strings.Repeat("(1. d4 ", pgn.MaxNesting+1) + strings.Repeat(")", pgn.MaxNesting+1)
	for text, want := range map[string]string{
		"1. e4\ne4 2. d4 *":                      "f.pgn:2: move 1 of chess: ",
		"1. e4 (1. e5) *":                        "f.pgn:1: move 1 of chess: ",
		"[Site \"a\"]\n[FEN \"8/8 w - -\"]\n*":   "f.pgn:2: ",
		"[Site \"a\"]\n[Variant \"janggi\"]\ne4": "f.pgn:2: ",
		"[Site a]\n[Round \"1\"]\n1. e4 *":       "f.pgn:1: \"[Site a]\" is not a tag",
		"[Result \"1-0\"]\n1. e4 0-1":            "f.pgn:2: the moves end in 0-1, but the Result tag says 1-0",
		"1. e4\n{never\nclosed *":                "f.pgn:2: comment has no closing }",
		"1. e4\n(1. d4 *":                        "f.pgn:2: variation has no closing )",
		"1. e4 ) *":                              "f.pgn:1: ) closes nothing",
		"(1. e4) *":                              "f.pgn:1: variation follows no move",
		"1. e4 $256 *":                           "f.pgn:1: $256 is not",
		tooDeep:                                  "f.pgn:1: variations are nested more than 255 deep",
	} {
		got := summarize(text+"\n\n[Event \"next\"]\n1. d4 *", pgn.Options{})
		if len(got) != 2 || !strings.HasPrefix(got[0], want) || got[1] != "d2d4 *" {
			t.Errorf("%.40q: got %q, want %q and the next game", text, got, want)
		}
	}
}

func TestEndlessInputIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("(", pgn.MaxLineBytes+10):                                  "line is longer",
		"{" + strings.Repeat(strings.Repeat("x", 999)+"\n", pgn.MaxGameBytes/900): "game is longer",
	} {
		if got := summarize(text, pgn.Options{}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSkipMovesReadsGamesOfOtherVariants(t *testing.T) {
	got := summarize("[Variant \"crazyhouse\"]\n1. e4 (1. P@a3 1-0) N@f3 {x} 0-1\n[Result \"1-0\"]\n", pgn.Options{SkipMoves: true})
	if !slices.Equal(got, []string{"e4 N@f3 0-1", "1-0"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnnotationsSurviveRewriting(t *testing.T) {
	game := must(read("[Annotator \"me\"]\n{Start} 1. e4!? {a\nb} {c} e5 ({Or} 1... c5 2. Nf3 (2. c3 $14)) 2. Nf3 Nc6 1-0"))
	const want = "[Result \"1-0\"]\n[Annotator \"me\"]\n\n" +
		"{Start} 1. e4 $5 {a b c} 1... e5 ({Or} 1... c5 2. Nf3 (2. c3 $14)) 2. Nf3 Nc6\n1-0\n\n"
	if got := written(game); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, name := range []string{`a"]`, `"] [Result "0-1`, `C:\engines\`, `\"`, "光中 {x} ; (", "two\nlines"} {
		game := must(read("1. e4 e5 1-0"))
		game.Tags.Set("White", name)
		game.Moves[0].Comment = "} 0-1 " + name
		back := must(read(written(game)))
		if got := back.Tags.Get("white"); got != strings.ReplaceAll(name, "\n", " ") || len(back.Moves) != 2 || back.Result != rules.FirstWins {
			t.Errorf("%q came back as %q in\n%s", name, got, written(game))
		}
	}
}

func TestUnescapedTagValues(t *testing.T) {
	for _, value := range []string{`the "best" one`, `C:\engines\`} {
		if got := must(read(`[White "` + value + "\"]\n*")).Tags.Get("White"); got != value {
			t.Errorf("got %q, want %q", got, value)
		}
	}
}

func TestWriteRefusesAnIllegalMove(t *testing.T) {
	game := must(read("1. e4 *"))
	game.Moves = append(game.Moves, game.Moves[0])
	var text strings.Builder
	if err := pgn.Write(&text, game); err == nil || text.Len() > 0 {
		t.Errorf("wrote %q with error %v", text.String(), err)
	}
}

// randomGames returns games that begin a few plies after the start.
func randomGames(variant *rules.Variant, count int) []*pgn.Game {
	random := rand.New(rand.NewPCG(1, 2))
	playOn := func(game *rules.Game, plies int) *rules.Game {
		for len(game.Moves()) < plies && game.Outcome().Result == rules.InPlay {
			moves := game.Position().LegalMoves()
			must(0, game.Play(moves[random.IntN(len(moves))]))
		}
		return game
	}
	games := make([]*pgn.Game, count)
	for i := range games {
		start := *playOn(rules.NewGame(variant.Start()), i%4).Position()
		game := playOn(rules.NewGame(start), 200)
		games[i] = pgn.NewGame(start, game.Moves(), game.Outcome().Result)
	}
	return games
}

func TestRandomGamesOfEveryVariantRoundTrip(t *testing.T) {
	for _, variant := range rules.Variants() {
		for _, game := range randomGames(variant, 12) {
			text := written(game)
			back, err := read(text)
			if err != nil || back.Start.FEN() != game.Start.FEN() || back.Start.Variant() != variant ||
				back.Result != game.Result || !reflect.DeepEqual(back.Moves, game.Moves) {
				t.Fatalf("%v in\n%s", err, text)
			}
			must(back.Replay())
		}
	}
}

func TestPGNExtractAcceptsOurGames(t *testing.T) {
	program := testenv.Program(t, "pgn-extract")
	const count = 20
	var text strings.Builder
	for _, game := range randomGames(must(rules.ParseVariant("chess")), count) {
		game.Tags.Set("White", `a "quoted" \ name`)
		game.Moves[0].Comment = pgn.Evaluation{Score: -35, Depth: 7, Elapsed: time.Second}.String()
		text.WriteString(written(game))
	}
	path := filepath.Join(t.TempDir(), "games.pgn")
	must(0, os.WriteFile(path, []byte(text.String()), 0o600))

	var complaints strings.Builder
	extract := exec.CommandContext(t.Context(), program, "-s", "--quiet", path)
	extract.Stderr = &complaints
	rewritten := string(must(extract.Output()))
	if got := summarize(rewritten, pgn.Options{}); complaints.Len() > 0 || !slices.Equal(got, summarize(text.String(), pgn.Options{})) {
		t.Errorf("pgn-extract kept %d of %d games: %s", len(got), count, complaints.String())
	}
}

func TestEvaluationComments(t *testing.T) {
	for text, want := range map[string]pgn.Evaluation{
		"+0.35/12 0.123s": {Score: 35, Depth: 12, Elapsed: 123 * time.Millisecond},
		"-0.07/3":         {Score: -7, Depth: 3},
		"+M5/20":          {Score: 31995, Depth: 20},
		"-M6/20 2.000s":   {Score: -31994, Depth: 20, Elapsed: 2 * time.Second},
	} {
		if got, ok := pgn.ParseEvaluation(text + ", White wins"); !ok || got != want || want.String() != text {
			t.Errorf("%s: read %+v, wrote %s", text, got, want)
		}
	}
	for text, want := range map[string]pgn.Evaluation{
		"-20/11 38ms":            {Score: -20, Depth: 11, Elapsed: 38 * time.Millisecond},
		"1/2 1ms":                {Score: 1, Depth: 2, Elapsed: time.Millisecond},
		"+0.57 17/28 583 363004": {Score: 57, Depth: 17},
		"-M4 9/9 1 20":           {Score: -31996, Depth: 9},
		"+0.35/ 12":              {Score: 35, Depth: 12},
		"(Nf3 Nc6) -0,35/12 3":   {Score: -35, Depth: 12},
		"[%clk 0:03:00] #-2/30":  {Score: -31996, Depth: 30},
		"+1.50":                  {Score: 150},
	} {
		if got, ok := pgn.ParseEvaluation(text); !ok || got != want {
			t.Errorf("%s: read %+v", text, got)
		}
	}
	for _, text := range []string{"", "book", "1/2-1/2", "1/2 of the pawns", "0.5s", "12", "+1.5 was fair", "3 1/2 points", "12/25/2020"} {
		if got, ok := pgn.ParseEvaluation(text); ok {
			t.Errorf("%q: read %+v", text, got)
		}
	}
}

// FuzzReader checks that reading ends, and that what was read can be written and read again.
func FuzzReader(f *testing.F) {
	f.Add("[Event \"a\\\"\"]\n[Result \"1-0\"]\n\n{x} 1. e4! $1 e5 (1... c5 {y} (1... e6)) ; z\n2. Nf3 1-0\n")
	for _, variant := range rules.Variants() {
		game := randomGames(variant, 2)[1]
		game.Moves = game.Moves[:min(6, len(game.Moves))]
		f.Add(written(game))
	}
	f.Fuzz(func(t *testing.T, text string) {
		summarize(text, pgn.Options{})
		summarize(text, pgn.Options{SkipMoves: true})
		game, err := read(text)
		if err != nil {
			return
		}
		if got, want := summarize(written(game), pgn.Options{}), summarize(text, pgn.Options{})[:1]; !slices.Equal(got, want) {
			t.Errorf("read %q, and after rewriting %q", want, got)
		}
	})
}
