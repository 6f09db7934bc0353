package trace

import (
	"fmt"
	"slices"
)

// An arraySet gathers terms into arrays, in the order in which they first come.
type arraySet struct {
	arrays []*array
	byName map[string]*array
	cells  int
}

// An array without dimensions is a single term.
type array struct {
	name       string
	dimensions []int
	tapered    bool                  // any of its terms is
	weights    map[string][2]float64 // by cell
}

func cellKey(indices []int) string { return fmt.Sprint(indices) }

func (a *array) size() int {
	size := 1
	for _, length := range a.dimensions {
		size = min(size*length, maxCells+1)
	}
	return size
}

func (s *arraySet) add(term Term) error {
	name, indices := SplitName(term.Name)
	a := s.byName[name]
	if a == nil {
		if s.byName == nil {
			s.byName = map[string]*array{}
		}
		a = &array{name: name, dimensions: slices.Repeat([]int{1}, len(indices)), weights: map[string][2]float64{}}
		s.arrays = append(s.arrays, a)
		s.byName[name] = a
		s.cells++
	}
	if len(indices) != len(a.dimensions) {
		return fmt.Errorf("%s had %d indices before, and now has %d", name, len(a.dimensions), len(indices))
	}
	if _, taken := a.weights[cellKey(indices)]; taken {
		return fmt.Errorf("an earlier term is named %s too", term.Name)
	}
	s.cells -= a.size()
	for i, index := range indices {
		a.dimensions[i] = max(a.dimensions[i], index+1)
	}
	s.cells += a.size()
	if s.cells > maxCells {
		return fmt.Errorf("the arrays may have at most %d elements in all", maxCells)
	}
	a.weights[cellKey(indices)] = term.Weights
	a.tapered = a.tapered || term.Tapered
	return nil
}
