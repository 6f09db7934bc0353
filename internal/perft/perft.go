// Package perft counts sequences of legal moves, to test and time a move generator.
package perft

import (
	"context"

	"github.com/sparchess/spar/rules"
)

// Count counts the sequences of legal moves of the given length, ignoring draws
// that could be claimed. It fails only if ctx ends first.
func Count(ctx context.Context, p rules.Position, depth int) (int64, error) {
	if depth <= 0 {
		return 1, nil
	}
	stack := make([]frame, depth)
	stack[0].position = p
	nodes := descend(ctx, stack)
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return nodes, nil
}

type frame struct {
	position rules.Position
	moves    []rules.Move
}

func descend(ctx context.Context, stack []frame) (nodes int64) {
	ply := &stack[0]
	ply.moves = ply.position.AppendMoves(ply.moves[:0], rules.All)
	if len(stack) == 1 {
		return int64(len(ply.moves))
	}
	const pollDepth = 3 // a subtree below it takes well under a millisecond
	if len(stack) >= pollDepth && ctx.Err() != nil {
		return 0
	}
	child := &stack[1].position
	for _, m := range ply.moves {
		child.Set(&ply.position)
		child.Play(m)
		nodes += descend(ctx, stack[1:])
	}
	return nodes
}
