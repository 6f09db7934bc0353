package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A test is a position and what a search must find in it.
type test struct {
	id, wanted  string
	position    rules.Position
	best, avoid []rules.Move
	mate        int // in moves; negative if the side to move is mated, and 0 if not asked
}

func newTest(file string, record epd.Record) (t test, err error) {
	t.position = record.Position
	t.id = cmp.Or(strings.Join(record.Operands("id"), " "), fmt.Sprintf("%s:%d", filepath.Base(file), record.Line))
	if outcome := rules.NewGame(t.position).Outcome(); outcome.Result != rules.InPlay {
		return t, fmt.Errorf("the game is already over (%s)", outcome.Termination)
	}
	var wanted []string
	for _, operation := range record.Operations {
		code := strings.ToLower(operation.Code)
		if !slices.Contains(testCodes, code) {
			if err := t.refuseHiddenTest(operation); err != nil {
				return t, err
			}
			continue
		}
		operands := strings.FieldsFunc(strings.Join(operation.Operands, " "), func(r rune) bool {
			return r == ' ' || r == ','
		})
		if len(operands) == 0 {
			return t, fmt.Errorf("%s has nothing to test", code)
		}
		for _, operand := range operands {
			if err := t.require(code, operand); err != nil {
				return t, fmt.Errorf("%s: %w", code, err)
			}
		}
		wanted = append(wanted, code+" "+strings.Join(operands, " "))
	}
	if len(wanted) == 0 {
		return t, errors.New("the line has no bm, am or dm to test")
	}
	t.wanted = strings.Join(wanted, "; ")
	return t, nil
}

// testCodes are the operations that a test consists of. The list is never modified.
var testCodes = []string{"bm", "am", "dm"}

// gluedTest matches a test that has lost the space after its code, or has a sign in front.
var gluedTest = regexp.MustCompile(`^\W*((?i:[bad]m)($|[\W\d])|[bad]m([A-Z]|[a-h][1-9x]))`)

// refuseHiddenTest fails on another operation that may be part of the test, since a
// test that is dropped is passed.
func (t *test) refuseHiddenTest(operation epd.Operation) error {
	if gluedTest.MatchString(operation.Code) {
		return fmt.Errorf("%.20q looks like a test; want the code, a space and its operands", operation.Code)
	}
	if _, err := t.position.ParseSAN(operation.Code); err == nil && len(operation.Operands) == 0 {
		return fmt.Errorf("the move %s belongs to no operation; list a test's moves before its semicolon",
			operation.Code)
	}
	for _, operand := range operation.Operands {
		if strings.Contains(operand, `"`) {
			return fmt.Errorf("%.20s has a stray quote, which may hide a test", operation.Code)
		}
	}
	return nil
}

func (t *test) require(code, operand string) error {
	// Collections of mates write dm 5 as bm #5.
	if moves, isMate := strings.CutPrefix(operand, "#"); code == "dm" || isMate && code == "bm" {
		mate, err := strconv.Atoi(moves)
		switch {
		case err != nil || mate == 0:
			return fmt.Errorf("%q is not a number of moves to mate", operand)
		case t.mate != 0 && mate != t.mate:
			return fmt.Errorf("the line asks for a mate in %d and in %d", t.mate, mate)
		}
		t.mate = mate
		return nil
	}
	move, err := t.position.ParseSAN(operand)
	if code == "bm" {
		t.best = append(t.best, move)
	} else {
		t.avoid = append(t.avoid, move)
	}
	return err
}

func (t *test) isSolvedBy(line Line) bool {
	if move := line.moves[0]; t.best != nil && !slices.Contains(t.best, move) || slices.Contains(t.avoid, move) {
		return false
	}
	if t.mate == 0 || line.Score == nil {
		return t.mate == 0
	}
	score := words.ForFirstPlayer(*line.Score, t.position.Turn())
	// A mate in no plies cannot be true of a position in play.
	if !score.IsDecisive() || score.Plies() == 0 {
		return false
	}
	moves := (score.Plies() + 1) / 2
	return (score > 0) == (t.mate > 0) && moves <= max(t.mate, -t.mate)
}

// A Suite is the tests of some EPD files. All are checked before any is searched.
type Suite struct {
	// SkipInvalid, unless nil, is told of a bad line, which is then left out.
	SkipInvalid func(error)

	tests   []test
	skipped int
}

