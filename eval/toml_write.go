package eval

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sparchess/spar/internal/tomlfile"
	"github.com/sparchess/spar/rules"
)

// tomlFormat is the newest format of linear weights. New terms do not raise it,
// since a term that a file lacks is zero.
const tomlFormat = 1

// MaxWeight is the largest weight, of either sign, that a file may hold.
const MaxWeight Score = 30000

// The keys of a square table.
const (
	middlegameKey = "middlegame"
	endgameKey    = "endgame"
)

// tableWidth is the width of the board, unless an edit has put weights beside it.
func (w *Weights) tableWidth() int {
	for i, t := range layoutOf(w.Variant).terms {
		if t.Group == Squares && t.Square.File() >= w.Variant.Files() && w.Values[i] != (Pair{}) {
			return max(w.Variant.Files(), rules.NarrowFiles)
		}
	}
	return w.Variant.Files()
}

// marshalTOML takes the rules of a custom game, and "" for a built-in one. [Weights.Hash]
// covers its bytes, comments included, and job folders store the hash. So the text
// must never change; a test pins it.
func (w *Weights) marshalTOML(definition string, width int) []byte {
	var b bytes.Buffer
	fmt.Fprintln(&b, "# Spar weights, in centipawns. A pair is [middlegame, endgame].")
	fmt.Fprintf(&b, "format = %d\n", tomlFormat)
	// The checksum comes before the variant, without which a file is refused, so
	// no cut can remove the one and leave the other.
	fmt.Fprintf(&b, "checksum = %q # delete this line if you edit the file\n", w.checksum())
	fmt.Fprintf(&b, "variant = %q\n", w.Variant)
	b.Write(marshalTexts(w.Note, definition))
	for _, group := range w.Groups() {
		if group == Squares {
			w.writeSquares(&b, width)
		} else {
			w.writeGroup(&b, group)
		}
	}
	return b.Bytes()
}

func marshalTexts(note, definition string) []byte {
	text, err := toml.Marshal(struct {
		Note  string `toml:"note,multiline,omitempty"`
		Rules string `toml:"rules,multiline,omitempty"`
	}{strings.ToValidUTF8(note, "\uFFFD"), definition})
	if err != nil {
		panic(err) // every valid string has a TOML form
	}
	return text
}

func (w *Weights) writeGroup(b *bytes.Buffer, group Group) {
	fmt.Fprintf(b, "\n[%s]\n", group)
	for i, t := range layoutOf(w.Variant).terms {
		if t.Group == group {
			fmt.Fprintf(b, "%s = [%d, %d]\n", tomlfile.Key(t.Name), w.Values[i].Middlegame, w.Values[i].Endgame)
		}
	}
}

func (w *Weights) writeSquares(b *bytes.Buffer, width int) {
	fmt.Fprintf(b, "\n# Square tables are the board as the first player sees it, files a to %c.\n", 'a'+width-1)
	for _, piece := range w.Variant.Pieces() {
		table := w.Table(piece.Kind)
		fmt.Fprintf(b, "\n[%s.%s]\n", Squares, tomlfile.Key(piece.Name))
		w.writeBoard(b, middlegameKey, table, width, func(p Pair) Score { return p.Middlegame })
		w.writeBoard(b, endgameKey, table, width, func(p Pair) Score { return p.Endgame })
	}
}

func (w *Weights) writeBoard(b *bytes.Buffer, key string, table []Pair, width int, half func(Pair) Score) {
	fmt.Fprintf(b, "%s = [\n", key)
	for rank := w.Variant.Ranks() - 1; rank >= 0; rank-- {
		var cells []string
		for file := range width {
			cells = append(cells, fmt.Sprintf("%4d", half(table[rules.SquareAt(file, rank)])))
		}
		fmt.Fprintf(b, "  [%s], # %d\n", strings.Join(cells, ", "), rank+1)
	}
	fmt.Fprintln(b, "]")
}

// checksum covers what the weights mean and not how they are spelled. It goes by name
// and skips zeros, so it stays the same as terms are added.
func (w *Weights) checksum() string {
	var lines []string
	for i, t := range layoutOf(w.Variant).terms {
		if value := w.Values[i]; value != (Pair{}) {
			lines = append(lines, fmt.Sprintf("%s %d %d", t.Key(), value.Middlegame, value.Endgame))
		}
	}
	slices.Sort(lines)
	note := strings.Fields(strings.ToValidUTF8(w.Note, "\uFFFD"))
	lines = append(lines, w.Variant.ID(), strings.Join(note, " "))
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(lines, "\n"))))
}
