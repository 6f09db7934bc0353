package tune

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
)

type row = datasets.Row

var chess, _ = rules.ParseVariant("chess")

// trueK and trueValues belong to knownWeights.
const trueK = 1.0

var trueValues = map[string]float64{"knight": 340, "bishop": 360, "rook": 470, "queen": 1000}

// knownWeights differ from material in every piece, and if asked in the tables
// and the tempo too.
func knownWeights(positional bool) *eval.Weights {
	w := eval.Material(chess)
	for i, term := range eval.Terms(chess) {
		switch {
		case term.Group == eval.Pieces && term.Kind != rules.Pawn:
			value := eval.Score(trueValues[term.Name])
			w.Values[i] = eval.Pair{Middlegame: value + 20, Endgame: value - 20}
		case !positional:
		case term.Group == eval.Tempo:
			w.Values[i] = eval.Pair{Middlegame: 20, Endgame: 10}
		case term.Group == eval.Squares && chess.CanStand(term.Kind, term.Square):
			advance := eval.Score(2*term.Square.Rank() - 7)
			centre := eval.Score(2*min(term.Square.File(), 7-term.Square.File()) - 3)
			w.Values[i] = eval.Pair{Middlegame: 3*advance + 6*centre, Endgame: 5 * advance}
		}
	}
	return w
}

// scatter returns a quiet position with nearly equal armies of any size.
func scatter(random *rand.Rand) rules.Position {
	for {
		board := []byte(strings.Repeat("1", 64))
		density := random.Float64()
		put := func(letter rune) {
			for {
				if s := random.IntN(64); board[s] == '1' && (letter|' ' != 'p' || s >= 8 && s < 56) {
					board[s] = byte(letter)
					return
				}
			}
		}
		put('K')
		put('k')
		for _, letter := range "PPPPPPNNBBRRQ" {
			switch lost := random.IntN(10); {
			case random.Float64() > density && letter != 'P':
			case lost == 0:
				put(letter)
			case lost == 1:
				put(letter | ' ')
			default:
				put(letter)
				put(letter | ' ')
			}
		}
		var ranks []string
		for rank := range slices.Chunk(board, 8) {
			ranks = append(ranks, string(rank))
		}
		fen := fmt.Sprintf("%s %c - - 0 1", strings.Join(ranks, "/"), "wb"[random.IntN(2)])
		if p, err := chess.ParseFEN(fen); err == nil && !p.Forced() {
			return p
		}
	}
}

// wander returns games of random quiet moves from scattered positions.
func wander(seed uint64, games, length int) (rows []row) {
	random := rand.New(rand.NewPCG(seed, 0))
	for game := range int64(games) {
		p := scatter(random)
		for ply := range length {
			rows = append(rows, row{Game: game, Ply: ply, Position: p, Quiet: true})
			if moves := p.LegalMoves(); len(moves) > 0 {
				next, move := p, moves[random.IntN(len(moves))]
				if next.Play(move); !move.IsCapture() && !next.Forced() {
					p = next
				}
			}
		}
	}
	return rows
}

// repeat makes games that stand still: the most that positions can be correlated.
func repeat(rows []row, times int) (repeated []row) {
	for _, r := range rows {
		repeated = append(repeated, slices.Repeat([]row{r}, times)...)
	}
	return repeated
}

// labelExactly gives each row its score and its expected result under truth.
func labelExactly(rows []row, truth *eval.Weights) []row {
	evaluator := eval.NewEvaluator(truth)
	for i := range rows {
		r := &rows[i]
		if r.Score, r.HasScore = evaluator.Evaluate(&r.Position), true; r.Position.Turn() == rules.Second {
			r.Score = -r.Score
		}
		r.Result = float32(1 / (1 + math.Pow(10, -trueK*float64(r.Score)/400)))
	}
	return rows
}

