package rules

// shape is a board, and the parts of it that the traits ask about.
type shape struct {
	files, ranks int
	board        SquareSet
	inner        bitboard      // all but the first and the last rank
	banks        [16]SquareSet // by rank: the half of the board that it is in
	// landings holds the neighbours of a square whose opposite neighbours are on the board too.
	landings *squareTable
}

func newShape(files, ranks int) shape {
	s := shape{files: files, ranks: ranks, landings: new(squareTable)}
	for rank := range ranks {
		for file := range files {
			s.board = s.board.or(only(SquareAt(file, rank)))
		}
		if rank < ranks/2 {
			s.banks[rank] = rankSpan(0, ranks/2-1)
		} else if rank >= (ranks+1)/2 {
			s.banks[rank] = rankSpan((ranks+1)/2, ranks-1)
		}
	}
	if ranks > 2 {
		s.inner = rankSpan(1, ranks-2).low & s.board.low
	}
	for square := range s.board.All() {
		for _, d := range compass {
			landing, opposite := square.shifted(d), square.shifted(step{-d.files, -d.ranks})
			if s.board.has(landing) && s.board.has(opposite) {
				s.landings[square] = s.landings[square].or(only(landing))
			}
		}
	}
	return s
}

// parseSquare reads the name of a square of the board.
func (s *shape) parseSquare(text string) (Square, bool) {
	if len(text) != 2 {
		return noSquare, false
	}
	file, rank := int(text[0])-'a', int(text[1])-'1'
	if file < 0 || file >= s.files || rank < 0 || rank >= s.ranks {
		return noSquare, false
	}
	return SquareAt(file, rank), true
}
