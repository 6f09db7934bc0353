package labelled

import "github.com/sparchess/spar/rules"

const (
	// The first rows of a batch are all held against their material, which is
	// enough for a small file, and after them one in every few. The stride is odd,
	// so that it meets both players in rows that alternate.
	firstLabels, labelStride = 128, 17
	// clearLead is a material lead, in centipawns, that usually wins.
	clearLead = 200
	// enoughLabels is how many labels must contradict before they are doubted.
	enoughLabels = 5
)

// A MaterialCheck counts how often the side that is well ahead in material is also
// the one that the labels favour, by side to move. Labels that are inverted
// contradict it for both sides, and those of the side to move for the second.
type MaterialCheck struct {
	seen            int
	results, scores [2]agreement
	// confirmed holds the scores of rows whose result agrees with their material.
	confirmed agreement

	// The rows of a game are alike, so only its last for each side counts.
	game    int64
	pending [2]labelVote
}

// A labelVote is positive for a label that favours the side that is ahead.
type labelVote struct{ result, score float32 }

type agreement struct{ with, against int }

func (a *agreement) add(product float32) {
	switch {
	case product > 0:
		a.with++
	case product < 0:
		a.against++
	}
}

func (a agreement) plus(b agreement) agreement {
	return agreement{a.with + b.with, a.against + b.against}
}

func (a agreement) contradicts() bool { return a.against >= enoughLabels+2*a.with }

// Add takes the next row.
func (t *MaterialCheck) Add(row *Row) {
	t.seen++
	if t.seen > firstLabels && t.seen%labelStride != 0 || winsBySacrifice(row.Position.Variant()) {
		return
	}
	if row.Game != t.game {
		t.endGame()
		t.game = row.Game
	}
	if lead := float32(leader(&row.Position)); lead != 0 {
		t.pending[row.Position.Turn()] = labelVote{
			result: lead * (row.Result - 0.5),
			score:  lead * float32(signBeyond(int(row.Score), clearScore)),
		}
	}
}

// winsBySacrifice reports a game whose winner is often behind in material at the end.
func winsBySacrifice(variant *rules.Variant) bool {
	info := variant.Info()
	return info.Hands || info.Checks > 0 || info.Explosive || info.Compulsory || !info.BuiltIn && info.GoalEnding != ""
}

func (t *MaterialCheck) endGame() {
	for side, vote := range t.pending {
		t.results[side].add(vote.result)
		t.scores[side].add(vote.score)
		if vote.result > 0 {
			t.confirmed.add(vote.score)
		}
	}
	t.pending = [2]labelVote{}
}

// Merge adds the evidence of other rows.
func (t *MaterialCheck) Merge(other *MaterialCheck) {
	other.endGame()
	t.confirmed = t.confirmed.plus(other.confirmed)
	for side := range t.results {
		t.results[side] = t.results[side].plus(other.results[side])
		t.scores[side] = t.scores[side].plus(other.scores[side])
	}
}

// A Doubt is what material says of a kind of label.
type Doubt int

// The doubts. A label with any but the last may still be right.
const (
	NoDoubt Doubt = iota
	// Inverted labels run against material for both players.
	Inverted
	// PerhapsForMover labels run against it when the second player is to move.
	PerhapsForMover
	// ForMoverBeyondDoubt labels do so overwhelmingly, and agree with it for the first.
	ForMoverBeyondDoubt
)

// Scores judges the scores. Certainty about them is left to a [ViewCheck].
func (t *MaterialCheck) Scores() Doubt { return doubtOf(t.scores) }

// Results judges the results.
func (t *MaterialCheck) Results() Doubt {
	if splitsBySide(t.results) {
		return ForMoverBeyondDoubt
	}
	return doubtOf(t.results)
}

func doubtOf(bySide [2]agreement) Doubt {
	first, second := bySide[rules.First], bySide[rules.Second]
	switch {
	case first.leansAgainst() && first.plus(second).contradicts():
		return Inverted
	case second.contradicts():
		return PerhapsForMover
	}
	return NoDoubt
}

// LoneScores counts the scores that run against a result and material that agree, out of
// all such rows, and reports whether they are too many. It needs no side to move.
func (t *MaterialCheck) LoneScores() (against, all int, tooMany bool) {
	c := t.confirmed
	return c.against, c.with + c.against, c.against >= enoughLabels+c.with/3
}
