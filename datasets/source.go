package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/rules"
)

// ReadOptions say how to read inputs that do not say it themselves.
type ReadOptions struct {
	// Variant is the game. If nil it is the one that the inputs name, or else
	// the one that their positions fit.
	Variant *rules.Variant
	// SideToMove says that results and scores are for the side to move, and
	// ScoresSideToMove that only scores are. Neither applies to datasets or PGN.
	SideToMove       bool
	ScoresSideToMove bool
	// SkipInvalid counts a bad line, row or game instead of failing on it.
	SkipInvalid bool
	// Stdin is what the path "-" reads; nil means os.Stdin.
	Stdin io.Reader
	// Warn, if set, is told of what looks wrong but does not stop the reading.
	Warn func(message string)
}

// Source is a list of inputs of one variant, ready to be scanned.
type Source struct {
	inputs  []*input
	variant *rules.Variant
	options ReadOptions
	warned  map[string]bool
}

// Open prepares to read datasets, files, folders of files and "-". A file may
// be Parquet, PGN, CSV or TSV with a header, or labelled lines, and may be
// compressed. Inputs of different variants are refused.
func Open(ctx context.Context, paths []string, options ReadOptions) (*Source, error) {
	if len(paths) == 0 {
		return nil, errors.New("no data to read")
	}
	s := &Source{options: options, warned: map[string]bool{}}
	for _, path := range paths {
		if err := s.add(ctx, path); err != nil {
			s.Close()
			return nil, err
		}
	}
	if err := s.settleVariant(); err != nil {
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
	for _, in := range s.inputs {
		if in.size == nil {
			var size Size
			err := in.read(&s.options, counting, func(b batch) error {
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
	for _, in := range s.inputs {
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
	if s.options.Warn != nil && !s.warned[message] {
		s.warned[message] = true
		s.options.Warn(message)
	}
}

func (s *Source) add(ctx context.Context, path string) error {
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
	case slices.ContainsFunc(s.inputs, func(in *input) bool { return os.SameFile(in.info, info) }):
		s.warn("%s is given twice, and read once", path)
		return nil
	case info.IsDir() && isDataset(path):
		return s.addDataset(path, info)
	case info.IsDir():
		return s.addFolder(ctx, path)
	case !info.Mode().IsRegular():
		return s.addStream(ctx, path, func() (io.ReadCloser, error) { return os.Open(path) })
	}
	s.inputs = append(s.inputs, &input{name: path, info: info})
	return nil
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
	files, err := shardFiles(dir)
	if err != nil {
		return err
	}
	manifest, err := ReadManifest(dir)
	if err != nil {
		return err
	}
	totals := manifest.Totals()
	switch {
	case manifest.isComplete():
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

// addFolder adds the data files and datasets below dir, in the order of their names.
func (s *Source) addFolder(ctx context.Context, dir string) error {
	found := 0
	var others []string
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && isHidden(entry.Name()) && filepath.Clean(path) != filepath.Clean(dir)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir() && isDataset(path):
			found++
			return cmp.Or(s.add(ctx, path), fs.SkipDir)
		case entry.IsDir() || hidden || isDocumentation(entry.Name()):
			return nil
		case !hasDataExtension(entry.Name()):
			others = append(others, path)
			return nil
		}
		found++
		return s.add(ctx, path)
	})
	if err == nil && found == 0 {
		return fmt.Errorf("%s is not a dataset, and holds no data files", dir)
	}
	if len(others) > 0 {
		s.warn("leaving out what is not named like data: %s", listSome(others))
	}
	return err
}

func hasDataExtension(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".parquet", ".epd", ".fen", ".fens", ".book", ".txt", ".text", ".csv", ".tsv", ".pgn", ".gz", ".zst", ".bz2", ".zip":
		return true
	}
	return false
}

func isDocumentation(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return stem == "readme" || stem == "license" || stem == "licence"
}

// listSome joins the first few names, and counts the rest.
func listSome(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
