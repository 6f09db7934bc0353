package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/setting"
)

// A Scale is the numbers that a file gives to a loss, a draw and a win.
type Scale struct{ Loss, Draw, Win float64 }

// ParseScale reads a scale such as "-1,0,1". The empty one is 0,0.5,1.
func ParseScale(text string) (Scale, error) {
	var points []float64
	for field := range strings.SplitSeq(cmp.Or(text, "0,0.5,1"), ",") {
		x, ok := Number(Field(field))
		if !ok {
			points = nil
			break
		}
		points = append(points, x)
	}
	if len(points) != 3 || (points[1]-points[0])*(points[2]-points[1]) <= 0 {
		const wanted = "the numbers of a loss, a draw and a win, such as 0,1,2 or -1,0,1"
		return Scale{}, setting.Invalid("results", "is %s, want %s", Quote(text), wanted)
	}
	return Scale{points[0], points[1], points[2]}, nil
}

// A ScaleError is a label that may be sound on another scale, in which case the
// labels that were accepted are wrong too.
type ScaleError struct {
	Column  Column
	message string
}

func (e *ScaleError) Error() string { return e.message }

// GameResult reads a result as a scoresheet has it.
func GameResult(text string) (float32, bool) {
	switch strings.Replace(strings.Replace(strings.Trim(text, `"[] `), "–", "-", 1), " - ", "-", 1) {
	case "1-0":
		return 1, true
	case "0-1":
		return 0, true
	case "1/2-1/2", "½-½", "0.5-0.5", "1/2", "½":
		return 0.5, true
	}
	return 0, false
}

// ParseResult reads a label as a share of the point. It is certain if its spelling
// rules out the other scales that people use.
func (s Scale) ParseResult(cell table.Cell) (share float32, certain bool, err error) {
	if cell.Kind == table.Null {
		return 0, false, errors.New("the result is missing")
	}
	if share, ok := GameResult(cell.Text); ok {
		return share, true, nil
	}
	cell.Text = strings.Trim(cell.Text, `"[] `)
	x, isNumber := Number(cell)
	end := s.Win
	if (x-s.Draw)*(s.Win-s.Draw) < 0 {
		end = s.Loss
	}
	towardsEnd := (x - s.Draw) / (end - s.Draw)
	if isNumber && towardsEnd <= 1 {
		if end == s.Loss {
			towardsEnd = -towardsEnd
		}
		return float32(0.5 + towardsEnd/2), x != math.Trunc(x), nil
	}
	message := fmt.Sprintf("result is %s, want 1-0, 1/2-1/2, 0-1 or a number from %v to %v",
		Quote(cell.String()), s.Loss, s.Win)
	if !isNumber {
		return 0, false, errors.New(message)
	}
	return 0, false, &ScaleError{Result, message + "; " + scaleAdvice(x)}
}

func scaleAdvice(x float64) string {
	const advice = "if a loss, a draw and a win are %s, say --results=%[1]s"
	switch {
	case x == 2:
		return fmt.Sprintf(advice, "0,1,2")
	case -1 <= x && x < 0:
		return fmt.Sprintf(advice, "-1,0,1")
	case x == 50 || x == 100:
		return fmt.Sprintf(advice, "0,50,100") + ", or if these are scores, --scores-only"
	}
	return "if it is a score, say --scores-only, or name the scale with --results=LOSS,DRAW,WIN"
}

// mateScore is a mate in so many moves, as people and engines write it.
var mateScore = regexp.MustCompile(`^(?i)([+-]?)(?:#|mate|m) ?([+-]?)(\d{1,4})$`)

// ParseScore reads a score, or else the number of moves to mate. moverFavoured is
// the sign that a score has when it favours the side to move.
func ParseScore(score, mate table.Cell, inPawns bool, moverFavoured int) (_ eval.Score, known bool, _ error) {
	x, isNumber := Number(score)
	switch moves, mates := Number(mate); {
	case mates && (score.Kind == table.Null || isNumber && x == 0 && moves != 0):
		distance := int(min(math.Abs(moves), farthestMate))
		winner := cmp.Or(cmp.Compare(moves, 0), -moverFavoured) // in 0 moves, the side to move is mated
		return MateIn(distance, winner, moverFavoured), true, nil
	case score.Kind == table.Null, isNoScore(x):
		return 0, false, nil
	case isNumber && inPawns:
		return FromPawns(x), true, nil
	case !isNumber:
		if score, ok := ParseMate(score.Text, moverFavoured); ok {
			return score, true, nil
		}
	}
	whole, err := ParseWhole(Score, score, -WideMate, WideMate)
	if err != nil && isNumber && x != math.Trunc(x) {
		err = &ScaleError{Score, err.Error() + "; if scores are in pawns, say --scores-in-pawns"}
	}
	parsed, known := FromWide(int16(whole))
	return parsed, known, err
}

// ParseMate reads a score such as #+3 or -M2, which counts moves.
func ParseMate(text string, moverFavoured int) (eval.Score, bool) {
	match := mateScore.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	moves, _ := strconv.Atoi(match[3])
	switch sign := match[1] + match[2]; {
	case sign == "" && moves == 0:
		return MateIn(0, -moverFavoured, moverFavoured), true
	case strings.Contains(sign, "-"):
		return MateIn(moves, -1, moverFavoured), true
	}
	return MateIn(moves, 1, moverFavoured), true
}

// farthestMate keeps a distance among the scores of forced wins.
const farthestMate = 1000

// MateIn gives the score, with the given sign, of a mate in so many moves.
func MateIn(moves, sign, moverFavoured int) eval.Score {
	plies := 2 * moves
	if sign == moverFavoured {
		plies--
	}
	return eval.Score(sign) * eval.WinIn(min(max(plies, 0), farthestMate))
}

// FromPawns converts a score that is no forced win.
func FromPawns(pawns float64) eval.Score {
	const limit = float64(eval.Mate - farthestMate - 1)
	return eval.Score(math.Round(min(max(100*pawns, -limit), limit)))
}

const (
	// WideMate is the score of a game won now, for EPD and others that use all 16 bits.
	WideMate = math.MaxInt16
	// noScore is how Stockfish writes that it has none, and infinite that a search was cut off.
	noScore, infinite = 32002, 32001
	// FarthestWide is the longest forced win, in plies, that can count down from WideMate.
	FarthestWide = WideMate - noScore - 1
)

func isNoScore(x float64) bool { return math.Abs(x) == noScore || math.Abs(x) == infinite }

// FromWide converts a score whose forced wins may count down from [WideMate].
func FromWide(score int16) (_ eval.Score, known bool) {
	switch wide := eval.Score(score); {
	case isNoScore(float64(score)), score == math.MinInt16:
		return 0, false
	case wide > eval.Mate:
		return eval.WinIn(int(WideMate - wide)), true
	case wide < -eval.Mate:
		return eval.LossIn(int(WideMate + wide)), true
	default:
		return wide, true
	}
}
