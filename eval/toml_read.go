package eval

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/tomlfile"
	"github.com/sparchess/spar/rules"
)

// table is a TOML table as decoded. The keys of a weights file depend on its
// game, so no struct can describe it.
type table = map[string]any

var headerKeys = []string{"format", "checksum", "variant", "note", "rules"}

type tomlReader struct {
	*tomlfile.File
	weights *Weights
}

func parseTOML(name string, data []byte) (*Weights, error) {
	source, err := tomlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	var document table
	if err := source.Decode(&document); err != nil {
		return nil, err
	}
	r := tomlReader{File: source}
	header := table{}
	for key, value := range document {
		header[strings.ToLower(key)] = value
	}
	if err := r.readHeader(header); err != nil {
		return nil, err
	}
	keys := slices.Clone(headerKeys)
	for _, t := range layoutOf(r.weights.Variant).terms {
		keys = append(keys, string(t.Group))
	}
	keys = slices.Compact(keys)
	if err := r.eachKey("", document, keys, r.readGroup); err != nil {
		return nil, err
	}
	if sum, ok := header["checksum"]; ok && !strings.EqualFold(fmt.Sprint(sum), r.weights.checksum()) {
		return nil, r.Errorf("checksum", "the values do not match the checksum: "+
			"the file is cut short or damaged; if you edited it on purpose, delete this line")
	}
	return r.weights, nil
}

func (r *tomlReader) readHeader(header table) error {
	format, ok := header["format"].(int64)
	switch {
	case !r.Has("format"):
		return r.Errorf("format", "not a weights file: it has no line format = %d", tomlFormat)
	case !ok || format < 1:
		return r.Errorf("format", "format must be a whole number from 1")
	case format > tomlFormat:
		return r.Errorf("format", "weights format %d is newer than this Spar, which reads format %d; upgrade Spar",
			format, tomlFormat)
	}
	name, ok := header["variant"].(string)
	if !ok && r.Has("name") {
		return r.Errorf("name", "not a weights file: it looks like a game, which --variant takes")
	} else if !ok {
		return r.Errorf("variant", `the file must name its game, as in variant = "quangtrung"`)
	}
	definition, _ := header["rules"].(string)
	variant, err := rules.Definition{Rules: definition}.Restore(name)
	if err != nil {
		return r.Errorf("variant", "%v", err)
	}
	note, ok := header["note"].(string)
	if !ok && r.Has("note") {
		return r.Errorf("note", "note must be text in quotes")
	}
	r.weights = &Weights{Variant: variant, Note: note, Values: make([]Pair, len(layoutOf(variant).terms))}
	return nil
}

// eachKey calls read for each entry of the table at path, in the file's order
// and with the key in lower case. It refuses a key that is not among known.
func (r *tomlReader) eachKey(path string, value any, known []string, read func(key string, value any) error) error {
	entries, ok := value.(table)
	if !ok {
		return r.Errorf(path, "%s must be a table, [%s]", path, path)
	}
	prefix, place := "", ""
	if path != "" {
		prefix, place = path+".", " in ["+path+"]"
	}
	byLine := func(a, b string) int { return r.Line(prefix+a) - r.Line(prefix+b) }
	for _, key := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(entries))), byLine) {
		if !slices.Contains(known, strings.ToLower(key)) {
			return r.Errorf(prefix+key, "unknown key %.60q%s for %s; the nearest valid key is %q",
				key, place, r.weights.Variant, setting.Nearest(key, known))
		}
		if err := read(strings.ToLower(key), entries[key]); err != nil {
			return err
		}
	}
	return nil
}

func (r *tomlReader) readGroup(group string, value any) error {
	if slices.Contains(headerKeys, group) {
		return nil
	}
	terms := layoutOf(r.weights.Variant).terms
	indices := map[string]int{}
	for i, t := range terms {
		if t.Group == Group(group) {
			indices[t.Name] = i
		}
	}
	return r.eachKey(group, value, slices.Sorted(maps.Keys(indices)), func(name string, value any) error {
		if i := indices[name]; terms[i].Group != Squares {
			return r.readPair(group+"."+name, value, &r.weights.Values[i])
		}
		return r.readTable(group+"."+name, value, r.weights.Table(terms[indices[name]].Kind))
	})
}

// readPair reads [middlegame, endgame], or one number for both.
func (r *tomlReader) readPair(path string, value any, pair *Pair) (err error) {
	halves, ok := value.([]any)
	if !ok {
		halves = []any{value, value}
	}
	if len(halves) != 2 {
		return r.Errorf(path, "%s must be [middlegame, endgame], but has %d numbers", path, len(halves))
	}
	if pair.Middlegame, err = r.readScore(path, path, halves[0]); err != nil {
		return err
	}
	pair.Endgame, err = r.readScore(path, path, halves[1])
	return err
}

func (r *tomlReader) readTable(path string, value any, squares []Pair) error {
	return r.eachKey(path, value, []string{middlegameKey, endgameKey}, func(half string, value any) error {
		board, err := r.readBoard(path+"."+half, value)
		for s, score := range board {
			if half == middlegameKey {
				squares[s].Middlegame = score
			} else {
				squares[s].Endgame = score
			}
		}
		return err
	})
}

// readBoard reads rows from the last rank down, and returns them by square. A row
// may have eight numbers on a narrower board, as earlier releases wrote it.
func (r *tomlReader) readBoard(path string, value any) ([]Score, error) {
	ranks, files := r.weights.Variant.Ranks(), r.weights.Variant.Files()
	rows, _ := value.([]any)
	if len(rows) != ranks {
		return nil, r.Errorf(path, "%s must have %d rows in brackets, one for each rank, not %d",
			path, ranks, len(rows))
	}
	board := make([]Score, r.weights.Variant.TableLength())
	for i, row := range rows {
		rank, place := ranks-1-i, fmt.Sprintf("%s.%d", path, i)
		cells, _ := row.([]any)
		if len(cells) != files && len(cells) != max(files, rules.NarrowFiles) {
			return nil, r.Errorf(place, "rank %d of %s must have %d numbers, not %d", rank+1, path, files, len(cells))
		}
		for file, cell := range cells {
			score, err := r.readScore(place, path, cell)
			if err != nil {
				return nil, err
			}
			board[rules.SquareAt(file, rank)] = score
		}
	}
	return board, nil
}

// readScore reads a weight of the named key, whose line is that of place.
func (r *tomlReader) readScore(place, key string, value any) (Score, error) {
	number, ok := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		number, ok = float64(whole), true
	}
	if !ok || number != math.Trunc(number) || math.Abs(number) > float64(MaxWeight) {
		return 0, r.Errorf(place, "%s must hold whole centipawns from %d to %d, not %.40q",
			key, -MaxWeight, MaxWeight, fmt.Sprint(value))
	}
	return Score(number), nil
}
