package foreign

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// firstPlyTag is the PGN tag for the opening plies that an export leaves out.
const firstPlyTag = "FirstPly"

// gameBatch is games of PGN.
type gameBatch struct {
	name  string
	first int64
	games []readGame
	rows  int64
	bad   int

	scoresOnly, scoresFirstPlayer bool
}

// readGame is a game or the reason that it could not be read.
type readGame struct {
	*pgn.Game
	err error
}

func (s *Splitter) splitPGN(text *textin.Text) error {
	newBatch := func() *gameBatch {
		return &gameBatch{
			name: text.Name, first: s.next, scoresOnly: s.ScoresOnly, scoresFirstPlayer: s.ScoresFirstPlayer,
		}
	}
	b := newBatch()
	var fault error // of the whole file
	for game, err := range pgn.Games(text.Name, text, pgn.Options{Variant: s.Variant, SkipVariations: true}) {
		if err != nil && !errors.As(err, new(*pgn.Error)) {
			fault = err
			break
		}
		b.add(game, err)
		if b.rows >= BatchRows || len(b.games) >= BatchRows || b.bad >= maxBadGames {
			if err := s.emit(b); err != nil {
				return err
			}
			b = newBatch()
		}
	}
	if err := s.emit(b); err != nil {
		return err
	}
	return fault
}

func (b *gameBatch) add(game *pgn.Game, err error) {
	b.games = append(b.games, readGame{game, err})
	if err == nil {
		b.rows += int64(rowsOf(game))
	} else {
		b.bad++
	}
}

// rowsOf counts a row for each move. A set-up position with no moves is a
// labelled position too, which a forfeit from the usual start is not.
func rowsOf(game *pgn.Game) int {
	if len(game.Moves) == 0 && (game.Tags.Get("FEN") != "" || game.Tags.Get(firstPlyTag) != "") {
		return 1
	}
	return len(game.Moves)
}

func (b *gameBatch) Size() (games, positions int64) { return int64(len(b.games)), b.rows }
func (b *gameBatch) FENs(*rules.Variant) []string   { return nil }

func (b *gameBatch) Variant() *rules.Variant {
	for _, game := range b.games {
		if game.err == nil {
			return game.Start.Variant()
		}
	}
	return nil
}

func (b *gameBatch) Decode(_ *rules.Variant, sink Sink) error {
	for i, game := range b.games {
		err := game.err
		if err == nil {
			err = b.decodeGame(game.Game, b.first+int64(i), sink)
			if err != nil {
				err = &pgn.Error{File: b.name, Line: game.Line, Err: err}
			}
		}
		if err != nil {
			if err := sink.Reject(err); err != nil {
				return err
			}
		}
	}
	return nil
}

