package analysis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// HoldsPositions reports whether a file is a list of positions, and not of games.
func HoldsPositions(text *textin.Text) bool {
	head, _ := text.Peek(text.Size()) // a short file is all head
	return !pgn.Detect(head, text.Ext) && (text.Ext == ".epd" || bytes.Contains(head, []byte("/")))
}

// GuessVariant returns the game that the first positions of a file fit best, and
// whose moves their tests name, or nil if none fits. If two fit alike it is an error,
// unless one is the favourite, which may be nil.
func GuessVariant(text *textin.Text, favourite *rules.Variant) (*rules.Variant, error) {
	head, _ := text.Peek(text.Size()) // a short file is all head
	fit := func(variant *rules.Variant) (points int) {
		_ = eachPosition(text.Name, bytes.NewReader(head), variant, func(epd pgn.EPD, bad error) error {
			if bad == nil {
				points++
				if _, err := newTest(text.Name, epd); err == nil {
					points++
				}
			}
			return nil
		})
		return points
	}
	best, rival := rules.Guess(fit, string(head))
	switch {
	case best == nil:
		if example := rules.GuessExample(fit); example != nil {
			return nil, fmt.Errorf("%s is of no built-in game; name its game, as with --variant %s", text.Name, example)
		}
		return nil, nil
	case rival == nil:
		return best, nil
	case favourite == best, favourite == rival:
		return favourite, nil
	}
	return nil, fmt.Errorf("%s names no game, and fits two; say --variant %s or --variant %s", text.Name, rival, best)
}

// eachPosition calls use with each position of a file, or with what is wrong with its line.
func eachPosition(name string, r io.Reader, variant *rules.Variant, use func(epd pgn.EPD, bad error) error) error {
	reader := pgn.NewEPDReader(name, r, variant)
	for lines := 0; ; lines++ {
		epd, err := reader.Read()
		switch _, oneLine := errors.AsType[*pgn.Error](err); {
		case errors.Is(err, io.EOF) && lines == 0:
			return fmt.Errorf("%s: holds no positions", name)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !oneLine:
			return err
		}
		if err := use(epd, err); err != nil {
			return err
		}
	}
}

// SearchFile analyses every position of an EPD or FEN file, and hands use the
// results in the file's order, each with its line as the analysis rewrites it.
func (a *Analyst) SearchFile(ctx context.Context, text *textin.Text, workers int, use func(found *Position, line string) error) error {
	type result struct {
		found *Position
		line  string
	}
	produce := func(emit func(pgn.EPD) error) error {
		return eachPosition(text.Name, text.Until(ctx), a.Variant, func(epd pgn.EPD, bad error) error {
			if bad != nil {
				return bad
			}
			return emit(epd)
		})
	}
	work := func(epd pgn.EPD) (result, error) {
		found, err := a.Search(ctx, rules.NewGame(epd.Position), nil)
		if err != nil {
			return result{}, err
		}
		found.annotate(&epd)
		return result{found, epd.String()}, nil
	}
	var view datasets.ViewCheck
	row := datasets.Row{HasScore: true, Result: float32(rules.InPlay.Score())}
	return ordered.Run(ctx, workers, produce, work, func(r result) error {
		if lines := r.found.Lines; len(lines) > 0 && lines[0].Score != nil {
			row.Game++
			row.Position, row.Score = *r.found.game.Position(), *lines[0].Score
			view.Add(&row)
		}
		if err := a.checkView(&view); err != nil {
			return err
		}
		return use(r.found, r.line)
	})
}

// annotate writes the best line into the operations that EPD has for it. A test's
// own bm or am is kept.
func (p *Position) annotate(epd *pgn.EPD) {
	if len(p.Lines) == 0 {
		return
	}
	set := func(code string, operands ...string) {
		epd.Operations = slices.DeleteFunc(epd.Operations, func(o pgn.Operation) bool { return strings.EqualFold(o.Code, code) })
		if len(operands) > 0 {
			epd.Operations = append(epd.Operations, pgn.Operation{Code: code, Operands: operands})
		}
	}
	var line []string
	best, position := p.Lines[0], epd.Position
	for _, move := range best.moves {
		line = append(line, position.SAN(move))
		position.Play(move)
	}
	if epd.Operands("bm") == nil && epd.Operands("am") == nil {
		set("bm", line[0])
	}
	set("ce")
	if best.Score != nil {
		set("ce", strconv.Itoa(centipawnEvaluation(report.ForFirstPlayer(*best.Score, epd.Position.Turn()))))
	}
	set("acd", strconv.Itoa(p.Depth))
	set("acn", strconv.FormatInt(p.Nodes, 10))
	set("pv", line...)
}

// centipawnEvaluation writes a mate as EPD's standard does.
func centipawnEvaluation(score eval.Score) int {
	// Farther off, a mate would read as 32002, which means no score, or as a near one of Spar's.
	const mate, farthest = 32767, 764
	switch {
	case !score.IsDecisive():
		return int(score)
	case score < 0:
		return min(score.Plies(), farthest) - mate
	}
	return mate - min(score.Plies(), farthest)
}
