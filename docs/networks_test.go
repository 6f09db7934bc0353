package docs_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// Piece has a side of 0 for White, a kind from 0 for a Pawn to 5 for the King, and a square from 0 for a1.
type Piece struct{ side, kind, square int }

func evaluate(net []int16, list [32]int, b, h, n int, pieces []Piece, kings [2]int, mover int) int {
	biases, outputs := net[b*768*h:], net[(b*768+1)*h:]
	output, sum := (len(pieces)-2)/((32+n-1)/n), 0
	for half, side := range [2]int{mover, 1 - mover} {
		flip := 56 * side
		if kings[side]%8 > 3 {
			flip ^= 7
		}
		king := kings[side] ^ flip
		rows := net[list[king/8*4+king%8]*768*h:]
		for i := range h {
			x := int(biases[i])
			for _, p := range pieces {
				x += int(rows[(384*(p.side^side)+64*p.kind+(p.square^flip))*h+i])
			}
			x = min(max(x, 0), 255)
			sum += x * x * int(outputs[(2*output+half)*h+i])
		}
	}
	return (sum/255 + int(outputs[2*n*h+output])) * 400 / (255 * 64)
}

func TestTheManualEvaluatesANetworkAsSparDoes(t *testing.T) {
	source, _ := os.ReadFile("networks_test.go")
	manual, _ := os.ReadFile("networks.md")
	code := string(source)[strings.Index(string(source), "// Piece has"):strings.Index(string(source), "\nfunc Test")]
	if !strings.Contains(string(manual), code) {
		t.Error("the manual has other code than this test")
	}
	const buckets, hidden, outputs = 5, 16, 3
	var list [32]int
	for i := range list {
		list[i] = i % buckets
	}
	random, net := rand.New(rand.NewPCG(1, 1)), make([]int16, (buckets*768+1+2*outputs)*hidden+outputs)
	for i := range net {
		net[i] = int16(random.IntN(129) - 64)
	}
	chess, _ := rules.ParseVariant("chess")
	network, err := nnue.New(chess, nnue.Shape{Hidden: hidden, RoyalBuckets: list[:], OutputBuckets: outputs}, net)
	if err != nil {
		t.Fatal(err)
	}
	for p := chess.Start(); p.Outcome().Result == rules.InPlay; {
		var pieces []Piece
		var kings [2]int
		for s := range p.Occupied().All() {
			piece := p.At(s)
			pieces = append(pieces, Piece{int(piece.Side()), int(piece.Kind()) - 1, int(s)})
			if piece.Kind() == rules.Royal {
				kings[piece.Side()] = int(s)
			}
		}
		got := evaluate(net, list, buckets, hidden, outputs, pieces, kings, int(p.Turn()))
		if want := int(network.Evaluate(&p)); got != want {
			t.Fatalf("%s scores %d by the manual, want %d", p.FEN(), got, want)
		}
		moves := p.LegalMoves()
		p.Play(moves[random.IntN(len(moves))])
	}
}
