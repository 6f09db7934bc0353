package datasets

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/sniff"
)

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
		case entry.IsDir() && jobfolder.Dataset.In(path):
			found++
			if err := s.add(ctx, path, true); err != nil {
				return err
			}
			return fs.SkipDir
		case entry.IsDir() || hidden || isDocumentation(entry.Name()):
			return nil
		case sniff.ByEnding(filepath.Ext(path)) == "" && !foreign.HasNoMark(sniff.Format(s.options.Format)):
			others = append(others, path)
			return nil
		}
		found++
		return s.add(ctx, path, true)
	})
	if err == nil && found == 0 {
		return fmt.Errorf("%s is not a dataset, and holds no data files", dir)
	}
	if len(others) > 0 {
		s.warn("leaving out what is not named like data: %s", listSome(others))
	}
	return err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func isDocumentation(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return stem == "readme" || stem == "license" || stem == "licence"
}

func isTableName(path string) bool {
	format := sniff.ByEnding(sniff.Ending(path))
	return format == sniff.Parquet || format == sniff.CSV || format == sniff.TSV
}

// isPartName reports whether a file is named as Spark and DuckDB name a table's
// parts, so that a shell's pattern for them reads like their folder.
func isPartName(path string) bool { return partName.MatchString(filepath.Base(path)) }

var partName = regexp.MustCompile(`^(part[-.]|data_)\d`)

// addPart adds a file to the table of its folder. Folders named key=value lie
// within the table, and are columns of the files below them.
func (s *Source) addPart(file *input) {
	dir := filepath.Dir(file.name)
	for ; ; dir = filepath.Dir(dir) {
		key, value, ok := strings.Cut(filepath.Base(dir), "=")
		if !ok {
			break
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = strings.TrimPrefix(unescaped, "__HIVE_DEFAULT_PARTITION__")
		}
		file.constants = append(file.constants, foreign.Constant{Title: key, Value: record.Field(value)})
	}
	i := slices.IndexFunc(s.inputs, func(in *input) bool { return in.parts != nil && in.folder == dir })
	if i < 0 {
		s.inputs = append(s.inputs, &input{name: file.name, folder: dir, parts: []*input{file}})
		return
	}
	s.inputs[i].name, s.inputs[i].parts = dir, append(s.inputs[i].parts, file)
}
