package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/shuffle"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// ExportFormat is a form that [Export] writes and [Open] reads.
type ExportFormat string

// The formats.
const (
	// EPD is `FEN c9 "1-0";`.
	EPD ExportFormat = "epd"
	// Text is `FEN | score | result`, which NNUE trainers read.
	Text ExportFormat = "text"
	// CSV is every column, under a header.
	CSV ExportFormat = "csv"
	// PGN is games, with scores as comments.
	PGN ExportFormat = "pgn"
	// StandardEPD has four fields, and the counters, score and move as operations.
	StandardEPD ExportFormat = "epd-standard"
	// Viri is viriformat, which holds games of chess.
	Viri ExportFormat = "viri"
	// Bullet is bulletformat, which holds positions of chess as the side to move sees them.
	Bullet ExportFormat = "bullet"
	// Plain is Stockfish's .plain, which holds positions of chess with their moves.
	Plain ExportFormat = "plain"
	// Binpack is Stockfish's binpack, which holds the same in a few bytes a position.
	Binpack ExportFormat = "binpack"
)

func (f ExportFormat) codec() foreign.Codec { return foreign.CodecOf(sniff.Format(f)) }

func (f ExportFormat) validate() error {
	if f.codec().Format != "" {
		return nil
	}
	var names []string
	for _, codec := range foreign.Codecs() {
		names = append(names, string(codec.Format))
	}
	if f == "" {
		return setting.Invalid("format", "is needed, unless the file's ending tells it: %s", strings.Join(names, ", "))
	}
	return setting.Invalid("format", "is %q, want one of %s", f, strings.Join(names, ", "))
}

// ExportSettings choose a format and the rows to write. The zero value of a
// filter keeps every row.
type ExportSettings struct {
	Format ExportFormat
	// Quiet keeps only quiet positions.
	Quiet bool
	// MinPly and MaxPly keep only that range of plies, ends included.
	MinPly int
	MaxPly *int
	// MinScore keeps only the rows whose score is known and at least so far from zero.
	MinScore eval.Score
	// MaxScore drops the rows whose score is known and farther from zero.
	MaxScore *eval.Score
	// Sample keeps about that share of the positions, or for PGN, Viri and Binpack of
	// the games, as drawn by Seed.
	Sample float64
	// Shuffle writes those positions or games in an order drawn by Seed, over all inputs. It takes
	// little memory, and as much scratch space as the output has before any compression.
	Shuffle bool
	Seed    uint64
	// NoDuplicates keeps only the first row of each position, or for those formats the
	// first of each game. It takes memory for every one written.
	NoDuplicates bool
	// ZeroScores writes 0 for every score, for a trainer that is to learn from results alone.
	ZeroScores bool
}

func (s *ExportSettings) validate() error {
	if err := s.Format.validate(); err != nil {
		return err
	}
	switch {
	case s.MinPly < 0:
		return setting.Invalid("min_ply", "is %d, want 0 or more plies", s.MinPly)
	case s.MaxPly != nil && *s.MaxPly < s.MinPly:
		return setting.Invalid("max_ply", "is %d, but the plies start at %d", *s.MaxPly, s.MinPly)
	case s.MaxScore != nil && *s.MaxScore < 0:
		return setting.Invalid("max_score", "is %d, want 0 or more", *s.MaxScore)
	case s.MinScore < 0:
		return setting.Invalid("min_score", "is %d, want 0 or more; it counts for either player", s.MinScore)
	case s.MaxScore != nil && *s.MaxScore < s.MinScore:
		return setting.Invalid("max_score", "is %d, but the scores start at %d", *s.MaxScore, s.MinScore)
	case s.ZeroScores && !s.Format.codec().Scored:
		return setting.Invalid("zero_scores", "is for text and the trainers' formats, which need a score")
	case !(s.Sample >= 0 && s.Sample <= 1):
		return setting.Invalid("sample", "is %v, want a share from 0 to 1", s.Sample)
	}
	return nil
}

// suit refuses a game that the format cannot hold.
func (s *ExportSettings) suit(src *Source) error {
	const misread = "trainers for chess, such as bullet, misread the %s of %s without a word"
	codec, variant := s.Format.codec(), src.variant
	switch {
	case codec.ChessOnly && !foreign.IsChess(variant):
		return fmt.Errorf("the format %s holds only chess, and this is %s; export it as text or csv", s.Format, variant)
	case codec.OrthodoxOnly && variant.Info().Chess960:
		const fault = "the tools that read %s corrupt the castling of Chess960; export it as viri or bullet"
		return fmt.Errorf(fault, s.Format)
	case s.Format == Text && variant.Ranks() != rules.NarrowFiles:
		src.warn(misread, fmt.Sprint(variant.Ranks(), " ranks"), variant)
	case s.Format == Text && variant.Files() != rules.NarrowFiles:
		src.warn(misread, fmt.Sprint(variant.Files(), " files"), variant)
	}
	return nil
}

