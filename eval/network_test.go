package eval

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func named(t testing.TB, name string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func randomNetwork(t testing.TB, v *rules.Variant) *Weights {
	t.Helper()
	return randomShaped(t, v, nnue.Shape{Hidden: 16})
}

func randomShaped(t testing.TB, v *rules.Variant, shape nnue.Shape) *Weights {
	t.Helper()
	l, err := nnue.NewLayout(v, shape)
	if err != nil {
		t.Fatal(err)
	}
	random, parameters := rand.New(rand.NewPCG(16, 1)), make([]int16, l.Parameters())
	for i := range parameters {
		parameters[i] = int16(random.IntN(129) - 64)
	}
	network, err := nnue.New(v, shape, parameters)
	if err != nil {
		t.Fatal(err)
	}
	return &Weights{Variant: v, Network: network}
}

// withBuckets returns a shape in which most royal moves change the bucket.
func withBuckets(v *rules.Variant) nnue.Shape {
	shape := nnue.Shape{Hidden: 16, OutputBuckets: 5}
	for square := range (v.Files() + 1) / 2 * v.Ranks() {
		shape.RoyalBuckets = append(shape.RoyalBuckets, (square+1)%3)
	}
	return shape
}

// floatScore is the network as its documentation states it, in real numbers.
func floatScore(w *Weights, parameters []int16, p *rules.Position) float64 {
	l, royals, pieces := w.Network.Layout(), [2]rules.Square{nnue.NoRoyal, nnue.NoRoyal}, 0
	for s := range p.Occupied().All() {
		pieces++
		if p.At(s).Kind() == rules.Royal {
			royals[p.At(s).Side()] = s
		}
	}
	output := float64(parameters[l.OutputBias(l.Output(pieces))]) / nnue.HiddenScale / nnue.OutputScale
	for half, viewer := range []rules.Side{p.Turn(), p.Turn().Other()} {
		view, rows := l.View(viewer, royals[viewer]), []int{l.Biases()}
		for _, fact := range p.AppendFacts(nil) {
			if input, ok := l.Inputs.Seen(viewer, view.Mirrored, fact); ok {
				rows = append(rows, l.Row(view.Bucket, input))
			}
		}
		if lead, ok := l.Inputs.Lead(viewer, p.Lead()); ok {
			rows = append(rows, l.Row(view.Bucket, lead))
		}
		for neuron, weight := range parameters[l.OutputWeights(l.Output(pieces))+half*l.Hidden:][:l.Hidden] {
			sum := 0.0
			for _, row := range rows {
				sum += float64(parameters[row+neuron]) / nnue.HiddenScale
			}
			clipped := min(max(sum, 0), 1)
			output += clipped * clipped * float64(weight) / nnue.OutputScale
		}
	}
	return output * nnue.ScoreScale
}

func TestNetworkFollowsEveryKindOfMove(t *testing.T) {
	testenv.Slow(t)
	const plies = 200
	seen := map[string]bool{}
	for _, name := range []string{"quangtrung", "princes", "princes+sixpoint", "chess"} {
		v := named(t, name)
		w, random := randomNetwork(t, v), rand.New(rand.NewPCG(2, 2))
		stack, fresh, parameters := NewStack(w, plies+1), NewEvaluator(w), w.Network.Parameters()
		for game := range 20 {
			p := afterRandomPlies(v.Start(), game, random) // Roots differ, as each is worked out from the last.
			stack.Begin(&p)
			for height, moves := 0, p.LegalMoves(); height < plies && len(moves) > 0; height, moves = height+1, p.LegalMoves() {
				if got, want := stack.Score(height, &p), floatScore(w, parameters, &p); math.Abs(float64(got)-want) > 1.1 {
					t.Fatalf("%s scores %d, and %.2f in real numbers", p.FEN(), got, want)
				}
				random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
				if !p.Forced() {
					moves = slices.Insert(moves, 0, rules.NoMove)
				}
				var next rules.Position
				for i, m := range moves { // The last is the one played.
					kind := kindOf(&p, m)
					if kind == "quiet" && i < len(moves)-1 {
						continue
					}
					next = p
					if m == rules.NoMove {
						next.Pass()
					} else {
						next.Play(m)
					}
					stack.Push(height, &p, &next, m)
					seen[kind], seen["lead"] = true, seen["lead"] || next.Lead() != p.Lead()
					if got, want := stack.Score(height+1, &next), fresh.Evaluate(&next); got != want {
						t.Fatalf("%s %s scores %d, and afresh %d", p.FEN(), m, got, want)
					}
				}
				p = next
			}
		}
	}
	for _, kind := range []string{"pass", "quiet", "capture", "jump", "en passant", "promotion", "castling", "swap", "promoting swap", "lead"} {
		if !seen[kind] {
			t.Errorf("no %s was tried", kind)
		}
	}
}

func afterRandomPlies(p rules.Position, plies int, random *rand.Rand) rules.Position {
	for range plies {
		if moves := p.LegalMoves(); len(moves) > 0 {
			p.Play(moves[random.IntN(len(moves))])
		}
	}
	return p
}

func kindOf(p *rules.Position, m rules.Move) string {
	_, _, partner := m.Partner()
	chess, promotes := p.Variant().Base().String() == "chess", m.IsPromotion()
	for _, kind := range []struct {
		name string
		is   bool
	}{
		{"pass", m == rules.NoMove}, {"castling", partner && chess}, {"promoting swap", partner && promotes}, {"swap", partner},
		{"promotion", promotes}, {"capture", m.IsCapture() && m.Victim() == m.To()}, {"en passant", m.IsCapture() && chess}, {"jump", m.IsCapture()},
	} {
		if kind.is {
			return kind.name
		}
	}
	return "quiet"
}

func TestFrozenNetworksStillScoreTheSame(t *testing.T) {
	for path, want := range map[string]struct {
		fen, hash string
		score     Score
	}{
		"testdata/format1.net": {"b1nkcn1b/1g4g1/p1pppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B b - - 0 1 1", "2a541fa1ba485ee4", 164},
		"testdata/format2.net": {"r1bk1/p1p1p/1P3/K1PP1/1NB1R b - - 0 1", "a4661e843fc1d3f0", 431},
	} {
		w, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		p, err := w.Variant.ParseFEN(want.fen)
		if err != nil {
			t.Fatal(err)
		}
		score, hash := NewEvaluator(w).Evaluate(&p), w.Hash()
		if score != want.score || hash[:16] != want.hash || w.Note != "A frozen sample." {
			t.Errorf("%s: score %d, hash %s, note %q", path, score, hash, w.Note)
		}
		if w.Values != nil || w.Groups() != nil {
			t.Errorf("%s has linear weights too", path)
		}
		if data, _ := os.ReadFile(path); !bytes.Equal(w.Marshal(), data) {
			t.Errorf("%s is written differently", path)
		}
	}
}

func TestBadNetworksAreRefusedByName(t *testing.T) {
	w := randomNetwork(t, named(t, "chess"))
	good := w.Marshal()
	flipped, newer := slices.Clone(good), slices.Clone(good)
	flipped[len(good)/2] ^= 1
	newer[len(networkMagic)] = 3
	// These files are well formed, and only their numbers are at fault.
	with := func(change func(parameters []int16)) []byte {
		parameters := w.Network.Parameters()
		change(parameters)
		header := slices.Clone(good[:len(good)-2*len(parameters)-crc32.Size])
		data, _ := binary.Append(header, binary.LittleEndian, parameters)
		return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	}
	for cause, files := range map[string][][]byte{
		"cut short or damaged":          {good[:len(good)-1], good[:100], good[:12], flipped, append(slices.Clone(good), 0)},
		"format 3 is newer":             {newer},
		"an output weight has size 129": {with(func(p []int16) { p[len(p)-2] = -129 })},
		"hidden neuron 3 ranges":        {with(func(p []int16) { p[3], p[16+3] = 20000, 20000 })},
		"want 14081 for princes":        {(&Weights{Variant: named(t, "princes"), Network: w.Network}).Marshal()},
	} {
		for _, data := range files {
			if _, err := Parse("my.net", data); err == nil || !strings.HasPrefix(err.Error(), "my.net") || !strings.Contains(err.Error(), cause) {
				t.Errorf("%d bytes: %v, want %q", len(data), err, cause)
			}
		}
	}
	if _, err := w.For(named(t, "quangtrung")); err == nil {
		t.Error("a chess network serves quangtrung")
	}
	if other, err := Parse("other", with(func(p []int16) { p[0]++ })); err != nil || other.Hash() == w.Hash() {
		t.Errorf("another network has the same hash, or %v", err)
	}
}

func FuzzParseNetwork(f *testing.F) {
	f.Add(randomNetwork(f, named(f, "chess")).Marshal())
	f.Add(randomShaped(f, named(f, "gardner"), withBuckets(named(f, "gardner"))).Marshal())
	f.Fuzz(func(t *testing.T, data []byte) {
		if w, err := Parse("fuzz", data); err == nil && w.Network != nil {
			if again, err := Parse("again", w.Marshal()); err != nil || again.Hash() != w.Hash() {
				t.Errorf("what was read does not read again: %v", err)
			}
		}
	})
}
