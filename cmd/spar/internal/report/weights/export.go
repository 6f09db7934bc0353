package weights

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"slices"
	"strings"
	"unicode"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// Format is a language that weights can be written in.
type Format string

// The formats. TOML is Spar's own weights file. Bullet, the layout of that
// trainer's examples, is the only one that holds a network.
const (
	Go     Format = "go"
	C      Format = "c"
	JSON   Format = "json"
	TOML   Format = "toml"
	Bullet Format = "bullet"
)

// ExportOptions say how to write weights.
type ExportOptions struct {
	Format Format
	// Package names the package of Go code.
	Package string
	// Merge adds each piece's value into its table and its term in hand, and leaves the value zero.
	Merge bool
}

// Export returns the weights as a file that needs no other.
func Export(w *eval.Weights, options ExportOptions) ([]byte, error) {
	if options.Format == Bullet {
		return marshalBullet(w)
	}
	if w.Network != nil {
		return nil, fmt.Errorf("%s holds linear weights, and these are a network; "+
			"a chess network exports with --format bullet", options.Format)
	}
	if options.Merge {
		w = merged(w)
	}
	switch sheet := NewSheet(w); options.Format {
	case Go:
		return format.Source(sheet.code(goSyntax(options.Package)))
	case C:
		return sheet.code(cSyntax), nil
	case JSON:
		data, err := json.Marshal(sheet)
		return append(data, '\n'), err
	case TOML:
		if slices.ContainsFunc(w.Values, func(p eval.Pair) bool {
			return max(p.Middlegame, -p.Middlegame, p.Endgame, -p.Endgame) > eval.MaxWeight
		}) {
			return nil, fmt.Errorf("a square's weight would pass the ±%d that a weights file can hold; "+
				"export without --merge, or as c, go or json", eval.MaxWeight)
		}
		return w.Marshal(), nil
	default:
		return nil, fmt.Errorf("unknown format %q", options.Format)
	}
}

func merged(w *eval.Weights) *eval.Weights {
	w = w.Clone()
	terms := eval.Terms(w.Variant)
	for i, t := range terms {
		if t.Group != eval.Pieces {
			continue
		}
		table := w.Table(t.Kind)
		for square := range table {
			table[square].Middlegame += w.Values[i].Middlegame
			table[square].Endgame += w.Values[i].Endgame
		}
		// A piece in hand counts its value too, and is on no square.
		if held := slices.Index(terms, eval.Term{Group: eval.Hands, Name: t.Name, Kind: t.Kind}); held >= 0 {
			w.Values[held].Middlegame += w.Values[i].Middlegame
			w.Values[held].Endgame += w.Values[i].Endgame
		}
		w.Values[i] = eval.Pair{}
	}
	return w
}

// A syntax is how a language declares arrays of integers.
type syntax struct {
	opening, closing string
	declare          func(name, dimensions string) string // up to the first brace
	end              string                               // after the last
}

var cSyntax = syntax{
	opening: "#ifndef SPAR_WEIGHTS_H\n#define SPAR_WEIGHTS_H\n",
	closing: "\n#endif\n",
	declare: func(name, dimensions string) string { return "static const int " + name + dimensions + " = " },
	end:     ";",
}

func goSyntax(packageName string) syntax {
	return syntax{
		opening: "package " + packageName + "\n",
		declare: func(name, dimensions string) string {
			parts := strings.Split(name, "_")
			for i, part := range parts {
				parts[i] = words.Capitalize(part)
			}
			return "var " + strings.Join(parts, "") + " = " + dimensions + "int32"
		},
	}
}

// code writes the sheet as source code. The note stays out of it: a comment is
// no safe place for text from a file.
func (s *Sheet) code(language syntax) []byte {
	var b bytes.Buffer
	variant := s.weights.Variant
	s.writePreamble(&b)
	b.WriteString(language.opening)

	pieces := variant.Pieces()
	fmt.Fprintf(&b, "\n%s{\n", language.declare("piece_values", fmt.Sprintf("[%d][2]", len(pieces))))
	for _, piece := range pieces {
		value := s.Pieces[piece.Name]
		fmt.Fprintf(&b, "\t{%d, %d}, // %s\n", value.Middlegame, value.Endgame, piece.Name)
	}
	fmt.Fprintf(&b, "}%s\n", language.end)

	dimensions := fmt.Sprintf("[%d][2][%d]", len(pieces), variant.Ranks()*variant.Files())
	fmt.Fprintf(&b, "\n%s{\n", language.declare("square_tables", dimensions))
	for _, piece := range pieces {
		fmt.Fprintf(&b, "\t{ // %s\n", piece.Name)
		writeArray(&b, "middlegame", s.Squares[piece.Name].Middlegame, variant.Files())
		writeArray(&b, "endgame", s.Squares[piece.Name].Endgame, variant.Files())
		fmt.Fprintln(&b, "\t},")
	}
	fmt.Fprintf(&b, "}%s\n\n", language.end)

	declared := map[string]bool{}
	for _, t := range s.namedTerms() {
		name := string(t.Group) + "_" + strings.Map(inIdentifier, t.Name)
		// Two pieces' names may differ only in what code cannot hold.
		for declared[language.declare(name, "[2]")] {
			name += "2"
		}
		declaration, pair := language.declare(name, "[2]"), s.Terms[t.Group][t.Name]
		declared[declaration] = true
		fmt.Fprintf(&b, "%s{%d, %d}%s\n", declaration, pair.Middlegame, pair.Endgame, language.end)
	}
	b.WriteString(language.closing)
	return b.Bytes()
}

// inIdentifier keeps what a name in code can hold of a piece's name.
func inIdentifier(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '_'
}

func (s *Sheet) writePreamble(b *bytes.Buffer) {
	variant, b1 := s.weights.Variant, rules.SquareAt(1, 0)
	fmt.Fprintf(b, `// Code generated by spar weights export. DO NOT EDIT.

// Evaluation weights for %s, in centipawns. An index of size 2 is middlegame,
// then endgame. A square is rank*%d + file, from a1 = 0, as the first player
// sees the board; the second player's %s counts as %s.
`, variant, variant.Files(), variant.Relative(rules.Second, b1), b1)
	if variant.Info().Hands {
		b.WriteString("// A piece in hand counts its value and its hands term, if there is one.\n" +
			"// The first of a kind in a hand also counts the term named first.\n")
	}
	b.WriteString("\n")
}

func writeArray(b *bytes.Buffer, label string, squares []eval.Score, files int) {
	fmt.Fprintf(b, "\t\t{ // %s\n", label)
	for rank := range slices.Chunk(squares, files) {
		b.WriteString("\t\t\t")
		for _, score := range rank {
			fmt.Fprintf(b, "%4d,", score)
		}
		b.WriteString("\n")
	}
	b.WriteString("\t\t},\n")
}