// decodeGame decodes the main line of a game.
func (b *gameBatch) decodeGame(game *pgn.Game, number int64, sink Sink) error {
	if game.Result == rules.InPlay && !b.scoresOnly {
		return errors.New("the game has no result to label its positions with")
	}
	replayed, err := game.Replay()
	if err != nil {
		return err
	}
	row := &labelled.Row{Game: number, Position: game.Start, Result: float32(game.Result.Score())}
	row.Termination, err = ruledEnding(replayed, game.Result)
	switch {
	case err != nil:
		return err
	case row.Termination != rules.Unknown:
	case isForfeit(game) && !b.scoresOnly:
		sink.Remarks().Forfeits++
		return nil
	default:
		row.Termination = statedEnding(game)
	}
	firstPly, _ := strconv.ParseUint(game.Tags.Get(firstPlyTag), 10, 31)
	scores := b.scoresOf(game, sink.Remarks())
	for i := range rowsOf(game) {
		row.Ply, row.Move = int(firstPly)+i, rules.NoMove
		row.Score, row.HasScore = scores[i].Score, scores[i].known
		if i > 0 {
			row.Position.Play(game.Moves[i-1].Move)
		}
		if i < len(game.Moves) {
			row.Move = game.Moves[i].Move
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return nil
}

func statedEnding(game *pgn.Game) rules.Termination {
	switch tag := game.Tags.Get("Termination"); {
	case !strings.EqualFold(tag, "adjudication"):
		return record.ParseTermination(tag, game.Start.Variant())
	case game.Result == rules.Draw:
		return rules.AdjudicatedDraw
	default:
		return rules.AdjudicatedWin
	}
}

// What runners and servers call a forfeit, in a tag or in the last comment.
var (
	forfeitTag = regexp.MustCompile(
		`(?i)forfeit|time ?out|on time|illegal|abandon|stall|disconnect|crash|infraction`)
	forfeitComment = regexp.MustCompile(
		`(?i)forfeits|(loses|lost|wins|won) on time|an illegal move|disconnects|connection stalls|by timeout`)
)

// isForfeit reports whether a game ended for a reason that is not on its board.
func isForfeit(game *pgn.Game) bool {
	last := game.Comment
	if len(game.Moves) > 0 {
		last = game.Moves[len(game.Moves)-1].Comment
	}
	tags := game.Tags.Get("Termination") + " " + game.Tags.Get("TerminationDetails")
	return forfeitTag.MatchString(tags) || forfeitComment.MatchString(last)
}

// A knownScore is the first player's.
type knownScore struct {
	eval.Score
	known bool
}

// The spellings of a score that are White's by definition. That of [%eval] is for
// the position after its move, and is in centipawns if it is whole and has a depth.
var (
	evalTag   = regexp.MustCompile(`\[% ?eval ([^\s,\]]+) ?(, ?\d+)?`)
	whiteView = regexp.MustCompile(`\bwv ?= ?([+-]?M?#?[+-]?[\d.]+)`)
)

// scoresOf gives the score of each position of a game, the last included.
func (b *gameBatch) scoresOf(game *pgn.Game, remarks *Remarks) []knownScore {
	scores := make([]knownScore, len(game.Moves)+1)
	mover := labelled.Favoured(game.Start.Turn())
	scores[0] = taggedScore(game.Comment, mover)
	var signs signChanges
	for i, move := range game.Moves {
		var searched knownScore
		if evaluation, ok := pgn.ParseEvaluation(move.Comment); ok {
			searched = knownScore{eval.Score(evaluation.Score), true}
			if !b.scoresFirstPlayer {
				searched.Score *= eval.Score(mover)
			}
			signs.see(i, searched.Score)
			remarks.MoverScores = true
		} else if match := whiteView.FindStringSubmatch(move.Comment); match != nil {
			searched = pawnsOrMate(match[1], mover)
		}
		mover = -mover
		scores[i], scores[i+1] = cmp.Or(searched, scores[i]), taggedScore(move.Comment, mover)
		if searched.known || scores[i+1].known {
			remarks.scored++
		} else if move.Comment != "" && !strings.EqualFold(move.Comment, "book") {
			remarks.unscored++
		}
	}
	remarks.steps += signs.steps
	// Where pieces are a burden, sound engines may disagree throughout on who is ahead.
	if signs.flipsThroughout() && !game.Start.Variant().Info().Misere {
		remarks.flips += signs.flips
	}
	return scores
}

func taggedScore(comment string, mover int) knownScore {
	if !strings.Contains(comment, "eval") {
		return knownScore{}
	}
	match := evalTag.FindStringSubmatch(comment)
	if match == nil {
		return knownScore{}
	}
	if centipawns, err := strconv.ParseInt(match[1], 10, 16); err == nil && match[2] != "" {
		score, known := record.FromWide(int16(centipawns))
		return knownScore{score, known}
	}
	return pawnsOrMate(match[1], mover)
}

func pawnsOrMate(text string, mover int) knownScore {
	if pawns, ok := record.Number(record.Field(text)); ok {
		return knownScore{record.FromPawns(pawns), true}
	}
	score, ok := record.ParseMate(text, mover)
	return knownScore{score, ok}
}

// signChanges counts the steps from one clear score of a game to the next ply's, and
// those that change sign. Scores that are read for the wrong side change at each.
type signChanges struct {
	steps, flips int64
	lastPly      int
	last         eval.Score
}

func (s *signChanges) see(ply int, score eval.Score) {
	const clearScore = 80
	if max(score, -score) < clearScore {
		return
	}
	if s.last != 0 && ply == s.lastPly+1 {
		s.steps++
		if (score < 0) != (s.last < 0) {
			s.flips++
		}
	}
	s.last, s.lastPly = score, ply
}

func (s *signChanges) flipsThroughout() bool {
	const fewestFlips, mostSteps = 3, 0.85
	return s.flips >= fewestFlips && float64(s.flips) >= mostSteps*float64(s.steps)
}

// Remarks counts what a file shows beside its rows.
type Remarks struct {
	// Forfeits counts the games that were left out.
	Forfeits int64
	// MoverScores says that its format has scores for the side to move.
	MoverScores bool
	// Colourless says that its format shows every position with the first player to move.
	Colourless       bool
	scored, unscored int64 // comments
	steps, flips     int64 // flips only in the games that mostly flip
}

// Add adds the counts of another batch.
func (r *Remarks) Add(other Remarks) {
	r.Forfeits += other.Forfeits
	r.MoverScores, r.Colourless = r.MoverScores || other.MoverScores, r.Colourless || other.Colourless
	r.scored, r.unscored = r.scored+other.scored, r.unscored+other.unscored
	r.steps, r.flips = r.steps+other.steps, r.flips+other.flips
}

// Alternates reports whether, in a fair share of the games, the scores change sign at nearly every move.
func (r *Remarks) Alternates() bool { return 20*r.flips > r.steps }

// Warnings words the counts of a whole input.
func (r *Remarks) Warnings() (warnings []string) {
	if r.Forfeits > 0 {
		const forfeits = "games left out as forfeits, whose results say nothing of their positions: %d"
		warnings = append(warnings, fmt.Sprintf(forfeits, r.Forfeits))
	}
	if r.unscored > 10*r.scored {
		const unscored = "%d of its %d comments hold no score in a form that Spar knows, " +
			"such as {+0.35/12} or {[%%eval 0.35]}"
		warnings = append(warnings, fmt.Sprintf(unscored, r.unscored, r.unscored+r.scored))
	}
	return warnings
}

func appendPGN(b []byte, run []labelled.Row) ([]byte, error) {
	first := &run[0]
	result, ok := labelled.Outcome(first.Result)
	if !ok {
		return b, fmt.Errorf("it has the result %v, which PGN cannot hold; export it as text or csv", first.Result)
	}
	game := pgn.NewGame(first.Position, nil, result)
	game.Tags.Set("Round", strconv.FormatInt(exportedGame(first), 10))
	game.Tags.Set("Termination", string(first.Termination))
	game.Tags.Set(firstPlyTag, strconv.Itoa(first.Ply))
	for i := range run {
		row := &run[i]
		if row.Move == rules.NoMove {
			break
		}
		move := pgn.Move{Move: row.Move}
		if row.HasScore {
			move.Comment = pgn.Evaluation{Score: int32(labelled.ForMover(row.Score, &row.Position))}.String()
		}
		game.Moves = append(game.Moves, move)
	}
	text := bytes.NewBuffer(b)
	err := pgn.Write(text, game)
	return text.Bytes(), err
}
