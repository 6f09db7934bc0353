package datasets

import (
	"fmt"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/rules"
)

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

// labelTally counts how often the side that is well ahead in material is also
// the one that the labels favour, by side to move. Labels that are inverted
// contradict it for both sides, and those of the side to move for the second.
type labelTally struct {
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

func (t *labelTally) add(row *Row) {
	t.seen++
	if t.seen > firstLabels && t.seen%labelStride != 0 {
		return
	}
	if row.Game != t.game {
		t.endGame()
		t.game = row.Game
	}
	if lead := float32(signBeyond(materialLead(&row.Position), clearLead)); lead != 0 {
		t.pending[row.Position.Turn()] = labelVote{
			result: lead * (row.Result - 0.5),
			score:  lead * float32(signBeyond(int(row.Score), clearScore)),
		}
	}
}

func (t *labelTally) endGame() {
	for side, vote := range t.pending {
		t.results[side].add(vote.result)
		t.scores[side].add(vote.score)
		if vote.result > 0 {
			t.confirmed.add(vote.score)
		}
	}
	t.pending = [2]labelVote{}
}

func (t *labelTally) merge(other *labelTally) {
	other.endGame()
	t.confirmed = t.confirmed.plus(other.confirmed)
	for side := range t.results {
		t.results[side] = t.results[side].plus(other.results[side])
		t.scores[side] = t.scores[side].plus(other.scores[side])
	}
}

// wrongView returns the fault, if any, that an input's [ViewCheck] has found, with its cure.
func (t *inputTally) wrongView(in *input, options *ReadOptions) error {
	// Spar's own search has the right view, however wildly an untrained network makes it swing.
	isOwn := in.manifest != nil && !in.manifest.Imported && in.manifest.Weights != ""
	if isOwn || t.view.Err() == nil {
		return nil
	}
	return fmt.Errorf("%s: %w; %s", in.name, ErrWrongView, t.scoresCure(in, options))
}

func (t *inputTally) scoresCure(in *input, options *ReadOptions) string {
	const rescore = "spar dataset rescore replaces them"
	switch {
	case in.manifest != nil && in.manifest.Imported:
		return "import them again with --scores-first-player or --scores-side-to-move, or " + rescore
	case in.manifest != nil:
		return rescore + ", and an engine that scores for White needs scores=first-player"
	case t.remarks.MoverScores && options.ScoresFirstPlayer:
		return "if they are the side to move's, leave out --scores-first-player"
	case t.spelledScores && options.ScoresSideToMove:
		return "if they are White's view, say --scores-first-player in place of --scores-side-to-move"
	case t.remarks.MoverScores, t.spelledScores && options.scoresForMover():
		return "if they are White's view, say --scores-first-player"
	case t.spelledScores:
		return "if they are the side to move's, say --scores-side-to-move, or --side-to-move if the results are too"
	}
	return "its format fixes their view, so mend the program that wrote it, or " + rescore
}

// scoresFault judges the scores of a whole input. Evidence short of a [ViewCheck]'s
// makes a file ambiguous, and a flag that states the view then settles it.
func (t *inputTally) scoresFault(in *input, options *ReadOptions) error {
	const confirm = "if they are right as they are read, say "
	stated := in.manifest != nil || options.ScoresFirstPlayer || options.ScoresSideToMove || options.SideToMove
	flag := "--scores-first-player"
	if t.remarks.MoverScores {
		flag = "--scores-side-to-move"
	}
	scores, confirmed := t.labels.scores, t.labels.confirmed
	switch {
	case t.view.Err() != nil:
		return t.wrongView(in, options)
	case stated:
		return nil
	case t.remarks.Colourless && confirmed.against >= enoughLabels+confirmed.with/3:
		return fmt.Errorf("%s: %w, it seems: %d of %d run against both the result and material; %s; %s--scores-side-to-move",
			in.name, ErrWrongView, confirmed.against, confirmed.with+confirmed.against, t.scoresCure(in, options), confirm)
	case isInverted(scores):
		return fmt.Errorf("%s: its scores run against material, as if their sign were wrong; negate them, or %s%s", in.name, confirm, flag)
	case scores[rules.Second].contradicts(), t.remarks.Alternates():
		return fmt.Errorf("%s: %w, it seems; %s; %s%s", in.name, ErrWrongView, t.scoresCure(in, options), confirm, flag)
	}
	return nil
}

// resultsFault is scoresFault for results.
func (t *inputTally) resultsFault(in *input, options *ReadOptions) error {
	const (
		forSecond = "its results run against material when the second player is to move"
		confirm   = "if they are right as they are read, say --results=0,0.5,1"
	)
	results := t.labels.results
	switch overwhelming := splitsBySide(results); {
	case overwhelming && in.manifest != nil && in.manifest.Imported:
		return fmt.Errorf("%s: %s; import them again, with --side-to-move if that was left out", in.name, forSecond)
	case !t.spelledResults:
		return nil
	case overwhelming && options.SideToMove:
		return fmt.Errorf("%s: %s; leave out --side-to-move, or say only --scores-side-to-move", in.name, forSecond)
	case overwhelming:
		return fmt.Errorf("%s: %s; if they are the side to move's, say --side-to-move", in.name, forSecond)
	case options.Results != "":
		return nil
	case isInverted(results):
		return fmt.Errorf("%s: its results run against material; if 0 is a win for the first player, say --results=1,0.5,0; %s", in.name, confirm)
	case results[rules.Second].contradicts() && !options.SideToMove:
		return fmt.Errorf("%s: %s; if they are the side to move's, say --side-to-move; %s", in.name, forSecond, confirm)
	}
	return nil
}

func isInverted(bySide [2]agreement) bool {
	first, second := bySide[rules.First], bySide[rules.Second]
	return first.leansAgainst() && first.plus(second).contradicts()
}

// materialLead is the first player's material minus the second's.
func materialLead(position *rules.Position) (lead int) {
	for square := range position.Occupied().All() {
		piece := position.At(square)
		lead += record.Favoured(piece.Side()) * int(position.Variant().Piece(piece.Kind()).Value)
	}
	return lead
}