func (s *ExportSettings) keeps(row *Row) bool {
	lead := max(row.Score, -row.Score) // 0 if it is not known
	return (row.Quiet || !s.Quiet) &&
		row.Ply >= s.MinPly && (s.MaxPly == nil || row.Ply <= *s.MaxPly) &&
		lead >= s.MinScore && (s.MaxScore == nil || lead <= *s.MaxScore) &&
		s.samples(row)
}

func (s *ExportSettings) samples(row *Row) bool {
	if s.Sample == 0 {
		return true
	}
	draw := splitmix.Mix(row.GameKey() ^ splitmix.Mix(s.Seed))
	if s.Format != PGN && s.Format != Viri && s.Format != Binpack {
		draw = splitmix.Mix(draw + uint64(row.Ply))
	}
	return float64(draw) <= s.Sample*math.MaxUint64
}

// ExportResult is what [Export] wrote.
type ExportResult struct {
	Positions int64 `json:"positions"`
	// Duplicates counts the rows that only NoDuplicates dropped.
	Duplicates int64 `json:"duplicates"`
	// Skipped counts the invalid lines, rows or games of the source.
	Skipped int64 `json:"skipped"`
	// Forfeits counts the games left out for ending on time or by a fault.
	Forfeits int64 `json:"forfeits"`
	// Unscored counts the rows left out because the format cannot say "no score".
	Unscored int64 `json:"unscored"`
}

// Export writes the chosen rows of a source to w. Filters that keep nothing are an error.
func Export(
	ctx context.Context, src *Source, w io.Writer, settings ExportSettings, options JobOptions,
) (ExportResult, error) {
	if err := settings.validate(); err != nil {
		return ExportResult{}, err
	}
	return export(ctx, src, w, "", settings, options)
}

// export has valid settings, and a folder for the scratch space of a shuffle, or "".
func export(
	ctx context.Context, src *Source, w io.Writer, scratchDir string, settings ExportSettings, options JobOptions,
) (ExportResult, error) {
	if err := settings.suit(src); err != nil {
		return ExportResult{}, err
	}
	blocks := &blockWriter{w: w, format: settings.Format.codec(), stopped: ctx.Err}
	ex := &exporter{put: blocks.add, format: blocks.format, zeroScores: settings.ZeroScores}
	if settings.NoDuplicates {
		ex.seen = distinct.Set{}
	}
	var err error
	if settings.Shuffle {
		err = ex.shuffle(scratchDir, settings.Seed, func() error { return ex.scan(ctx, src, &settings, options) })
	} else {
		err = ex.scan(ctx, src, &settings, options)
	}
	if err == nil {
		err = blocks.flush()
	}
	if err != nil {
		return ExportResult{}, err
	}
	return ex.ExportResult, nil
}

// shuffleBytes is how much of the output a shuffle holds at a time. The order depends on it.
const shuffleBytes = 32 << 20

// shuffle holds back all that scan puts, and then puts it in a random order.
func (ex *exporter) shuffle(scratchDir string, seed uint64, scan func() error) error {
	scratch, err := newTempFile(scratchDir)
	if err != nil {
		return err
	}
	defer scratch.close()
	shuffler, put := shuffle.New(seed, scratch, shuffleBytes), ex.put
	ex.put = shuffler.Add
	if err := scan(); err != nil {
		return err
	}
	return shuffler.Finish(put)
}

// scan puts the chosen positions or games in the order of the source.
func (ex *exporter) scan(ctx context.Context, src *Source, settings *ExportSettings, options JobOptions) error {
	scan := options.scan(src)
	scan.Details, scan.Keep = ex.format.Details, settings.keeps
	scan.AnyScores = settings.ZeroScores && settings.MinScore == 0 && settings.MaxScore == nil
	format := ex.formatRows
	if ex.format.AppendGame != nil {
		src.gatherGames(ctx)
		format = ex.formatGames
	}
	skipped, err := Scan(ctx, src, scan, format, ex.write)
	switch {
	case err != nil:
		return err
	case ex.Positions == 0 && ex.Unscored > 0:
		return fmt.Errorf("no position has a score, which %s needs, so there is nothing to export; "+
			"spar dataset rescore gives them one, or say --zero-scores to train on results alone", settings.Format)
	case ex.Positions == 0:
		return errors.New("no position passes the filters, so there is nothing to export")
	case ex.Unscored > 0:
		src.warn("positions left out for having no score, which %s cannot say: %d", settings.Format, ex.Unscored)
	}
	ex.Skipped, ex.Forfeits = skipped, src.last.forfeits()
	return nil
}
