package labelled

import (
	"cmp"
	"errors"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// The verdicts of a [ViewCheck]. Callers add the place and the cure. Only the first
// can be cured by reading the scores for another player.
var (
	ErrWrongView = errors.New("the scores have the wrong sign whenever the second player is to move")
	ErrMateView  = errors.New("only the mate scores have the wrong sign, whenever the second player is to move")
	ErrInverted  = errors.New("the scores run against material for both players, so their sign is wrong")
)

const (
	// clearScore is a score, in centipawns, whose sign sound searches seldom dispute.
	clearScore = 150
	// Evidence from games in order is counted in points. A change of sign earns
	// one if the result confirms the first player's score, and three if material does.
	resultPoints, materialPoints, enoughPoints = 1, 3, 24
	// One faulty engine in a large field spoils about this share of the steps.
	rarestFault = 1.0 / 50
	// The first rows that stand alone all vote, and after them one in every few.
	// The stride is odd, so that it meets both players in rows that alternate.
	firstVotes, voteStride = 512, 17
)

// A ViewCheck detects scores that are negated whenever the second player is to
// move, as when White's view is read as the mover's, or the reverse. It also detects mates
// that alone are so, and scores that are all negated. It takes games in order and shuffled
// rows alike. The zero value is ready to use.
type ViewCheck struct {
	last viewedRow
	// A step joins two clear scores of one game, one for each player.
	game, ended stepTally
	// Rows that follow no other of their game vote, by the player to move.
	alone            int
	byResult, byLead [2]agreement
	// secondByLeader splits byLead[rules.Second] by who is ahead.
	secondByLeader [2]agreement

	inversion inversionCheck
	mates     mateCheck
}

type viewedRow struct {
	seen   bool
	input  int
	game   int64
	turn   rules.Side
	score  eval.Score
	sign   int // of a clear score, or 0
	result float32
}

type stepTally struct {
	steps, flips int
	// points confirm the first player's scores where they flip, and doubts contradict them.
	points, doubts int
	endsInFlip     bool
}

func (t stepTally) plus(u stepTally) stepTally {
	return stepTally{
		steps: t.steps + u.steps, flips: t.flips + u.flips,
		points: t.points + u.points, doubts: t.doubts + u.doubts,
	}
}

// Add takes the next row. It reads Input, Game, Position, Score, HasScore and
// Result, which may be 0.5 if it is not known.
func (c *ViewCheck) Add(row *Row) {
	next := viewedRow{seen: true, input: row.Input, game: row.Game, turn: row.Position.Turn(), result: row.Result}
	if row.HasScore {
		next.score, next.sign = row.Score, signBeyond(int(row.Score), clearScore)
	}
	last := c.last
	c.last = next
	switch {
	case !last.seen || last.game != next.game || last.input != next.input:
		c.ended, c.game = c.total(), stepTally{}
		c.inversion.endGame()
		c.vote(row, next.sign)
	case last.turn != next.turn && last.sign != 0 && next.sign != 0:
		c.mates.step(last, next)
		c.inversion.add(row, next.sign, false)
		c.game.steps++
		c.game.endsInFlip = last.sign != next.sign
		if c.game.endsInFlip {
			points := flipPoints(&row.Position, last, next)
			c.game.flips++
			c.game.points += max(points, 0)
			c.game.doubts += max(-points, 0)
		}
	}
}

// flipPoints weighs a change of sign by what confirms the first player's row,
// whose labels are the same in either view. It is negative if that row is wrong too,
// as half are when an evaluation merely overrates having the move.
func flipPoints(position *rules.Position, first, second viewedRow) int {
	if first.turn != rules.First {
		first = second
	}
	outcome := float32(first.sign) * (first.result - 0.5)
	lead := leader(position) * first.sign
	switch {
	case outcome >= 0 && lead > 0:
		return materialPoints
	case outcome <= 0 && lead < 0:
		return -materialPoints
	}
	return resultPoints * cmp.Compare(outcome, 0)
}

func (c *ViewCheck) vote(row *Row, sign int) {
	if sign == 0 {
		return
	}
	turn := row.Position.Turn()
	if row.Score.IsDecisive() {
		c.mates.byResult[turn].add(float32(sign) * (row.Result - 0.5))
	}
	c.alone++
	if c.alone > firstVotes && c.alone%voteStride != 0 {
		return
	}
	c.inversion.add(row, sign, true)
	c.byResult[turn].add(float32(sign) * (row.Result - 0.5))
	lead := leader(&row.Position)
	c.byLead[turn].add(float32(sign * lead))
	if turn == rules.Second {
		ahead := rules.First
		if lead == Favoured(rules.Second) {
			ahead = rules.Second
		}
		c.secondByLeader[ahead].add(float32(sign * lead))
	}
}

// total adds the open game to those that have ended. Two sound engines may disagree
// for a while, so only a game that flips nearly throughout, and to its end, is evidence.
func (c *ViewCheck) total() stepTally {
	const fewestFlips, mostSteps = 4, 0.85
	game := c.game
	if !game.endsInFlip || game.flips < fewestFlips || float64(game.flips) < mostSteps*float64(game.steps) {
		game = stepTally{steps: game.steps}
	}
	return c.ended.plus(game)
}

// Merge adds the evidence of other rows.
func (c *ViewCheck) Merge(other *ViewCheck) {
	c.ended = c.ended.plus(other.total())
	c.inversion.merge(&other.inversion)
	c.mates.merge(&other.mates)
	for side := range c.byResult {
		c.byResult[side] = c.byResult[side].plus(other.byResult[side])
		c.byLead[side] = c.byLead[side].plus(other.byLead[side])
		c.secondByLeader[side] = c.secondByLeader[side].plus(other.secondByLeader[side])
	}
}

// Err returns a verdict if the evidence so far is overwhelming, and else nil.
// It is cheap, and is best asked at the end of each game or batch.
func (c *ViewCheck) Err() error {
	steps := c.total()
	common := float64(steps.flips) >= rarestFault*float64(steps.steps)
	flipping := common && steps.points >= enoughPoints+2*steps.doubts
	// Half-finished exchanges can set material against one leader, but not against both.
	againstLead := splitsBySide(c.byLead) && c.secondByLeader[rules.First].leansAgainst() &&
		c.secondByLeader[rules.Second].leansAgainst()
	// If material sides with the scores, it is the results that are wrong.
	second := c.byLead[rules.Second]
	againstResult := splitsBySide(c.byResult) && second.with <= second.against
	switch {
	case c.inversion.inGames(), c.inversion.inLoneRows() && c.byLead[rules.First].leansAgainst():
		return ErrInverted
	case c.mates.fails(c.byResult):
		return ErrMateView
	case flipping || againstLead || againstResult:
		return ErrWrongView
	}
	return nil
}

func splitsBySide(bySide [2]agreement) bool {
	first, second := bySide[rules.First], bySide[rules.Second]
	return overwhelms(first.with, first.against) && overwhelms(second.against, second.with)
}

// overwhelms reports a majority of two to one that is also four standard deviations from even.
func overwhelms(more, fewer int) bool {
	margin := float64(more - fewer)
	return more > 2*fewer && margin*margin >= 16*float64(more+fewer)
}

func (a agreement) leansAgainst() bool { return a.against > a.with }

// signBeyond returns the sign of x if it is at least limit from zero, and else 0.
func signBeyond(x, limit int) int {
	switch {
	case x >= limit:
		return 1
	case x <= -limit:
		return -1
	}
	return 0
}
