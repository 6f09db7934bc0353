package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sparchess/spar/internal/data/guess"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// ErrLinesOfGames is the error of a [Batch] that wants several lines, and meets games.
var ErrLinesOfGames = errors.New("several lines are for positions, not for games")

// A Batch analyses files into one output. They all hold games, or all hold positions.
type Batch struct {
	// Variant is that of games without a Variant tag; nil means chess.
	Variant *rules.Variant
	// ForGame returns the engine for a game's variant, and ForPositions that for a file of positions.
	ForGame      func(*rules.Variant) (*Analyst, error)
	ForPositions func(*textin.Text) (*Analyst, error)
	// Lines is how many lines to find for a position, if more than one.
	Lines   int
	Workers int
	// Keep keeps each position's analysis in Results.
	Keep     bool
	Progress func(done, total int64)

	// Positions counts those that have been analysed.
	Positions int64
	Results   []*Position

	annotator *Annotator
	ofLines   *Analyst
	analysts  map[*rules.Variant]*Analyst
}

// Add analyses a file, and writes it to out with its analysis.
func (b *Batch) Add(ctx context.Context, text *textin.Text, out io.Writer) error {
	switch positions := guess.HoldsPositions(text); {
	case positions && b.annotator != nil, !positions && b.ofLines != nil:
		return fmt.Errorf("%s: games and positions cannot share one output; analyze them apart", text.Name)
	case positions:
		return b.addPositions(ctx, text, out)
	case b.Lines > 0:
		return ErrLinesOfGames
	case b.annotator == nil:
		b.analysts = map[*rules.Variant]*Analyst{}
		b.annotator = &Annotator{
			Variant: b.Variant, Analyst: b.analystOf, Workers: b.Workers, Progress: b.Progress, Out: out,
		}
	}
	return b.annotator.Annotate(ctx, text)
}

func (b *Batch) addPositions(ctx context.Context, text *textin.Text, out io.Writer) error {
	if b.ofLines == nil {
		analyst, err := b.ForPositions(text)
		if err != nil {
			return err
		}
		analyst.Lines, b.ofLines = b.Lines, analyst
	}
	return b.ofLines.SearchFile(ctx, text, b.Workers, func(found *Position, line string) error {
		b.Positions++
		if b.Keep {
			b.Results = append(b.Results, found)
		}
		b.Progress(b.Positions, 0)
		_, err := fmt.Fprintln(out, line)
		return err
	})
}

func (b *Batch) analystOf(variant *rules.Variant) (*Analyst, error) {
	if b.analysts[variant] == nil {
		analyst, err := b.ForGame(variant)
		if err != nil {
			return nil, err
		}
		b.analysts[variant] = analyst
	}
	return b.analysts[variant], nil
}

// Games sums up the games that were annotated, or is nil if the files held positions.
func (b *Batch) Games() *Summary {
	if b.annotator == nil {
		return nil
	}
	return &b.annotator.Summary
}

// Close ends the engines.
func (b *Batch) Close() {
	if b.ofLines != nil {
		b.ofLines.Close()
	}
	for _, analyst := range b.analysts {
		analyst.Close()
	}
}
