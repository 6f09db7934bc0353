package datasets

import (
	"errors"
	"fmt"

	"github.com/sparchess/spar/internal/data/labelled"
)

// ErrWrongView is the fault of scores that are for the wrong player.
var ErrWrongView = labelled.ErrWrongView

const rescore = "spar dataset rescore replaces them"

// wrongView returns the fault, if any, that an input's view check has found, with its cure.
func (t *inputTally) wrongView(in *input, options *ReadOptions) error {
	// Spar's own search has the right view, however wildly an untrained network makes it swing.
	isOwn := in.manifest != nil && !in.manifest.Imported && in.manifest.Weights != ""
	verdict := t.view.Err()
	switch {
	case isOwn || verdict == nil:
		return nil
	case errors.Is(verdict, ErrWrongView):
		return fmt.Errorf("%s: %w; %s", in.name, verdict, t.scoresCure(in, options))
	}
	return fmt.Errorf("%s: %w; mend the program that gave them, or %s", in.name, verdict, rescore)
}

func (t *inputTally) scoresCure(in *input, options *ReadOptions) string {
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

// scoresFault judges the scores of a whole input. Evidence short of the view check's
// makes a file ambiguous, and a flag that states the view then settles it.
func (t *inputTally) scoresFault(in *input, options *ReadOptions) error {
	if t.view.Err() != nil {
		return t.wrongView(in, options)
	}
	if in.manifest != nil || options.ScoresFirstPlayer || options.ScoresSideToMove || options.SideToMove {
		return nil
	}
	const ifRight = "if they are right as they are read, say "
	confirm := ifRight + "--scores-first-player"
	if t.remarks.MoverScores {
		confirm = ifRight + "--scores-side-to-move"
	}
	cure, doubt := t.scoresCure(in, options), t.labels.Scores()
	against, all, tooMany := t.labels.LoneScores()
	switch {
	case t.remarks.Colourless && tooMany:
		return fmt.Errorf("%s: %w, it seems: %d of %d run against both the result and material; %s; %s",
			in.name, ErrWrongView, against, all, cure, ifRight+"--scores-side-to-move")
	case doubt == labelled.Inverted:
		return fmt.Errorf("%s: its scores run against material, as if their sign were wrong; negate them, or %s",
			in.name, confirm)
	case doubt == labelled.PerhapsForMover, t.remarks.Alternates():
		return fmt.Errorf("%s: %w, it seems; %s; %s", in.name, ErrWrongView, cure, confirm)
	}
	return nil
}

// resultsFault is scoresFault for results.
func (t *inputTally) resultsFault(in *input, options *ReadOptions) error {
	const (
		forSecond = "its results run against material when the second player is to move"
		inverted  = "its results run against material; if 0 is a win for the first player, say --results=1,0.5,0"
		ifMovers  = "if they are the side to move's, say --side-to-move"
		confirm   = "if they are right as they are read, say --results=0,0.5,1"
	)
	doubt := t.labels.Results()
	certain := doubt == labelled.ForMoverBeyondDoubt
	switch {
	case certain && in.manifest != nil && in.manifest.Imported:
		return fmt.Errorf("%s: %s; import them again, with --side-to-move if that was left out", in.name, forSecond)
	case !t.spelledResults:
		return nil
	case certain && options.SideToMove:
		return fmt.Errorf("%s: %s; leave out --side-to-move, or say only --scores-side-to-move", in.name, forSecond)
	case certain:
		return fmt.Errorf("%s: %s; %s", in.name, forSecond, ifMovers)
	case options.Results != "":
		return nil
	case doubt == labelled.Inverted:
		return fmt.Errorf("%s: %s; %s", in.name, inverted, confirm)
	case doubt == labelled.PerhapsForMover && !options.SideToMove:
		return fmt.Errorf("%s: %s; %s; %s", in.name, forSecond, ifMovers, confirm)
	}
	return nil
}
