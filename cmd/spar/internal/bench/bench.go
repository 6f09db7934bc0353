// Package bench searches fixed positions, to time the search and to count its nodes.
package bench

import (
	"context"
	"math/rand/v2"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Depth is the depth that a benchmark searches to unless told otherwise.
const Depth = 12

const (
	positionCount = 24
	plyStep       = 4 // each position lies this many plies deeper into its game
)

// Result is the work that a benchmark did.
type Result struct {
	// Nodes is the build's signature: it changes when the search does.
	Nodes   int64    `json:"nodes"`
	Seconds float64  `json:"seconds"`
	Depth   int      `json:"depth"`
	FENs    []string `json:"fens"`
}

// Progress is told how many positions have been searched.
type Progress func(done, total int64)

// Run searches fixed positions of the weights' variant to a fixed depth, each
// from empty tables, on one thread. If progress is not nil, it is told of each.
func Run(ctx context.Context, weights *eval.Weights, depth int, progress Progress) (Result, error) {
	result := Result{Depth: depth}
	s := search.New(weights, search.Options{})
	for i := range positionCount {
		p := position(weights.Variant, i)
		s.Reset()
		found := s.Search(ctx, rules.NewGame(p), search.Limits{Depth: depth}, nil)
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		result.Nodes += found.Nodes
		result.Seconds += found.Elapsed.Seconds()
		result.FENs = append(result.FENs, p.FEN())
		if progress != nil {
			progress(int64(i+1), positionCount)
		}
	}
	return result, nil
}

// position plays a seeded game of plausible moves. It depends on the rules
// alone, so the positions stay put when the search changes.
func position(v *rules.Variant, index int) rules.Position {
	random := rand.NewPCG(uint64(index), 0)
	p := v.Start()
	for range index * plyStep {
		next := p
		next.Play(plausibleMove(&p, random.Uint64()))
		if next.Outcome().Result == rules.InPlay {
			p = next
		}
	}
	return p
}

// plausibleMove draws a capture that loses nothing, else any move that loses nothing, else any move.
func plausibleMove(p *rules.Position, salt uint64) (choice rules.Move) {
	var best uint64
	for _, m := range p.LegalMoves() {
		// A move's key depends on what it does, not on the order of generation.
		key := rand.NewPCG(salt, identity(p, m)).Uint64() >> 2
		if p.GainsAtLeast(m, 0) {
			key |= 1 << 62
			if m.IsCapture() {
				key |= 1 << 63
			}
		}
		if key >= best {
			best, choice = key, m
		}
	}
	return choice
}

// identity numbers a move by its squares, and by the kind and the letter of any promotion.
func identity(p *rules.Position, m rules.Move) uint64 {
	const squareBits, kindBits = 24, 3
	if !m.IsPromotion() {
		return uint64(m)
	}
	promotion := uint64(p.Promotion(m)) + uint64(m.PromotionLetter()-'a')<<kindBits
	return uint64(m)%(1<<squareBits) | promotion<<squareBits
}