// Read adds the tests of a file.
func (s *Suite) Read(ctx context.Context, text *textin.Text, variant *rules.Variant) error {
	const mostBadInARow = 1000
	before, skippedBefore, badInARow := len(s.tests), s.skipped, 0
	for record, bad := range epd.Records(text.Name, text.Until(ctx), variant) {
		if bad == nil {
			bad = s.add(text.Name, record)
		}
		badInARow++
		switch {
		case bad == nil:
			badInARow = 0
		case !errors.As(bad, new(*pgn.Error)):
			return bad
		case s.SkipInvalid == nil:
			return fmt.Errorf("%w; --skip-invalid leaves such lines out", bad)
		case badInARow == mostBadInARow:
			return fmt.Errorf("%w (not skipped, since %d lines in a row are invalid)", bad, badInARow)
		default:
			s.skipped++
			s.SkipInvalid(bad)
		}
	}
	switch {
	case len(s.tests) > before:
		return nil
	case s.skipped == skippedBefore:
		return fmt.Errorf("%s: holds no positions", text.Name)
	}
	return fmt.Errorf("%s: holds no valid test of %s", text.Name, variant)
}

func (s *Suite) add(file string, record epd.Record) error {
	t, err := newTest(file, record)
	if err != nil {
		return &pgn.Error{File: file, Line: record.Line, Err: err}
	}
	s.tests = append(s.tests, t)
	return nil
}

// A SuiteResult is how an engine fared.
type SuiteResult struct {
	Variant   string `json:"variant"`
	Positions int    `json:"positions"`
	Solved    int    `json:"solved"`
	// Failed has the ids of the other tests. One without an id goes by its file and line.
	Failed  []string `json:"failed"`
	Skipped int      `json:"skipped"`
	Nodes   int64    `json:"nodes"`
	Seconds float64  `json:"seconds"`
	Results []Answer `json:"results"`
}

// An Answer is what an engine found in one test.
type Answer struct {
	ID     string      `json:"id"`
	FEN    string      `json:"fen"`
	Wanted string      `json:"wanted"`
	Solved bool        `json:"solved"`
	Move   string      `json:"move"`
	SAN    string      `json:"san"`
	Score  *eval.Score `json:"score"`
	Depth  int         `json:"depth"`
	Nodes  int64       `json:"nodes"`
}

// Run searches every test.
func (s *Suite) Run(
	ctx context.Context, analyst *Analyst, workers int, progress func(done, total int64),
) (SuiteResult, error) {
	result, started := SuiteResult{
		Variant: analyst.Variant.String(), Failed: []string{}, Skipped: s.skipped,
	}, time.Now()
	produce := func(emit func(test) error) error { return ordered.EmitAll(slices.Values(s.tests), emit) }
	work := func(t test) (Answer, error) {
		found, err := analyst.Search(ctx, rules.NewGame(t.position), nil)
		if err != nil {
			return Answer{}, err
		}
		line := found.Lines[0]
		return Answer{
			ID: t.id, FEN: found.FEN, Wanted: t.wanted, Solved: t.isSolvedBy(line),
			Move: line.Move, SAN: t.position.SAN(line.moves[0]), Score: line.Score, Depth: found.Depth,
			Nodes: found.Nodes,
		}, nil
	}
	err := ordered.Run(ctx, workers, produce, work, func(answer Answer) error {
		if answer.Solved {
			result.Solved++
		} else {
			result.Failed = append(result.Failed, answer.ID)
		}
		result.Positions++
		result.Nodes += answer.Nodes
		result.Results = append(result.Results, answer)
		progress(int64(result.Positions), int64(len(s.tests)))
		return nil
	})
	result.Seconds = time.Since(started).Seconds()
	return result, err
}

// Print writes the failed tests and the count.
func (r SuiteResult) Print(w io.Writer) {
	table := report.NewTable("Failed", "Wanted", "Found", "Score", "Depth")
	for _, answer := range r.Results {
		if !answer.Solved {
			table.Add(answer.ID, answer.Wanted, answer.SAN, scoreText(answer.Score), strconv.Itoa(answer.Depth))
		}
	}
	if len(table.Rows) > 0 {
		fmt.Fprintln(w, table)
	}
	fmt.Fprintf(w, "Solved %s of %s (%s) in %s.\n", units.Count(r.Solved), units.Count(r.Positions),
		units.Percent(float64(r.Solved)/float64(r.Positions)), units.Seconds(r.Seconds))
}
