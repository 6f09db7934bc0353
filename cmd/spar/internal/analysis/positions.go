package analysis

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/data/guess"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// GuessVariant returns the game that the first positions of a file fit best, and
// whose moves their tests name, or nil if none fits. If two fit alike it is an error,
// unless one is the favourite, which may be nil.
func GuessVariant(text *textin.Text, favourite *rules.Variant) (*rules.Variant, error) {
	head := text.Head()
	fit := func(variant *rules.Variant) (points int) {
		for record, err := range epd.Records(text.Name, bytes.NewReader(head), variant) {
			if err != nil {
				continue
			}
			points++
			if _, err := newTest(text.Name, record); err == nil {
				points++
			}
		}
		return points
	}
	return guess.Sample{Name: text.Name, Fit: fit, FENs: []string{string(head)}}.Game(favourite)
}

// SearchFile analyses every position of an EPD or FEN file, and hands use the
// results in the file's order, each with its line as the analysis rewrites it.
func (a *Analyst) SearchFile(
	ctx context.Context, text *textin.Text, workers int, use func(found *Position, line string) error,
) error {
	type result struct {
		found *Position
		line  string
	}
	produce := func(emit func(epd.Record) error) error {
		positions := 0
		for record, err := range epd.Records(text.Name, text.Until(ctx), a.Variant) {
			if err == nil {
				err = emit(record)
			}
			if err != nil {
				return err
			}
			positions++
		}
		if positions == 0 {
			return fmt.Errorf("%s: holds no positions", text.Name)
		}
		return nil
	}
	work := func(record epd.Record) (result, error) {
		found, err := a.Search(ctx, rules.NewGame(record.Position), nil)
		if err != nil {
			return result{}, err
		}
		found.annotate(&record)
		return result{found, record.String()}, nil
	}
	return ordered.Run(ctx, workers, produce, work, func(r result) error { return use(r.found, r.line) })
}

// annotate writes the best line into the operations that EPD has for it. A test's
// own bm or am is kept.
func (p *Position) annotate(record *epd.Record) {
	if len(p.Lines) == 0 {
		return
	}
	var line []string
	best, position := p.Lines[0], record.Position
	for _, move := range best.moves {
		line = append(line, position.SAN(move))
		position.Play(move)
	}
	if record.Operands("bm") == nil && record.Operands("am") == nil {
		record.Set("bm", line[0])
	}
	record.Set("ce")
	if best.Score != nil {
		forMover := words.ForFirstPlayer(*best.Score, record.Position.Turn())
		record.Set("ce", strconv.Itoa(centipawnEvaluation(forMover)))
	}
	record.Set("acd", strconv.Itoa(p.Depth))
	record.Set("acn", strconv.FormatInt(p.Nodes, 10))
	record.Set("pv", line...)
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
