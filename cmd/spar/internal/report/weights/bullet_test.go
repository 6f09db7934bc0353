package weights

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

func load(t *testing.T, data []byte, royalBuckets []int, outputBuckets int) (*eval.Weights, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "net.bin")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return LoadBullet(path, royalBuckets, outputBuckets)
}

func TestBulletLayout(t *testing.T) {
	// One neuron sees an own knight on f3. Its weight is 1 for the mover and -1/2 for the other.
	const hidden, knightOnF3 = 16, 64 + 21
	data := make([]byte, 2*(771*hidden+32))
	for index, value := range map[int]int16{knightOnF3 * hidden: 255, 769 * hidden: 64, 770 * hidden: -32, 771 * hidden: 1632} {
		binary.LittleEndian.PutUint16(data[2*index:], uint16(value))
	}
	zeroPadded := slices.Clone(data[:(2*(771*hidden+1)+63)/64*64])
	data = append(data[:2*(771*hidden+1)], strings.Repeat("bullet", 5)...)
	if _, err := load(t, zeroPadded, nil, 0); err != nil {
		t.Error(err)
	}
	w, err := load(t, data, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for fen, want := range map[string]eval.Score{
		"4k3/8/8/8/8/5N2/8/4K3 w - -": 440, "4k3/8/8/8/8/5N2/8/4K3 b - -": -160,
		"4k3/8/5n2/8/8/8/8/4K3 b - -": 440, "4k3/8/2n5/8/8/8/8/4K3 b - -": 40,
	} {
		if p, _ := w.Variant.ParseFEN(fen); eval.NewEvaluator(w).Evaluate(&p) != want {
			t.Errorf("%s scores %d, want %d", fen, eval.NewEvaluator(w).Evaluate(&p), want)
		}
	}
	if again, err := marshalBullet(w); err != nil || !bytes.Equal(again, data) {
		t.Errorf("the export differs from the import: %v", err)
	}
	if _, err := load(t, data[:len(data)-100], nil, 0); err == nil {
		t.Error("a cut file was imported")
	}
	if _, err := load(t, w.Marshal(), nil, 0); err == nil || !strings.Contains(err.Error(), "needs no import") {
		t.Errorf("a Spar network gave %v", err)
	}
	if _, err := eval.Parse("net.bin", data); err == nil || !strings.Contains(err.Error(), "spar weights import") {
		t.Errorf("loading it as weights gave %v", err)
	}
	if _, err := marshalBullet(&eval.Weights{Variant: rules.Variants()[0], Network: w.Network}); err == nil {
		t.Error("a network of another game was exported")
	}
}

var tenBuckets = []int{0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 9}

// bulletScore is bullet's formula in real numbers, for ten royal buckets and eight outputs. It reads only a FEN.
func bulletScore(numbers []int16, hidden int, fen string) float64 {
	fields, board := strings.Fields(fen), map[int]int{}
	for row, text := range strings.Split(fields[0], "/") {
		square := 56 - 8*row
		for _, letter := range text {
			piece := strings.IndexRune("PNBRQKpnbrqk", letter)
			if piece < 0 {
				square += int(letter - '0')
				continue
			}
			board[square] = piece
			square++
		}
	}
	mover, output := strings.Index("wb", fields[1]), (len(board)-2)/4
	biases, outputs := numbers[10*768*hidden:], numbers[(10*768+1)*hidden:]
	total := float64(outputs[8*2*hidden+output]) / (255 * 64)
	for half, side := range []int{mover, 1 - mover} {
		var king, flip int
		for square, piece := range board {
			if piece == 6*side+5 {
				king = square ^ 56*side
			}
		}
		if king%8 > 3 {
			flip = 7
		}
		bucket := tenBuckets[king/8*4+(king^flip)%8]
		for neuron := range hidden {
			sum := float64(biases[neuron]) / 255
			for square, piece := range board {
				input := 384*(piece/6^side) + 64*(piece%6) + (square ^ 56*side ^ flip)
				sum += float64(numbers[(768*bucket+input)*hidden+neuron]) / 255
			}
			total += math.Pow(min(max(sum, 0), 1), 2) * float64(outputs[(2*output+half)*hidden+neuron]) / 64
		}
	}
	return 400 * total
}

func TestBulletLayoutWithBuckets(t *testing.T) {
	const hidden = 32
	random, numbers := rand.New(rand.NewPCG(1, 1)), make([]int16, (10*768+1+2*8)*hidden+8)
	for i := range numbers {
		numbers[i] = int16(random.IntN(129) - 64)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	data = append(data, strings.Repeat("bullet", 8)...)
	w, err := load(t, data, tenBuckets, 8)
	if err != nil {
		t.Fatal(err)
	}
	if w, err = eval.Parse("saved", w.Marshal()); err != nil {
		t.Fatal(err)
	}
	if again, err := marshalBullet(w); err != nil || !bytes.Equal(again, data) {
		t.Errorf("the export differs from the import: %v", err)
	}
	evaluator := eval.NewEvaluator(w)
	for range 3 {
		for p := w.Variant.Start(); p.Outcome().Result == rules.InPlay; {
			if got, want := evaluator.Evaluate(&p), bulletScore(numbers, hidden, p.FEN()); math.Abs(float64(got)-want) > 1.03 {
				t.Fatalf("%s scores %d, and %.2f by bullet's formula", p.FEN(), got, want)
			}
			moves := p.LegalMoves()
			p.Play(moves[random.IntN(len(moves))])
		}
	}
	for _, outputs := range []int{0, 7} {
		_, err := load(t, data, tenBuckets, outputs)
		if err == nil || !strings.Contains(err.Error(), "fits 32 hidden neurons, 10 royal buckets and 8 output buckets") {
			t.Errorf("%d output buckets gave %v", outputs, err)
		}
	}
}

func TestAMisreadNetworkIsDoubted(t *testing.T) {
	chess, _ := rules.ParseVariant("chess")
	shipped, err := configs.Weights(configs.Network, chess, nil)
	if err != nil {
		t.Fatal(err)
	}
	l, _ := nnue.NewLayout(chess, nnue.Shape{Hidden: shipped.Network.Hidden(), RoyalBuckets: tenBuckets, OutputBuckets: 8})
	learn := func(p []int16, bucket int, s rules.Square) {
		row := p[l.Row(bucket, l.Inputs.Piece(rules.First, rules.PieceOf(rules.First, rules.Royal), s)):]
		for i := range l.Hidden {
			row[i] += 200
		}
	}
	for want, misread := range map[string]func([]int16){
		"": func(p []int16) { learn(p, 9, rules.SquareAt(0, 7)) },
		"b1 in royal bucket 2, and the list has it in 1": func(p []int16) { learn(p, 2, rules.SquareAt(1, 0)) },
		"without mirroring": func(p []int16) { learn(p, 2, rules.SquareAt(6, 0)) },
		"another layout": func(p []int16) { // the outputs were saved without being transposed
			outputs := p[l.OutputWeights(0):l.OutputBias(0)]
			for i, weight := range slices.Clone(outputs) {
				outputs[i%(2*l.Hidden)*l.Outputs+i/(2*l.Hidden)] = weight
			}
		},
	} {
		parameters, _ := shipped.Network.Reshaped(l)
		misread(parameters)
		network, err := nnue.New(chess, l.Shape, parameters)
		if err != nil {
			t.Fatal(err)
		}
		doubt := Doubt(&eval.Weights{Variant: chess, Note: ImportNote, Network: network})
		if !strings.Contains(doubt, want) || want == "" && doubt != "" {
			t.Errorf("the doubt is %q, want %q", doubt, want)
		}
	}
}
