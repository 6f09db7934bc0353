package trace

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"
)

// A syntax is how a language declares arrays of integers.
type syntax struct {
	opening, closing string
	// identifier spells a name in the language. Nil leaves it as a JSON string.
	identifier func(words []string) string
	// declare goes up to the value, and end follows it.
	declare      func(name string, dimensions []int) string
	end, between string
	open, shut   string
	// strict forbids a comma after the last element.
	strict bool
}

const notice = `// Weights from spar tune --trace. Where a term has two, they are the last
// dimension: the middlegame, then the endgame. Elements that no term names are 0.
`

func brackets(dimensions []int) (text string) {
	for _, length := range dimensions {
		text += fmt.Sprintf("[%d]", length)
	}
	return text
}

// reservedInC has the keywords of C and C++, the names that compilers define, and those of
// the standard and POSIX headers that an engine is likely to include.
//
//go:embed reserved.txt
var reservedInC string

// C returns the terms as a header for C and C++. A name that those reserve gets an underscore after it.
func C(terms []Term) ([]byte, error) {
	reserved := strings.Fields(reservedInC)
	return syntax{
		opening: notice + "#ifndef SPAR_TERMS_H\n#define SPAR_TERMS_H\n\n", closing: "\n#endif\n",
		identifier: func(words []string) string {
			name := strings.Join(words, "_")
			// Names that end in _t are left to the libraries' types.
			if slices.Contains(reserved, name) || strings.HasSuffix(name, "_t") {
				return name + "_"
			}
			return name
		},
		declare: func(name string, dimensions []int) string {
			return "static const int " + name + brackets(dimensions) + " = "
		},
		end: ";\n", open: "{", shut: "}",
	}.write(terms)
}

// Go returns the terms as a file of a package, with names in CamelCase.
func Go(terms []Term, packageName string) ([]byte, error) {
	text, err := syntax{
		opening: notice + "\npackage " + packageName + "\n\n",
		identifier: func(words []string) (name string) {
			for _, word := range words {
				name += strings.ToUpper(word[:1]) + word[1:]
			}
			return name
		},
		declare: func(name string, dimensions []int) string {
			if len(dimensions) == 0 {
				return "var " + name + " int32 = "
			}
			return "var " + name + " = " + brackets(dimensions) + "int32"
		},
		end: "\n", open: "{", shut: "}",
	}.write(terms)
	if err != nil {
		return nil, err
	}
	return format.Source(text)
}

// Rust returns the terms as constants, with names in capitals.
func Rust(terms []Term) ([]byte, error) {
	return syntax{
		opening:    notice + "\n",
		identifier: func(words []string) string { return strings.ToUpper(strings.Join(words, "_")) },
		declare: func(name string, dimensions []int) string {
			kind := "i32"
			for _, length := range slices.Backward(dimensions) {
				kind = fmt.Sprintf("[%s; %d]", kind, length)
			}
			return "pub const " + name + ": " + kind + " = "
		},
		end: ";\n", open: "[", shut: "]",
	}.write(terms)
}

// JSON returns the terms as one object.
func JSON(terms []Term) ([]byte, error) {
	return syntax{
		opening: "{\n", closing: "\n}\n", between: ",\n", open: "[", shut: "]", strict: true,
		declare: func(name string, _ []int) string { return name + ": " },
	}.write(terms)
}

// TOML returns the terms as keys.
func TOML(terms []Term) ([]byte, error) {
	return syntax{
		opening: strings.ReplaceAll(notice, "//", "#"), end: "\n", open: "[", shut: "]",
		declare: func(name string, _ []int) string { return name + " = " },
	}.write(terms)
}

// Lines returns the terms as a program prints them.
func Lines(terms []Term) (text []byte) {
	for _, t := range terms {
		text = fmt.Appendf(text, "term %s %.0f", t.Name, t.Weights[0])
		if t.Tapered {
			text = fmt.Appendf(text, " %.0f", t.Weights[1])
		}
		text = append(text, '\n')
	}
	return text
}

func (s syntax) write(terms []Term) ([]byte, error) {
	var all arraySet
	for _, term := range terms {
		if err := all.add(term); err != nil {
			return nil, err
		}
	}
	b, taken := bytes.NewBufferString(s.opening), map[string]string{}
	for i, a := range all.arrays {
		name := s.spell(a.name)
		if other, clash := taken[name]; clash {
			return nil, fmt.Errorf("the terms %s and %s would both be written as %s; rename one", other, a.name, name)
		}
		taken[name] = a.name
		dimensions := a.dimensions
		if a.tapered {
			dimensions = append(slices.Clip(dimensions), 2)
		}
		if i > 0 {
			b.WriteString(s.between)
		}
		b.WriteString(s.declare(name, dimensions))
		s.writeValue(b, a, nil)
		b.WriteString(s.end)
	}
	b.WriteString(s.closing)
	return b.Bytes(), nil
}

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

func (s syntax) spell(name string) string {
	if s.identifier == nil {
		quoted, _ := json.Marshal(name) // A string cannot fail.
		return string(quoted)
	}
	words := wordPattern.FindAllString(name, -1)
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "term")
	}
	return s.identifier(words)
}

// writeValue writes the part of an array that indices name, eight terms to a line.
func (s syntax) writeValue(b *bytes.Buffer, a *array, indices []int) {
	const termsPerLine = 8
	depth := len(indices)
	if depth == len(a.dimensions) {
		if weights := a.weights[cellKey(indices)]; a.tapered {
			fmt.Fprintf(b, "%s%.0f, %.0f%s", s.open, weights[0], weights[1], s.shut)
		} else {
			fmt.Fprintf(b, "%.0f", weights[0])
		}
		return
	}
	b.WriteString(s.open)
	for i := range a.dimensions[depth] {
		if depth < len(a.dimensions)-1 || i%termsPerLine == 0 {
			b.WriteString("\n" + strings.Repeat("    ", depth+1))
		} else {
			b.WriteByte(' ')
		}
		s.writeValue(b, a, append(indices, i))
		if !s.strict || i < a.dimensions[depth]-1 {
			b.WriteByte(',')
		}
	}
	b.WriteString("\n" + strings.Repeat("    ", depth) + s.shut)
}
