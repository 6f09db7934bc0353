package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

// ReadOptions say how to read inputs that do not say it themselves.
type ReadOptions struct {
	// Variant is the game. If nil it is the one that the inputs name, or else
	// the one that their positions fit.
	Variant *rules.Variant
	// SideToMove says that results and scores are for the side to move, and
	// ScoresSideToMove that only scores are. Neither changes how datasets, PGN or
	// the binary formats are read.
	SideToMove       bool
	ScoresSideToMove bool
	// ScoresFirstPlayer says that scores are the first player's where the format
	// has them for the side to move, as PGN's comments and EPD's ce do.
	ScoresFirstPlayer bool
	// ScoresInPawns says that the scores of lines and tables are not centipawns.
	ScoresInPawns bool
	// ScoresOnly labels each position of a file with the result that its score promises.
	ScoresOnly bool
	// Results gives the numbers of a loss, a draw and a win, such as "-1,0,1".
	// Empty means "0,0.5,1".
	Results string
	// Format is that of files whose content and ending do not tell it.
	Format ExportFormat
	// SkipInvalid counts a bad line, row or game instead of failing on it.
	SkipInvalid bool
	// Stdin is what the path "-" reads; nil means os.Stdin.
	Stdin io.Reader
	// Warn, if set, is told of what looks wrong but does not stop the reading.
	Warn func(message string)
}

func (o *ReadOptions) validate() error {
	if o.ScoresFirstPlayer && o.ScoresSideToMove {
		return setting.Invalid("scores_first_player", "contradicts --scores-side-to-move")
	}
	if o.Format != "" {
		if err := o.Format.validate(); err != nil {
			return err
		}
	}
	_, err := record.ParseScale(o.Results)
	return err
}

func (o *ReadOptions) scoresForMover() bool {
	return o.ScoresSideToMove || o.SideToMove && !o.ScoresFirstPlayer
}

// Source is a list of inputs of one variant, ready to be scanned.
type Source struct {
	inputs   []*input
	variant  *rules.Variant
	options  ReadOptions
	scale    record.Scale
	warnings []string
	last     *scanTally // of the latest scan
}

