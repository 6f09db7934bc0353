package rules

import "strings"

// boardSize tells which tables a board needs.
type boardSize uint8

const (
	small boardSize = iota // up to 8×8
	tall                   // up to 8×9
	large
)

// shape is a board, and the parts of it that the traits ask about.
type shape struct {
	files, ranks int
	size         boardSize
	board        SquareSet
	inner        SquareSet    // all but the first and the last rank
	banks        *squareTable // the half of the board that a square is in
	// around holds a square's neighbours. On a narrow board it has those of 8×9 that the board lacks.
	around *squareTable
	// landings holds the neighbours of a square whose opposite neighbours are on the board too.
	landings *squareTable
	spans    *[2][128]span // on a large board, by side
}

func newShape(files, ranks int) shape {
	s := shape{files: files, ranks: ranks, around: &adjacent, banks: new(squareTable), landings: new(squareTable)}
	switch {
	case files > NarrowFiles || ranks > narrowRanks:
		s.size, s.around = large, new(squareTable)
	case ranks == narrowRanks:
		s.size = tall
	}
	s.board, s.inner = s.rankSpan(0, ranks-1), s.rankSpan(1, ranks-2)
	near, far := s.rankSpan(0, ranks/2-1), s.rankSpan((ranks+1)/2, ranks-1)
	for square := range s.board.All() {
		for _, bank := range []SquareSet{near, far} {
			if bank.has(square) {
				s.banks[square] = bank
			}
		}
		for _, d := range compass {
			neighbour := s.step(square, d)
			if s.size == large {
				s.around[square] = s.around[square].or(only(neighbour))
			}
			if s.step(square, step{-d.files, -d.ranks}) != noSquare {
				s.landings[square] = s.landings[square].or(only(neighbour))
			}
		}
	}
	if s.size == large {
		s.spans = newSpans(&s)
	}
	return s
}

// rankSpan returns the board's ranks from lowest to highest, counted from 0.
func (s *shape) rankSpan(lowest, highest int) (set SquareSet) {
	for rank := lowest; rank <= highest; rank++ {
		for file := range s.files {
			set = set.or(only(SquareAt(file, rank)))
		}
	}
	return set
}

// step returns the square one step away, or noSquare if that is off the board.
func (s *shape) step(from Square, d step) Square { return from.shiftedWithin(d, s.files, s.ranks) }

// parseSquare reads the name of a square of the board.
func (s *shape) parseSquare(text string) (Square, bool) {
	square, rest := s.cutSquare(text)
	return square, square != noSquare && rest == ""
}

// cutSquare reads the name of a square from the start of a text. If there is none, it returns noSquare.
func (s *shape) cutSquare(text string) (_ Square, rest string) {
	if text == "" || text[0] < 'a' || int(text[0]-'a') >= s.files {
		return noSquare, text
	}
	rank, rest := s.cutRank(text[1:])
	if rank == unstated {
		return noSquare, text
	}
	return SquareAt(int(text[0]-'a'), rank), rest
}

// cutRank is cutSquare for a rank alone, which it counts from 0.
func (s *shape) cutRank(text string) (rank int, rest string) {
	switch {
	case s.ranks == maxRanks && strings.HasPrefix(text, "10"):
		return maxRanks - 1, text[2:]
	case text != "" && '1' <= text[0] && text[0] <= '9' && int(text[0]-'1') < s.ranks:
		return int(text[0] - '1'), text[1:]
	default:
		return unstated, text
	}
}
