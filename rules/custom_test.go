package rules_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

const header = "format = 1\nname = \"trial\"\n"

// compilesManyGames skips a test under -short. Each custom game takes some hundredths of a second.
func compilesManyGames(t testing.TB) {
	t.Helper()
	testenv.Slow(t)
}

// extend returns a game with some lines changed.
func extend(t testing.TB, parent, lines string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseRules("trial.toml", fmt.Appendf(nil, "%sextends = %q\n%s", header, parent, lines))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestGameFilePerft(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for _, row := range readTable(t, "testdata/games/perft.tsv") {
		source := "testdata/games/" + row[0]
		if name := strings.TrimSuffix(row[0], ".toml"); slices.Contains(gamefile.Examples(), name) {
			source = name
		}
		depth, _ := strconv.Atoi(row[2])
		checkPerft(t, source, row[1], depth, row[3])
	}
}

func describe(p *rules.Position) string {
	return fmt.Sprint(p.FEN(), p.InCheck(), p.Forced(), p.Outcome(), sortedText(p.LegalMoves()), "; ", sortedText(p.AppendMoves(nil, rules.Noisy)))
}

func TestFilesOfTheBuiltInGamesPlayAsTheyDo(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	files := map[string]*rules.Variant{}
	fileOf := func(name string) *rules.Variant {
		if files[name] == nil {
			files[name] = extend(t, name, "")
		}
		return files[name]
	}
	for _, row := range readTable(t, "testdata/moves.tsv") {
		builtIn, _ := variant(t, row[0]).ParseFENWithStrayPawns(row[1])
		if twin, err := fileOf(row[0]).ParseFENWithStrayPawns(row[1]); err != nil || describe(&twin) != describe(&builtIn) {
			t.Errorf("%s: %v", row[6], err)
		}
	}
	for _, row := range readTable(t, "testdata/perft.tsv") {
		for i, want := range row[2:] {
			checkPerft(t, fileOf(row[0]).ID(), row[1], i+1, want)
		}
	}
	for _, name := range append([]string{"chess"}, ownGames...) {
		v, file, random := variant(t, name), fileOf(name), rand.New(rand.NewPCG(1, 2))
		for square := range rules.Square(rules.MaxSquares) {
			if v.CanStand(rules.Pawn, square) != file.CanStand(rules.Pawn, square) {
				t.Errorf("%s and its file differ on a pawn on %s", name, square)
			}
		}
		for range sized(1, 8, 30) {
			for p, twin := v.Start(), file.Start(); ; {
				if got, want := describe(&twin), describe(&p); got != want {
					t.Fatalf("%s\ngot  %s\nwant %s", name, got, want)
				}
				if p.Outcome().Result != rules.InPlay || p.MoveNumber() > 200 {
					break
				}
				moves := p.LegalMoves()
				m := moves[random.IntN(len(moves))]
				same, err := twin.ParseSAN(p.SAN(m))
				if err != nil || twin.SAN(same) != p.SAN(m) {
					t.Fatalf("%s: %s: %v", p.FEN(), p.SAN(m), err)
				}
				p.Play(m)
				twin.Play(same)
			}
		}
	}
}

func checkAgainstNaiveCustom(t interface{ Fatalf(string, ...any) }, game *gamefile.Game, p *rules.Position) {
	naive := naiveCustom{game, naiveFrom(p).cells, p.Turn() == rules.First}
	if got, want := sortedText(p.LegalMoves()), naive.legalMoves(); got != want || p.InCheck() != naive.inCheck() {
		t.Fatalf("%s%s, check %v\ngot  %s\nwant %s", game.Text(), p.FEN(), p.InCheck(), got, want)
	}
}

// randomEntry draws an entry of moves, which may be one that is refused.
func randomEntry(random *rand.Rand) string {
	pick := func(choices string) string {
		list := strings.Split(choices, "|")
		return list[random.IntN(len(list))]
	}
	const leaps, riders = "W|F|K|N|D|A|H|C|Z|G|nN|nD|nA|nZ|nC|nH", "R|B|Q|R2|B3|NN|nNN|DD|gQ|gR"
	text := pick("|||m|c|i") + pick("|||f|b|s|v|fs|l|fr|fh") + pick(leaps+"|"+riders+"|pR|pB|pNN")
	if random.IntN(2) == 0 {
		text = "[" + pick("|m|c|p|mp|mc|cp") + pick("||f|s") + pick("W|F|K|D|N|R|B|gR") + pick("|||-aW|-F|-mpaF|-pW") +
			"-" + pick("||m|c") + pick("|||a|s|l|fs") + pick("W|F|K|N|R|B|R2|pR") + "]"
	}
	return fmt.Sprintf("{ move = %q%s }", text, pick(`|||||, from = "2-4"|, to = "a1-c5"|, past_river = 0|, past_river = 1|`+
		`, if_empty = "bW"|, if_occupied = "fW"|, if_empty = "sD", if_occupied = "lfN"|, swap = true`))
}

func TestRandomGameFilesMatchTheNaiveGenerator(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(3, 4))
	starts := []string{"abkc1/1ppp1/5/1PPP1/1CKBA", "ab1k2cc/pppppp2/8/8/8/8/8/2PPPPPP/CC2K1BA", "abkcba/pppppp/6/6/6/6/PPPPPP/ABKCBA"}
	for played := 0; played < sized(1, 18, 40); {
		text := fmt.Sprintf("%sstart = \"%s w - -\"\nriver = 3\nsymmetry = %q\npieces.k.role = \"royal\"\n"+
			"pieces.p.promotes = { on = \"5\", to = [\"a\", \"b\"] }\n", header, starts[played%3], []string{"reflection", "half-turn"}[played%2])
		for _, name := range "abckp" {
			text += fmt.Sprintf("pieces.%c.letter = \"%[1]c\"\npieces.%[1]c.moves = [%s, %s]\n", name, randomEntry(random), randomEntry(random))
		}
		v, err := rules.ParseRules("random", []byte(text))
		if err != nil {
			continue
		}
		played++
		game, _ := gamefile.Parse("random", []byte(text), gamefile.LatestRevision)
		for p, ply := v.Start(), 0; ply < 60; ply++ {
			if ply%4 == 0 || p.InCheck() {
				checkAgainstNaiveCustom(t, game, &p)
			}
			if fresh, err := v.ParseFEN(p.FEN()); err != nil || fresh != p {
				t.Fatalf("%s%s does not read back: %v", text, p.FEN(), err)
			}
			if moves := p.LegalMoves(); len(moves) > 0 {
				p.Play(moves[random.IntN(len(moves))])
			}
		}
	}
}

