// Package tomlfile reads the TOML files that people write by hand. It takes a
// file as editors save it (with a BOM, CRLF, or in UTF-16), refuses keys that
// it does not know, and words every error as "file:line: cause".
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/textin"
)

// MaxBytes is the size of the largest file that is read. Real files are a
// hundred times smaller.
const MaxBytes = 1 << 20

// File is a TOML document whose syntax has been checked.
type File struct {
	name  string
	text  []byte
	lines map[string]int // by dotted key in lower case, as the decoder ignores case
}

// Read reads and parses the file at path.
func Read(path string) (*File, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1)) // just enough to tell that it is too large
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, data)
}

// Parse parses data. Errors call the document name.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than %d KiB; is this a TOML file?", name, MaxBytes>>10)
	}
	f := &File{name: name, lines: map[string]int{}}
	lines := textin.NewLines(name, bytes.NewReader(data))
	for lines.Scan() {
		// A comment may be in any encoding.
		line := bytes.ToValidUTF8(lines.Bytes(), []byte("\uFFFD"))
		f.text = append(append(f.text, line...), '\n')
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if err := f.indexKeys(); err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(f.text, new(map[string]any)); err != nil {
		return nil, f.syntaxError(err)
	}
	return f, nil
}

// Decode fills target, a pointer to a struct or a map. Fields that the file
// does not mention keep their values, so a target may hold the defaults.
func (f *File) Decode(target any) error {
	err := toml.NewDecoder(bytes.NewReader(f.text)).DisallowUnknownFields().Decode(target)
	if err == nil {
		return nil
	}
	shape := reflect.TypeOf(target)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &strict.Errors[0]
		line, _ := first.Position()
		return f.errorAt(line, unknownKey(shape, first.Key()))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return f.errorAt(line, badValue(shape, bad.Key(), cause(bad)))
	}
	return f.errorAt(0, cause(err))
}

// RefuseEmpty returns an error for a text or a list that is empty, and so would pass for
// its key's default. It spares the dotted keys and the tables that are named.
func (f *File) RefuseEmpty(spared ...string) error {
	var keys map[string]any
	if err := f.Decode(&keys); err != nil {
		return err
	}
	if key := emptyKey("", keys, spared); key != "" {
		return f.Errorf(key, "%s is empty; give it a value, or leave it out", key)
	}
	return nil
}

// emptyKey returns the dotted key of an empty value at or below a key, or else "".
func emptyKey(key string, value any, spared []string) string {
	if slices.Contains(spared, strings.ToLower(key)) {
		return ""
	}
	switch value := value.(type) {
	case string:
		if strings.TrimSpace(value) == "" {
			return key
		}
	case []any:
		isEmpty := func(item any) bool { return emptyKey(key, item, spared) != "" }
		if len(value) == 0 || slices.ContainsFunc(value, isEmpty) {
			return key
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if found := emptyKey(strings.TrimPrefix(key+"."+name, "."), value[name], spared); found != "" {
				return found
			}
		}
	}
	return ""
}

// Key returns a name as a key, in quotes if it needs them.
func Key(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
		return name
	}
	return fmt.Sprintf("%q", name)
}

// Has reports whether the file sets a dotted key or has a table of that name.
func (f *File) Has(key string) bool {
	_, ok := f.lines[strings.ToLower(key)]
	return ok
}

// Line returns the line of a dotted key, in which a number picks an element of
// an array, counting from 0. For a key that the file lacks it is the line of
// the closest table around it, or 0.
func (f *File) Line(key string) int {
	parts := strings.Split(strings.ToLower(key), ".")
	for n := len(parts); n > 0; n-- {
		if line, ok := f.lines[strings.Join(parts[:n], ".")]; ok {
			return line
		}
	}
	return 0
}

// Errorf returns an error at the line of a dotted key.
func (f *File) Errorf(key, format string, args ...any) error {
	return f.errorAt(f.Line(key), fmt.Sprintf(format, args...))
}

// Locate adds the file's name to err, and the line if err is a [setting.Error].
// It returns nil for nil.
func (f *File) Locate(err error) error {
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*setting.Error](err); ok && f.Line(bad.Key) > 0 {
		return fmt.Errorf("%s:%d: %w", f.name, f.Line(bad.Key), err)
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

func (f *File) errorAt(line int, message string) error {
	if line == 0 {
		return fmt.Errorf("%s: %s", f.name, message)
	}
	return fmt.Errorf("%s:%d: %s", f.name, line, message)
}

// syntaxError words a parser's error, quoting the line at fault.
func (f *File) syntaxError(err error) error {
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return f.errorAt(0, cause(err))
	}
	line, _ := bad.Position()
	message := cause(bad)
	if lines := slices.Collect(bytes.Lines(f.text)); line <= len(lines) {
		if source := bytes.TrimSpace(lines[line-1]); len(source) > 0 {
			// The parser names the first byte of one as if it were a letter.
			if strings.Contains(message, "U+00C2") && bytes.Contains(lines[line-1], []byte("\u00a0")) {
				message = "it has a no-break space; type a plain one"
			}
			message = fmt.Sprintf("not valid TOML at %#.60q: %s", source, message)
		}
	}
	return f.errorAt(line, message)
}

// cause is the library's message on one line and without its prefix.
func cause(err error) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "toml: ")), " ")
}
