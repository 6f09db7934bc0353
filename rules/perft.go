package rules

import "context"

// Perft counts the sequences of legal moves of the given length, ignoring draws
// that could be claimed. It fails only if ctx ends first.
func Perft(ctx context.Context, p Position, depth int) (int64, error) {
	if depth <= 0 {
		return 1, nil
	}
	stack := make([]perftPly, depth)
	stack[0].position = p
	nodes := perft(ctx, stack)
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return nodes, nil
}

type perftPly struct {
	position Position
	moves    []Move
}

func perft(ctx context.Context, stack []perftPly) (nodes int64) {
	ply := &stack[0]
	ply.moves = ply.position.AppendMoves(ply.moves[:0], All)
	if len(stack) == 1 {
		return int64(len(ply.moves))
	}
	const pollDepth = 3 // a subtree below it takes well under a millisecond
	if len(stack) >= pollDepth && ctx.Err() != nil {
		return 0
	}
	child := &stack[1].position
	for _, m := range ply.moves {
		*child = ply.position
		child.Play(m)
		nodes += perft(ctx, stack[1:])
	}
	return nodes
}