func TestOddGameFilesMatchTheNaiveGenerator(t *testing.T) {
	testenv.Slow(t)
	for _, path := range oddGames {
		game, _ := gamefile.Load(path)
		forPositions(t, []string{path}, 1, func(t *rapid.T, p *rules.Position) {
			hasRights := !strings.Contains(p.FEN(), " - - ")
			if !hasRights && (!p.Forced() || game.Lead == nil && len(p.LegalMoves()) > 0) {
				checkAgainstNaiveCustom(t, game, p)
			}
		})
	}
}

func TestBetza(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for text, want := range map[string]string{
		"fN": "c6 e6", "fsN": "b5 f5", "fhN": "b5 c6 e6 f5", "frN": "f5", "rfN": "e6", "vN": "c2 c6 e2 e6", "lN": "b3 b5",
		"hrN": "b5 c2 e6 f3", "fsW": "c4 d5 e4", "flF": "c5", "sF": "c3 c5 e3 e5", "fK": "c5 d5 e5", "ffrrN": "c6 e6 f3 f5",
		"fW2": "d5 d6", "bWW": "d1 d2 d3", "fD0": "d6 d8", "fL": "c7 e7", "fJ": "b7 f7", "bG": "a1 g1", "rH": "g4", "fR3": "d5 d6 d7",
		"[fW-F]": "c6 e6", "[frF-W]": "e6 f5", "[fW-aW]": "c5 d6 e5", "[fW-sW]": "c5 e5", "[fD-N]": "c8 e8",
	} {
		v := extend(t, "chess", fmt.Sprintf("pieces.queen.moves = %q", text))
		var got []string
		for _, m := range new(position(t, v.ID(), "7k/8/8/8/3Q4/8/8/7K w - -")).LegalMoves() {
			if name, ok := strings.CutPrefix(m.String(), "d4"); ok {
				got = append(got, name)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s goes to %v, want %s", text, got, want)
		}
	}
}

func TestEndingsOfGameFiles(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for _, c := range []struct{ lines, fen, moves, want string }{
		{`endings.stalemate = "win"`, "k7/8/8/1Q6/8/8/8/K7 w - -", "Qb6", "{0-1 stalemate}"},
		{`endings.move_limit = 1`, "", "Nf3 Nf6", "{1/2-1/2 move-limit}"},
		{`endings.move_limit = 1`, "", "Nf3 e6 Ng1", "{* }"},
		{`endings.goal = { piece = "pawn", on = "8", name = "touchdown" }`, "7r/P7/8/8/8/2k5/8/K7 w - -", "a8", "{1-0 touchdown}"},
		{`endings.goal = { piece = "queen", on = "8", unless_captured = true }`, "7r/P7/8/8/8/2k5/8/K7 w - -", "a8=Q", "{* }"},
		{`endings.goal = { piece = "queen", on = "8", unless_captured = true }`, "8/P6r/8/8/8/2k5/8/K7 w - -", "a8=Q", "{1-0 goal}"},
		{`endings.lead = { wins = 1, points = { pawn = 1 } }`, "", "e4 Nf6 a3 Nxe4", "{0-1 lead}"},
		{`pieces.queen.moves = "QN"`, "k7/8/8/8/8/8/1q6/KN6 w - -", "Kxb2", "{1/2-1/2 insufficient-material}"},
		{`pieces.knight.moves = "NN"`, "k7/8/8/8/8/8/1q6/KN6 w - -", "Kxb2", "{* }"},
		// A step aside can be undone, and one forward cannot.
		{`pieces.pawn.moves = "fsW"`, "k7/p7/8/8/8/8/7P/7K w - -", "hg2 ab7 gh2 ba7 hg2 ab7 gh2 ba7", "{1/2-1/2 repetition}"},
	} {
		game := rules.NewGame(position(t, extend(t, "chess", c.lines).ID(), c.fen))
		for text := range strings.FieldsSeq(c.moves) {
			m, err := game.Position().ParseSAN(text)
			if err = cmp.Or(err, game.Play(m)); err != nil {
				t.Fatalf("%s: %v", c.lines, err)
			}
		}
		if got := fmt.Sprint(game.Outcome()); got != c.want {
			t.Errorf("%s, %s: got %s, want %s", c.lines, c.moves, got, c.want)
		}
	}
}

func TestIllegalMovesOfGameFilesAreExplained(t *testing.T) {
	compilesManyGames(t)
	for _, c := range []struct{ game, fen, move, want string }{
		{"hoppelpoppel", "", "Nd4", "White has no knight that can go to d4. A knight leaps 2 by 1 squares to an empty square; or slides diagonally to capture"},
		{"hoppelpoppel", "", "b1b3", "the knight on b1 cannot go to b3. It leaps 2 by 1 squares"},
		{"losalamos", "k5/4P1/6/6/6/K5 w - -", "e6", "the pawn must become a queen, rook or knight, as in e5e6q"},
		{"losalamos", "", "g2g3", "is not a losalamos move"},
		{"kingofthehill", "k7/8/8/8/4K3/8/8/8 b - -", "Ka7", "the game is over by hill"},
		{"testdata/games/swappers.toml", "2k3/6/6/6/6/3s2/2SK2 w - -", "Sd1", "the king is in check, and no swap is allowed then"},
	} {
		if _, err := new(position(t, c.game, c.fen)).ParseSAN(c.move); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.move, err, c.want)
		}
	}
}

