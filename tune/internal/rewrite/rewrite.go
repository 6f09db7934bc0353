// Package rewrite puts a tracer's new weights into an engine's own source, in any language.
//
// It finds where each name is defined, reads the value as nested lists whatever wraps
// them, and holds the numbers there to the tracer's starting ones. It replaces only those
// numbers, and the spaces that keep them in columns.
package rewrite

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sparchess/spar/tune/internal/trace"
)

// A Plan is the place of each tuned weight in some files.
type Plan struct {
	files   []*file
	matches []match
}

// Read finds the tuned terms in files. Its error lists what is missing, ambiguous or different.
func Read(paths []string, terms []trace.Term, tuned func(term int) bool) (*Plan, error) {
	var files []*file
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file of source code", path)
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		seen = append(seen, info)
		files = append(files, newFile(path, string(text)))
	}
	return newPlan(files, terms, tuned)
}

func newPlan(files []*file, terms []trace.Term, tuned func(term int) bool) (*Plan, error) {
	p, definitions := &Plan{files: files}, newIndex(files)
	owners := map[*token]weight{}
	var problems []error
	var missing []string
	for _, a := range gatherArrays(terms, tuned) {
		if !slices.ContainsFunc(a.entries, func(e *entry) bool { return e.tuned }) {
			continue
		}
		matches, err := definitions.locate(a)
		if err == nil {
			err = claim(owners, matches)
		}
		switch {
		case errors.Is(err, errMissing):
			missing = append(missing, a.name)
		case err != nil:
			problems = append(problems, err)
		default:
			p.matches = append(p.matches, matches...)
		}
	}
	if len(problems)+len(missing) == 0 {
		return p, nil
	}
	return nil, refusal(problems, missing, definitions)
}

// refusal lists the first few faults of each kind, with their likely cure.
func refusal(problems []error, missing []string, definitions index) error {
	const mostProblems, mostMissing = 5, 12
	var faults []string
	if len(problems) > 0 {
		var texts []string
		hint := ""
		for _, problem := range problems {
			texts = append(texts, problem.Error())
			if !errors.Is(problem, errAmbiguous) {
				hint = "; was the tracer built from this source?"
			}
		}
		faults = append(faults, shortList(texts, mostProblems, "; ")+hint)
	}
	if len(missing) > 0 {
		for i, name := range missing[:min(len(missing), mostMissing)] {
			if similar := definitions.similar(name); similar != "" {
				missing[i] += " (the nearest name is " + similar + ")"
			}
		}
		faults = append(faults, "no file has plain numbers for "+shortList(missing, mostMissing, ", ")+
			"; --rewrite each file that holds weights, write out each number, or --freeze those terms")
	}
	return fmt.Errorf("no file is changed: %s", strings.Join(faults, " Also, "))
}

func shortList(items []string, most int, separator string) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:most], separator), separator, len(items)-most)
}

// claim refuses a number that would stand for two weights.
func claim(owners map[*token]weight, matches []match) error {
	for _, m := range matches {
		for _, w := range m.layout {
			if !w.isPlaced() {
				continue
			}
			if owner, taken := owners[w.found.at]; taken {
				return fmt.Errorf("%s: one number is both %s and %s", w.found.at.place(), owner, w)
			}
			owners[w.found.at] = w
		}
	}
	return nil
}

// Unwritten returns the tuned terms whose zeros the source leaves out, as at the end of
// a short row, each with the place of its array. Their weights cannot change.
func (p *Plan) Unwritten() map[int]string {
	places := map[int]string{}
	for _, m := range p.matches {
		for _, w := range m.layout {
			if w.tuned && !w.isPlaced() {
				places[w.term] = w.placeIn(m.definition)
			}
		}
	}
	return places
}

// A Change is one number that is replaced.
type Change struct {
	File     string
	Line     int
	Term     string
	Phase    string
	Old, New float64
}

// Apply returns the new text of each file that changes, by path. The terms are those
// that the plan was made for, with weights that are whole numbers or as they were.
func (p *Plan) Apply(terms []trace.Term) (texts map[string][]byte, changes []Change) {
	paddedLines, edits, changed := map[*file][]bool{}, map[*file][]edit{}, map[*file]bool{}
	for _, f := range p.files {
		paddedLines[f] = f.paddedLines()
	}
	for _, m := range p.matches {
		padded := m.isPadded(paddedLines[m.name.file])
		for _, w := range m.layout {
			if !w.isPlaced() {
				continue
			}
			at := w.found.at
			e := edit{at, at.value, padded}
			if value := terms[w.term].Weights[w.half]; value != w.start() {
				e.value, changed[at.file] = value, true
				changes = append(changes, Change{at.file.path, at.line, w.Name, w.phase(), at.value, value})
			}
			edits[at.file] = append(edits[at.file], e)
		}
	}
	texts = map[string][]byte{}
	for f := range changed {
		texts[f.path] = f.edited(edits[f])
	}
	return texts, changes
}

// isPadded looks at the definition's lines and their neighbours, since single terms stand in columns with each other.
func (m match) isPadded(lines []bool) bool {
	first, last := m.name.line, m.name.line
	for _, v := range m.value.numbers {
		if v.at.file == m.name.file {
			first, last = min(first, v.at.line), max(last, v.at.line)
		}
	}
	return slices.Contains(lines[first-1:last+2], true)
}
