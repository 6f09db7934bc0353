package tomlfile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	// maxDepth bounds the parts of a dotted key, array elements included.
	maxDepth = 16
	// maxKeys counts each part of a dotted key. The decoder's time grows with its square.
	maxKeys = 5000
)

// indexer records the line of every table, key and array element.
type indexer struct {
	file     *File
	newlines []int          // offsets, in order
	repeats  map[string]int // tables seen so far in each array of tables
	values   map[string]bool
	keys     int
}

// indexKeys fills f.lines. On the way it refuses what TOML allows but no
// setting means: nan, inf, and one key twice in different letter case.
func (f *File) indexKeys() error {
	x := indexer{file: f, repeats: map[string]int{}, values: map[string]bool{}}
	for offset, c := range f.text {
		if c == '\n' {
			x.newlines = append(x.newlines, offset)
		}
	}
	var parser unstable.Parser
	parser.Reset(f.text)
	var table []string
	for parser.NextExpression() {
		var err error
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			err = x.keyValue(table, node)
		} else {
			table, err = x.table(node)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *indexer) table(header *unstable.Node) ([]string, error) {
	path, line, err := x.key(nil, header)
	if err != nil || header.Kind != unstable.ArrayTable {
		return path, err
	}
	array := dotted(path)
	path = append(path, strconv.Itoa(x.repeats[array]))
	x.repeats[array]++
	return path, x.record(path, line)
}

func (x *indexer) keyValue(table []string, pair *unstable.Node) error {
	path, line, err := x.key(table, pair)
	if err != nil {
		return err
	}
	if x.values[dotted(path)] {
		return x.file.errorAt(line, fmt.Sprintf("%q is set twice", dotted(path)))
	}
	x.values[dotted(path)] = true
	return x.value(path, line, pair.Value())
}

// key records each part of node's key and returns the whole path.
func (x *indexer) key(table []string, node *unstable.Node) (path []string, line int, err error) {
	path = slices.Clone(table)
	for parts := node.Key(); parts.Next() && err == nil; {
		path = append(path, string(parts.Node().Data))
		line = x.line(parts.Node(), line)
		x.keys++
		if x.keys > maxKeys {
			return nil, line, x.file.errorAt(line, fmt.Sprintf("more than %d keys", maxKeys))
		}
		err = x.record(path, line)
	}
	return path, line, err
}

func (x *indexer) value(path []string, line int, node *unstable.Node) error {
	if node.Kind == unstable.Float && bytes.ContainsRune(node.Data, 'n') {
		return x.file.errorAt(line, fmt.Sprintf("%q must be a finite number", dotted(path)))
	}
	var err error
	for i, children := 0, node.Children(); children.Next() && err == nil; i++ {
		child := children.Node()
		if node.Kind == unstable.InlineTable {
			err = x.keyValue(path, child)
			continue
		}
		element, at := append(slices.Clip(path), strconv.Itoa(i)), x.line(child, line)
		if err = x.record(element, at); err == nil {
			err = x.value(element, at, child)
		}
	}
	return err
}

func (x *indexer) record(path []string, line int) error {
	if len(path) > maxDepth {
		return x.file.errorAt(line, fmt.Sprintf("nested more than %d deep", maxDepth))
	}
	if key := dotted(path); !x.file.Has(key) {
		x.file.lines[key] = line
	}
	return nil
}

// line is where node starts. The parser gives an array no place of its own, so
// that is its first element's, or fallback when it is empty.
func (x *indexer) line(node *unstable.Node, fallback int) int {
	for node != nil && node.Raw.Length == 0 {
		node = node.Child()
	}
	if node == nil {
		return fallback
	}
	before, _ := slices.BinarySearch(x.newlines, int(node.Raw.Offset))
	return before + 1
}

func dotted(path []string) string {
	return strings.ToLower(strings.Join(path, "."))
}