func TestWrongGameFilesAreRefusedWithTheirLine(t *testing.T) {
	compilesManyGames(t)
	for line, want := range map[string]string{
		`pieces.rook.moves = "mRcX"`:                         `pieces.rook.moves "mRcX": at character 4, expected a modifier`,
		`pieces.rook.moves = "[F-W"`:                         "at character 5, expected -, ? or ], but the text ends",
		`pieces.rook.moves = "[cW-cW]"`:                      "a move takes at most one piece",
		`pieces.rook.moves = "D[cW-mW]"`:                     "could mean two different moves in one position",
		`pieces.rook.moves = "[cK-aK]"`:                      "could mean two different moves",
		`pieces.king.moves = "KD"`:                           "e1g1 could mean two different moves",
		`pieces.pawn.moves = "fmceFifmD"`:                    "captures en passant",
		`pieces.rook.moves = "[Q-aQ-aQ-aQ-aQ-aQ]"`:           "too many paths",
		`pieces.rook.moves = { move = "R", to = "9" }`:       "off the board of 8 files and 8 ranks",
		`pieces.rook.moves = { move = "R", past_river = 1 }`: "needs a river",
		`pieces.rook.move = "R"`:                             `the nearest valid key is "moves"`,
		`pieces.rook.letter = "Q"`:                           "is Q for both the queen and the rook",
		`pieces.rook.role = "pawn"`:                          "over the limit of one pawn piece",
		`pieces = { a = {}, b = {}, c = {}, d = {}, e = {}, f = {}, g = {}, h = {}, i = {}, j = {}, k = {}, l = {}, m = {}, n = {}, o = {}, p = {}, q = {}, r = {}, s = {} }`: "over the limit of 24 kinds",
		`start = "k12/13/13/K12 w - -"`:                                "over the limit of 12 files",
		`start = "k7/8/8/8/8/8/8/8/8/8/K7 w - -"`:                      "over the limit of 10 ranks",
		`start = "k7/8/8/8/8/8/8/K7[P] w - -"`:                         "has no hands",
		`start = "k7/8/8/8/8/8/8/KX6 w - -"`:                           "'X', which is no piece",
		`start = "k7/8/1Q6/8/8/8/8/K7 b - -"`:                          "the game is over, by stalemate",
		`remove = ["dragon"]`:                                          "no piece of the game that this one extends",
		`endings.goal = { piece = "pwan", on = "8" }`:                  `the nearest is "pawn"`,
		`endings.goal = { piece = "pawn", on = "8", name = "=1+cmd" }`: "must be a name",
		`start = "k5/6/6/K5 w - -"`:                                    "my.toml:3: this file does not fit what it extends: the game chess:18: pieces.pawn.promotes.on",
		`title = "two\nlines"`:                                         "must be one line",
	} {
		_, err := rules.ParseRules("my.toml", []byte(header+"extends = \"chess\"\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "my.toml:4: ") && !strings.HasPrefix(err.Error(), want) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", line, err, want)
		}
	}
}

