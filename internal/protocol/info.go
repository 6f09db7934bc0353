package protocol

import (
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Reply is an engine's answer to a Request.
type Reply struct {
	// Move is the word after "bestmove". Nobody has checked it.
	Move string
	// Score is the last exact one that the engine gave for its best line, from
	// the mover's point of view, and means something only if Scored.
	Score  eval.Score
	Scored bool
	// Lines begin with the move's own, and are empty if the move is illegal or has no score.
	Lines []search.Line
	// Depth and Nodes are the highest that the engine reported.
	Depth int
	Nodes int64
	// Elapsed runs from the request to the answer, but for any time in which
	// this process was stopped.
	Elapsed time.Duration
	// Commands would have a new process of the engine make this search, after the earlier ones of its game.
	Commands []string
	// Lapses are what the engine did wrong, short of failing.
	Lapses []error
	// Killed says that the answer was read only after the engine had been
	// killed for lateness. The next move needs a new one.
	Killed bool
}

const (
	// maxCentipawns bounds an evaluation. Engines write mates and infinities above it, each in its own way.
	maxCentipawns = 30_000
	// maxMateMoves is the farthest mate that a score can state.
	maxMateMoves = 500
	// maxReportedDepth is far above any real search.
	maxReportedDepth = 10_000
)

// absorb takes what an "info" line says into the reply, and skips whatever it
// does not understand. A score that cannot be read still outdates the one before.
func (r *Reply) absorb(info string) { r.absorbWords(strings.Fields(info)) }

// absorbWords also reports whether the line gave a bound that can be read.
func (r *Reply) absorbWords(words []string) (bounded bool) {
	next, previous, bound := *r, "", false
	for _, word := range words {
		if word == "string" {
			break
		}
		if word == "lowerbound" || word == "upperbound" {
			bound = true
			continue
		}
		key := previous
		previous = word
		switch key {
		case "score", "cp":
			next.Score, next.Scored = parseCentipawns(word)
		case "mate":
			next.Score, next.Scored = parseMate(word)
		case "multipv":
			if parseCount(word) > 1 {
				return false
			}
		case "depth":
			next.Depth = max(next.Depth, int(min(parseCount(word), maxReportedDepth)))
		case "nodes":
			next.Nodes = max(next.Nodes, parseCount(word))
		}
	}
	bounded = bound && next.Scored
	if bound {
		next.Score, next.Scored = r.Score, r.Scored
	}
	*r = next
	return bounded
}

// parseCount returns 0 for what is no number.
func parseCount(word string) int64 {
	count, _ := LeadingNumber([]string{word})
	return count
}

// parseCentipawns reads the word after "cp", or after a "score" that names no unit.
// A whole number is in centipawns, the protocol's only measure, but a fraction may be in Pawns.
func parseCentipawns(word string) (eval.Score, bool) {
	value, err := strconv.Atoi(word)
	if err != nil || value < -maxCentipawns || value > maxCentipawns {
		return 0, false
	}
	return eval.Score(value), true
}

func parseMate(word string) (eval.Score, bool) {
	moves, err := strconv.Atoi(word)
	if err != nil || moves < -maxMateMoves || moves > maxMateMoves {
		return 0, false
	}
	return scoreOfMate(moves), true
}

// interpret turns a score as the engine gave it into the mover's, for the move
// that it chose. "mate 0" says that the game is over, and not who has won. Where
// it is not over, that stands only if the move wins at once.
func (e *Engine) interpret(game *rules.Game, move string, score eval.Score) (_ eval.Score, known bool) {
	position := game.Position()
	switch {
	case score == eval.LossIn(0) && game.Outcome().Result == rules.InPlay:
		if winsAtOnce(game, move) {
			return eval.WinIn(1), true
		}
		return 0, false
	case score == eval.LossIn(0) || !e.firstPlayerScores || position.Turn() == rules.First:
		return score, true
	case !score.IsDecisive():
		return -score, true
	}
	// A mate is counted in moves, whose plies depend on who wins.
	moves := (score.Plies() + 1) / 2
	if score > 0 {
		moves = -moves
	}
	return scoreOfMate(moves), true
}

func winsAtOnce(game *rules.Game, text string) bool {
	mover := game.Position().Turn()
	move, err := game.Position().ParseMove(text)
	if err != nil || game.Play(move) != nil {
		return false
	}
	defer game.Undo()
	return game.Outcome().Result == rules.WinFor(mover)
}

// scoreOfMate converts the protocol's mate distance, in the winner's moves.
func scoreOfMate(moves int) eval.Score {
	if moves > 0 {
		return eval.WinIn(2*moves - 1)
	}
	return eval.LossIn(-2 * moves)
}
