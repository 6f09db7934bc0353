package rewrite

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/sparchess/spar/internal/setting"
)

// An index has the definitions of all files, by their folded names and in order.
type index map[string][]definition

func newIndex(files []*file) index {
	x := index{}
	for _, f := range files {
		for _, d := range f.definitions() {
			name := fold(d.name.text)
			x[name] = append(x[name], d)
		}
	}
	return x
}

// fold makes pawn_table, PawnTable and PAWN_TABLE one.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// find returns the definitions that are spelt just as the name is or, if there are none, those that
// fold to it. Failing that, pawn.doubled is the first doubled after each mention of pawn.
func (x index) find(name string) []definition {
	found := x[fold(name)]
	exact := slices.DeleteFunc(slices.Clone(found), func(d definition) bool { return d.name.text != name })
	if len(exact) > 0 {
		return exact
	}
	parts := strings.Split(name, ".")
	if len(found) > 0 || len(parts) == 1 {
		return found
	}
	owner, fields := fold(parts[len(parts)-2]), x.find(parts[len(parts)-1])
	for i, d := range fields {
		since := 0
		if i > 0 && fields[i-1].name.file == d.name.file {
			since = fields[i-1].index + 1
		}
		if slices.ContainsFunc(d.name.file.tokens[since:d.index], func(t token) bool { return fold(t.text) == owner }) {
			found = append(found, d)
		}
	}
	return found
}

// phaseWords are what engines call the middlegame and the endgame.
var phaseWords = [][2]string{
	{"mg", "eg"}, {"op", "eg"}, {"mid", "end"}, {"middle", "end"}, {"early", "late"},
	{"middlegame", "endgame"}, {"midgame", "endgame"}, {"opening", "endgame"}, {"opening", "ending"},
}

func arePhases(middlegame, endgame string) bool {
	return slices.Contains(phaseWords, [2]string{fold(middlegame), fold(endgame)})
}

// findHalves returns the definitions of a name with a word for each phase in it, such as
// mg_pawn_table and eg_pawn_table, or PawnValueMg and PawnValueEg.
func (x index) findHalves(name string) (halves [2][]definition) {
	name = fold(name)
	taken := map[string]bool{}
	for at := range len(name) + 1 {
		for _, words := range phaseWords {
			names := [2]string{name[:at] + words[0] + name[at:], name[:at] + words[1] + name[at:]}
			if x[names[0]] == nil || x[names[1]] == nil {
				continue
			}
			for half, halfName := range names {
				if !taken[halfName] {
					halves[half] = append(halves[half], x[halfName]...)
				}
				taken[halfName] = true
			}
		}
	}
	return halves
}

// similar returns a defined name that may be a misspelling of one, or "".
func (x index) similar(name string) string {
	name = fold(name)
	nearest := setting.Nearest(name, slices.Sorted(maps.Keys(x)))
	if nearest == "" || levenshtein.ComputeDistance(name, nearest) > len(name)/4 {
		return ""
	}
	return x[nearest][0].name.text
}