func TestGameFilesExtendEachOther(t *testing.T) {
	compilesManyGames(t)
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	parent := write("a.toml", header+"extends = \"quangtrung\"\npieces.rook.moves = \"R\"")
	child := write("sub/b.toml", header+"extends = \"../a.toml\"\npieces.rook.value = 555")
	v := variant(t, child)
	if rook := v.Piece(4); rook.Value != 555 || rook.Moves != "Slides orthogonally." || v.ID() == variant(t, parent).ID() {
		t.Errorf("%s has the rook %+v", v.ID(), rook)
	}
	if got, err := gamefile.Parent(child); got != parent {
		t.Errorf("the parent is %v: %v", got, err)
	}
	if _, err := rules.ParseVariant(parent); err == nil {
		t.Error("ParseVariant opened a file")
	}
	for text, want := range map[string]string{
		header + `extends = "sub/b.toml"`:                     "in a loop",
		header + `extends = "gone.toml"`:                      "a.toml:3: extends: ",
		"format = 1\nname = \"chess\"\nextends = \"princes\"": "a.toml:2: name is \"chess\", which a built-in game has",
		"format = 2":                        "newer than this Spar",
		header + strings.Repeat("#", 2<<20): "larger than 1024 KiB",
	} {
		if _, err := rules.LoadVariant(write("a.toml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSavedRulesRestoreTheGame(t *testing.T) {
	compilesManyGames(t)
	for _, source := range slices.Concat(oddGames, gamefile.Examples(), []string{"chess"}) {
		v := variant(t, source)
		if got, err := v.Definition().Restore(v.String()); got != v {
			t.Errorf("%s: %v", source, err)
		}
	}
	saved := variant(t, "losalamos").Definition()
	if want := "e7d34e14f41ef72b"; saved.RulesHash != want {
		t.Errorf("the hash is %s, but saved work has %s", saved.RulesHash, want)
	}
	saved.Rules = strings.Replace(saved.Rules, `"N"]`, `"NN"]`, 1)
	if _, err := saved.Restore("losalamos"); err == nil {
		t.Error("edited rules were taken for the saved ones")
	}
}

func TestValuesAreEstimatedFromMoves(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for moves, want := range map[string]rules.Centipawns{"N": 300, "B": 300, "R": 500, "Q": 900, "F": 170} {
		v := extend(t, "chess", fmt.Sprintf(`pieces.new = { letter = "X", moves = %q }`, moves))
		got := v.Pieces()[slices.IndexFunc(v.Pieces(), func(p rules.PieceInfo) bool { return p.Name == "new" })].Value
		if got < want*80/100 || got > want*120/100 {
			t.Errorf("%s is worth %d, want about %d", moves, got, want)
		}
	}
}

func TestGameFilesGenerateWithoutAllocating(t *testing.T) {
	for _, source := range oddGames {
		start, moves := variant(t, source).Start(), make([]rules.Move, 0, 256)
		if n := testing.AllocsPerRun(3, func() {
			for p, ply := start, 0; ply < 60; ply++ {
				if moves = p.AppendMoves(moves[:0], rules.All); len(moves) > 0 {
					p.Play(moves[ply*7%len(moves)])
				}
			}
		}); n > 0 {
			t.Errorf("%s allocates %v times", source, n)
		}
	}
}

func FuzzGameFile(f *testing.F) {
	compilesManyGames(f)
	paths, _ := filepath.Glob("testdata/games/*.toml")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := rules.CompileUnlisted(data)
		if err != nil {
			return
		}
		if again, err := rules.CompileUnlisted([]byte(v.Definition().Rules)); err != nil || again.ID() != v.ID() {
			t.Fatalf("the resolved rules do not read back: %v", err)
		}
		for p, ply := v.Start(), 0; ply < 40 && p.Outcome().Result == rules.InPlay; ply++ {
			moves := p.LegalMoves()
			m := moves[(ply+len(data))*31%len(moves)]
			if got, err := p.ParseSAN(p.SAN(m)); got != m {
				t.Fatalf("%s: %s reads as %s: %v", p.FEN(), p.SAN(m), got, err)
			}
			p.Play(m)
			p.CountTraits(rules.MobilityTraits|rules.ThreatTraits|rules.RoyalTraits|rules.PawnTraits, new(rules.TraitCounts))
			if fresh, err := v.ParseFEN(p.FEN()); err != nil || fresh != p {
				t.Fatalf("%s does not read back: %v", p.FEN(), err)
			}
		}
	})
}

func TestNoBuiltInGameIsAnExample(t *testing.T) {
	for _, v := range rules.Variants() {
		if name := v.Base().String(); gamefile.IsExample(name) {
			t.Errorf("%s is built in, and an example too", name)
		}
	}
}
