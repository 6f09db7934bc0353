package game

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Record is a finished game.
type Record struct {
	// Index is the game's number in its run, from zero.
	Index   int64
	Opening opening.Line
	// Plies are the moves that the players chose, after the opening.
	Plies   []engine.Ply
	Outcome rules.Outcome
	// Forfeit is nil unless a player's fault ended the game. The outcome's
	// termination is then rules.Unknown.
	Forfeit *Forfeit
	// Lapses are the faults of outside engines that did not end the game.
	Lapses []Lapse
}

// A Lapse is a fault in the search for one of a record's plies. Only a side's first of each kind has its commands.
type Lapse struct { //nolint:errname // It has an Error method only by embedding.
	Ply int
	engine.Fault
}

// Mover returns the side that made a ply.
func (r *Record) Mover(ply int) rules.Side {
	return rules.Side((int(r.Opening.Start.Turn()) + len(r.Opening.Moves) + ply) % 2)
}

func (r *Record) addLapse(ply int, fault engine.Fault) {
	isAlike := func(earlier Lapse) bool { return earlier.Cause == fault.Cause && r.Mover(earlier.Ply) == r.Mover(ply) }
	if slices.ContainsFunc(r.Lapses, isAlike) {
		fault.Detail, fault.Commands = "", nil
	}
	r.Lapses = append(r.Lapses, Lapse{ply, fault})
}

// Forfeit says who lost a game by a fault, and how.
type Forfeit struct { //nolint:errname // It has an Error method only by embedding.
	Side rules.Side
	engine.Fault
}

// outcome is a loss, or a draw if the flag fell against a side that cannot win.
func (f *Forfeit) outcome(final *rules.Position) rules.Outcome {
	if f.Cause == engine.TimeLoss && !canWin(final, f.Side.Other()) {
		return rules.Outcome{Result: rules.Draw, Termination: rules.Unknown}
	}
	return rules.Outcome{Result: rules.WinFor(f.Side.Other()), Termination: rules.Unknown}
}

// Nodes is the number of nodes that both players searched.
func (r *Record) Nodes() int64 {
	var nodes int64
	for _, ply := range r.Plies {
		nodes += ply.Nodes
	}
	return nodes
}

// Fingerprint is the same for two games that make the same moves from the same
// position, however their openings reached it.
func (r *Record) Fingerprint() uint64 {
	start := r.Opening.End()
	fingerprint := uint64(start.Hash())
	for _, ply := range r.Plies {
		fingerprint = splitmix.Mix(fingerprint + uint64(ply.Move))
	}
	return fingerprint
}

// Check replays the record, and reports the first move or result that Play
// could not have produced.
func (r *Record) Check(adjudication Adjudication) error {
	referee, err := newReferee(r.Opening, adjudication)
	if err != nil {
		return err
	}
	for i, ply := range r.Plies {
		if referee.outcome().Result != rules.InPlay {
			return fmt.Errorf("ply %d follows the end of the game", i+1)
		}
		if err := referee.play(ply); err != nil {
			return fmt.Errorf("ply %d: %w", i+1, err)
		}
	}
	for _, lapse := range r.Lapses {
		if lapse.Ply < 0 || lapse.Ply >= len(r.Plies) {
			return fmt.Errorf("it has a fault in ply %d, which was not played", lapse.Ply+1)
		}
	}
	want := referee.outcome()
	if want.Result == rules.InPlay && r.Forfeit != nil {
		want = r.Forfeit.outcome(referee.game.Position())
	}
	if want.Result == rules.InPlay || r.Outcome != want {
		return fmt.Errorf("recorded as %v %s, but its moves give %v %s",
			r.Outcome.Result, r.Outcome.Termination, want.Result, want.Termination)
	}
	return nil
}

// FirstPlayerScores yields the number and score of each ply, turned to the
// first player's point of view.
func (r *Record) FirstPlayerScores() iter.Seq2[int, eval.Score] {
	return func(yield func(int, eval.Score) bool) {
		for i, ply := range r.Plies {
			score := ply.Score
			if r.Mover(i) == rules.Second {
				score = -score
			}
			if !yield(i, score) {
				return
			}
		}
	}
}