// Open prepares to read datasets, files, folders of files and "-". A file may
// be Parquet, labelled lines or of any [ExportFormat], and may be compressed. The
// Parquet and CSV files of a folder are one table. Inputs of different variants
// are refused.
func Open(ctx context.Context, paths []string, options ReadOptions) (*Source, error) {
	if len(paths) == 0 {
		return nil, errors.New("no data to read")
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	s := &Source{options: options}
	s.scale, _ = record.ParseScale(options.Results)
	for _, path := range paths {
		if err := s.add(ctx, path, isPartName(path)); err != nil {
			s.Close()
			return nil, err
		}
	}
	err := s.settleVariant(ctx)
	if err == nil && options.SkipInvalid {
		err = s.checkStarts(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases what was kept of standard input and other pipes.
func (s *Source) Close() {
	for _, in := range s.inputs {
		if in.stream != nil {
			in.stream.close()
		}
	}
}

// Variant is the game of every position in the source.
func (s *Source) Variant() *rules.Variant { return s.variant }

// Size is how much a source holds.
type Size struct {
	// Games is 0 unless every input is a dataset or PGN.
	Games int64
	// Positions includes any that turn out to be invalid.
	Positions int64
}

// Count measures the source without parsing its positions. That is instant for
// datasets and Parquet, and takes one pass over anything else. A pipe is copied
// to a temporary file meanwhile, so that it can be scanned any number of times.
func (s *Source) Count(ctx context.Context) (Size, error) {
	var total Size
	gamesKnown := true
	for _, in := range s.files() {
		if in.size == nil {
			var size Size
			err := in.read(ctx, &s.options, counting, func(b batch) error {
				size.Games += b.size().Games
				size.Positions += b.size().Positions
				return ctx.Err()
			})
			if err != nil {
				return Size{}, err
			}
			in.size = &size
		}
		total.Games += in.size.Games
		total.Positions += in.size.Positions
		gamesKnown = gamesKnown && (in.size.Games > 0 || in.size.Positions == 0)
	}
	if !gamesKnown {
		total.Games = 0
	}
	return total, nil
}

// knownPositions is the number of positions if that needs no pass, or else 0.
func (s *Source) knownPositions() (total int64) {
	for _, in := range s.files() {
		if in.size == nil {
			return 0
		}
		total += in.size.Positions
	}
	return total
}

// warn gives each warning once, however often the source is scanned.
func (s *Source) warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if slices.Contains(s.warnings, message) {
		return
	}
	s.warnings = append(s.warnings, message)
	if s.options.Warn != nil {
		s.options.Warn(message)
	}
}

// add adds a path, which if it is a table's file and inFolder is set, joins the others of its folder.
func (s *Source) add(ctx context.Context, path string, inFolder bool) error {
	if path == "-" {
		stdin := s.options.Stdin
		if stdin == nil {
			stdin = os.Stdin
		}
		return s.addStream(ctx, "standard input", func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil })
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	case err != nil:
		return err
	case s.has(info):
		s.warn("%s is given twice, and read once", path)
		return nil
	case info.IsDir() && jobfolder.Dataset.In(path):
		return s.addDataset(path, info)
	case info.IsDir():
		return s.addFolder(ctx, path)
	case !info.Mode().IsRegular():
		return s.addStream(ctx, path, func() (io.ReadCloser, error) { return os.Open(path) })
	}
	if file := (&input{name: path, info: info}); inFolder && isTableName(path) {
		s.addPart(file)
	} else {
		s.inputs = append(s.inputs, file)
	}
	return nil
}

func (s *Source) has(info fs.FileInfo) bool {
	return slices.ContainsFunc(s.files(), func(in *input) bool { return os.SameFile(in.info, info) })
}

// files lists the inputs, with each table's files in its place.
func (s *Source) files() (files []*input) {
	for _, in := range s.inputs {
		if in.parts == nil {
			files = append(files, in)
		}
		files = append(files, in.parts...)
	}
	return files
}

func (s *Source) addStream(ctx context.Context, name string, open func() (io.ReadCloser, error)) error {
	if slices.ContainsFunc(s.inputs, func(in *input) bool { return in.name == name }) {
		return fmt.Errorf("%s is given twice", name)
	}
	stream, err := newStream(ctx, open)
	if err == nil {
		s.inputs = append(s.inputs, &input{name: name, stream: stream})
	}
	return err
}

func (s *Source) addDataset(dir string, info fs.FileInfo) error {
	// Listed before the manifest is read, these cannot include a shard that a
	// running writer has added since.
	files, err := store.ShardFiles(dir)
	if err != nil {
		return err
	}
	manifest, err := store.ReadManifest(dir)
	if err != nil {
		return err
	}
	totals := manifest.Totals()
	switch {
	case manifest.IsComplete():
	case manifest.Imported:
		return fmt.Errorf("the import into %s did not finish; run it again", dir)
	default:
		s.warn("%s is unfinished, with %d of its %d games; selfplay resumes it", dir, totals.Games, manifest.Games)
	}
	listed := map[string]bool{}
	for _, shard := range manifest.Shards {
		listed[shard.File] = true
	}
	if i := slices.IndexFunc(files, func(name string) bool { return !listed[name] }); i >= 0 {
		return fmt.Errorf("%s is not in the manifest; move it away, or rerun the command that made the dataset",
			filepath.Join(dir, files[i]))
	}
	size := &Size{Games: totals.Games, Positions: totals.Positions}
	s.inputs = append(s.inputs, &input{name: dir, info: info, manifest: manifest, size: size})
	return nil
}

// listSome joins the first few names, and counts the rest.
func listSome(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
