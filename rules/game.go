package rules

import (
	"fmt"
	"slices"
)

// Game is a start position and the moves played from it.
type Game struct {
	start, current Position
	moves          []Move
	history        []Hash // of the position before each move
	checks         []bool // whether that was in check
}

// NewGame returns a game with no moves yet.
func NewGame(start Position) *Game { return &Game{start: start, current: start} }

// Start returns the position that the game began in.
func (g *Game) Start() Position { return g.start }

// Position returns the current position. It changes with the game, and the
// caller must copy it before playing on it.
func (g *Game) Position() *Position { return &g.current }

// Moves returns the moves so far. The caller must not change them.
func (g *Game) Moves() []Move { return g.moves }

// History returns the hash of the position before each move. The caller must
// not change it.
func (g *Game) History() []Hash { return g.history }

// Checks tells whether each position of the History was in check. The caller must not change it.
func (g *Game) Checks() []bool { return g.checks }

// Play makes a move if it is legal. As over the board, play may go on past a
// draw that could have been claimed; [Game.Outcome] says when to stop.
func (g *Game) Play(m Move) error {
	var buffer [128]Move
	if !slices.Contains(g.current.AppendMoves(buffer[:0], All), m) {
		return fmt.Errorf("illegal move %s in %s", m, g.current.FEN())
	}
	g.moves = append(g.moves, m)
	g.history, g.checks = append(g.history, g.current.hash), append(g.checks, g.current.inCheck)
	g.current.Play(m)
	return nil
}

// Undo takes back the last move, and reports whether there was one.
func (g *Game) Undo() bool {
	last := len(g.moves) - 1
	if last < 0 {
		return false
	}
	g.moves, g.history, g.checks, g.current = g.moves[:last], g.history[:last], g.checks[:last], g.start
	for _, m := range g.moves {
		g.current.Play(m)
	}
	return true
}

// Outcome judges the current position, repetition included.
func (g *Game) Outcome() Outcome {
	p := &g.current
	outcome, earlier := p.Outcome(), p.RepetitionLimit()-1
	if outcome.Result != InPlay || earlier < 0 {
		return outcome
	}
	for i := len(g.history) - 2; i >= max(0, len(g.history)-p.RepetitionWindow()); i -= 2 {
		if g.history[i] == p.hash {
			if earlier--; earlier == 0 {
				return p.Repeated(g.checks[i:])
			}
		}
	}
	return outcome
}
