package analysis

import (
	"context"
	"time"

	"github.com/sparchess/spar/internal/perft"
	"github.com/sparchess/spar/rules"
)

// A Count is the number of sequences of legal moves, in all and by first move.
type Count struct {
	Nodes   int64            `json:"nodes"`
	Seconds float64          `json:"seconds"`
	Divide  map[string]int64 `json:"divide,omitempty"`
}

// Perft counts the sequences of depth plies. Its progress is in first moves.
func Perft(ctx context.Context, p *rules.Position, depth int, progress func(done, total int64)) (Count, error) {
	if depth == 0 {
		return Count{Nodes: 1}, nil
	}
	count, started, moves := Count{Divide: map[string]int64{}}, time.Now(), p.LegalMoves()
	for i, m := range moves {
		progress(int64(i), int64(len(moves)))
		next := *p
		next.Play(m)
		nodes, err := perft.Count(ctx, next, depth-1)
		if err != nil {
			return Count{}, err
		}
		count.Nodes += nodes
		count.Divide[m.String()] = nodes
	}
	count.Seconds = time.Since(started).Seconds()
	return count, nil
}