// labelByChance draws each game's result by the odds of its first position.
func labelByChance(rows []row, truth *eval.Weights, seed uint64) []row {
	random := rand.New(rand.NewPCG(seed, 1))
	for i, r := range labelExactly(rows, truth) {
		switch {
		case i > 0 && r.Game == rows[i-1].Game:
			rows[i].Result = rows[i-1].Result
		case random.Float32() < r.Result:
			rows[i].Result = 1
		default:
			rows[i].Result = 0
		}
	}
	return rows
}

func asText(rows []row) string {
	var text strings.Builder
	text.WriteString("game,fen,score,result\n")
	for _, r := range rows {
		score := ""
		if r.HasScore {
			score = fmt.Sprint(r.Score)
		}
		fmt.Fprintf(&text, "%d,%s,%s,%v\n", r.Game, r.Position.FEN(), score, r.Result)
	}
	return text.String()
}

func openText(t *testing.T, text string) *datasets.Source {
	t.Helper()
	source, err := datasets.Open(t.Context(), []string{"-"}, datasets.ReadOptions{Variant: chess, Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(source.Close)
	return source
}

func tuneText(t *testing.T, text string, settings Settings, options Options) (Result, error) {
	t.Helper()
	return Run(t.Context(), openText(t, text), eval.Material(chess), settings, options)
}

// mustTune tunes on rows without the cost of a file.
func mustTune(t *testing.T, rows []row, start *eval.Weights, settings Settings) Result {
	t.Helper()
	return mustTuneWith(t, rows, start, settings, Options{})
}

func mustTuneWith(t *testing.T, rows []row, start *eval.Weights, settings Settings, options Options) Result {
	t.Helper()
	tuning, m := prepare(t, start, settings)
	tuning.options.Gated = options.Gated
	batch, data := fit.NewBatch(tuning.problem.Layout), new(fit.Corpus)
	m.pack(tuning, func(yield func(*row) bool) {
		for i := range rows {
			yield(&rows[i])
		}
	}, batch)
	data.Merge(batch)
	var result Result
	if err := tuning.fit(t.Context(), data, &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func prepare(t *testing.T, start *eval.Weights, settings Settings) (*tuning, *model) {
	t.Helper()
	tuning, err := newTuning(settings, Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	m, err := newModel(start, settings, tuning.warn)
	if err != nil {
		t.Fatal(err)
	}
	tuning.evaluation = m
	if tuning.problem, err = m.problem(); err != nil {
		t.Fatal(err)
	}
	return tuning, m
}

// recorder is an evaluation that notes the rows that are loaded, on one worker.
type recorder struct {
	evaluation
	rows []row
}

func (r *recorder) load(ctx context.Context, in *loader) (fit.Problem, error) {
	keep := in.scan.Keep
	in.scan.Keep = func(next *row) bool {
		if !keep(next) {
			return false
		}
		r.rows = append(r.rows, *next)
		return true
	}
	return r.evaluation.load(ctx, in)
}

// slow marks a test that -short skips, and that otherwise runs beside the other slow ones.
func slow(t *testing.T) {
	t.Helper()
	testenv.Slow(t)
	t.Parallel()
}

func piecesOnly() Settings {
	settings := DefaultSettings()
	settings.Terms = []string{"pieces"}
	return settings
}

func termIndex(key string) int {
	return slices.IndexFunc(eval.Terms(chess), func(t eval.Term) bool { return t.Key() == key })
}

// distance is the largest difference between two sets of weights.
func distance(a, b *eval.Weights) (most eval.Score) {
	for i := range a.Values {
		middlegame, endgame := a.Values[i].Middlegame-b.Values[i].Middlegame, a.Values[i].Endgame-b.Values[i].Endgame
		most = max(most, middlegame, -middlegame, endgame, -endgame)
	}
	return most
}

func wantWarning(t *testing.T, result Result, fragment string) {
	t.Helper()
	if !strings.Contains(strings.Join(result.Warnings, "\n"), fragment) {
		t.Errorf("no warning of %q among %q", fragment, result.Warnings)
	}
}
