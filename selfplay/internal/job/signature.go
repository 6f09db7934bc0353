package job

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

const (
	middlegame       = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 8"
	signerTableBytes = 64 << 10 // so few that entries are replaced
)

// signatureGames are the built-in games, and two from files.
var signatureGames = []string{"chess", "princes", "quangtrung", "losalamos", "minishogi"}

// deepSearches reach the rules that apply only at great depth, near a mate or a draw,
// or when a search is cut off. They are of chess, where an ending is cheap to search deeply.
var deepSearches = []struct {
	fen    string
	limits search.Limits
}{
	{middlegame, search.Limits{HardNodes: 4000}},
	{"8/5k2/3p4/1p1Pp2p/pP2Pp1P/P4P1K/8/2B5 w - - 0 1", search.Limits{Depth: 14}},
	{"5k2/8/5P2/4K3/8/8/8/8 w - - 0 1", search.Limits{Depth: 13}},
	{"8/8/4k3/8/2r5/8/3KP3/R7 w - - 94 80", search.Limits{Depth: 7}},
	{"7k/8/5K2/8/8/8/8/1Q6 b - - 0 1", search.NodeBudget(5000)},
	{"kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", search.Limits{Depth: 6}},
}

// signature hashes the search's parameters and what it finds in each game, by
// linear weights and by a network. Every job computes it, so it must be quick.
func signature() string {
	hash := sha256.New()
	fmt.Fprintln(hash, search.Params())
	signSearches(hash, nil)
	signPruning(hash, must(rules.LoadVariant("chess")))
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

func signSearches(hash io.Writer, params map[string]int) {
	for _, name := range signatureGames {
		variant := must(rules.LoadVariant(name))
		signGame(hash, unevenWeights(variant), params)
		signGame(hash, randomNetwork(variant), params)
	}
	chess := must(rules.LoadVariant("chess"))
	searcher := newSigner(unevenWeights(chess), params)
	for _, deep := range deepSearches {
		signSearch(hash, searcher, rules.NewGame(must(chess.ParseFEN(deep.fen))), deep.limits)
	}
}

// signPruning searches a middlegame with the least margins. They make a tree that is
// small though deep, and in which each rule prunes up to the last depth that it may.
func signPruning(hash io.Writer, chess *rules.Variant) {
	const depth = 11
	least := map[string]int{}
	for _, param := range search.Params() {
		least[param.Name] = param.Min
	}
	searcher := newSigner(unevenWeights(chess), least)
	signSearch(hash, searcher, rules.NewGame(must(chess.ParseFEN(middlegame))), search.Limits{Depth: depth})
}

// signGame searches positions from the opening to the end of a random game.
func signGame(hash io.Writer, weights *eval.Weights, params map[string]int) {
	const plies, pliesApart, nodes = 120, 24, 150
	random := rand.NewPCG(0, 0)
	searcher, game := newSigner(weights, params), rules.NewGame(weights.Variant.Start())
	for ply := 0; ply <= plies && game.Outcome().Result == rules.InPlay; ply++ {
		if ply%pliesApart == 0 {
			signSearch(hash, searcher, game, search.NodeBudget(nodes))
		}
		moves := game.Position().AppendMoves(nil, rules.All)
		_ = game.Play(moves[random.Uint64()%uint64(len(moves))]) // It is legal.
	}
}

func newSigner(weights *eval.Weights, params map[string]int) *search.Searcher {
	options := must(search.ParseOptions(engine.OptionsOf(params)))
	options.TableBytes = signerTableBytes
	return search.New(weights, options)
}

func signSearch(hash io.Writer, searcher *search.Searcher, game *rules.Game, limits search.Limits) {
	found := searcher.Search(context.Background(), game, limits, nil)
	fmt.Fprintln(hash, uint32(found.Move), int(found.Score), found.Nodes)
	fmt.Fprintln(hash, search.TableBytesFor(limits), limits.HardNodes)
}

// unevenWeights have a weight on every term, so that all of the evaluation has a say.
func unevenWeights(variant *rules.Variant) *eval.Weights {
	weights := eval.Material(variant)
	for i := range weights.Values {
		weights.Values[i].Middlegame += eval.Score(1 + i%7)
		weights.Values[i].Endgame += eval.Score(1 + i%5)
	}
	return weights
}

// randomNetwork has weights large enough for its neurons to clip at both ends.
func randomNetwork(variant *rules.Variant) *eval.Weights {
	const hidden, largest = 16, 48
	random := rand.NewPCG(0, 0)
	parameters := make([]int16, (nnue.InputsOf(variant).Count+3)*hidden+1)
	for i := range parameters {
		parameters[i] = int16(random.Uint64()%(2*largest+1)) - largest
	}
	return &eval.Weights{Variant: variant, Network: must(nnue.New(variant, nnue.Shape{Hidden: hidden}, parameters))}
}

// must is for calls whose arguments are fixed in this file.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
