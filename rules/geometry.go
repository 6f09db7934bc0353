package rules

import "math/bits"

// The tables here describe the empty narrow board of nine ranks. A game on eight ranks
// reads their low words.

// step is a displacement in files and ranks.
type step struct{ files, ranks int }

var (
	orthogonals = []step{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	diagonals   = []step{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	compass     = append(orthogonals[:4:4], diagonals...)
)

var (
	orthogonalSteps = leaps(orthogonals...)
	diagonalSteps   = leaps(diagonals...)
	adjacent        = leaps(compass...)
	knightLeaps     = leaps(step{1, 2}, step{2, 1}, step{2, -1}, step{1, -2},
		step{-1, -2}, step{-2, -1}, step{-2, 1}, step{-1, 2})
	pawnDiagonals = [2]squareTable{leaps(step{-1, 1}, step{1, 1}), leaps(step{-1, -1}, step{1, -1})}

	orthogonalRays = rays(orthogonals...)
	diagonalRays   = rays(diagonals...)

	// beyond[from][over] is the next square on the line from one square through
	// another, or noSquare.
	beyond = func() (table [narrowSquares][narrowSquares]Square) {
		for from := range Square(narrowSquares) {
			for over := range table[from] {
				table[from][over] = noSquare
			}
			for _, d := range compass {
				for _, over := range from.ray(d) {
					table[from][over] = over.shifted(d)
				}
			}
		}
		return table
	}()
)

// squareTable holds a set for each square. It is longer than the board so that
// a masked index needs no bounds check.
type squareTable [128]SquareSet

func (t *squareTable) at(s Square) SquareSet { return t[s&127] }
func (t *squareTable) low(s Square) bitboard { return t[s&127].low }

// shifted returns the square one step away, or noSquare if that is off the narrow board.
func (s Square) shifted(d step) Square { return s.shiftedWithin(d, NarrowFiles, narrowRanks) }

func (s Square) shiftedWithin(d step, files, ranks int) Square {
	file, rank := s.File()+d.files, s.Rank()+d.ranks
	if s == noSquare || file < 0 || file >= files || rank < 0 || rank >= ranks {
		return noSquare
	}
	return SquareAt(file, rank)
}

// ray lists the squares from s, exclusive, to the edge.
func (s Square) ray(d step) []Square {
	squares := make([]Square, 0, narrowRanks)
	for s = s.shifted(d); s != noSquare; s = s.shifted(d) {
		squares = append(squares, s)
	}
	return squares
}

func setOf(squares ...Square) (set SquareSet) {
	for _, s := range squares {
		set = set.or(only(s))
	}
	return set
}

func leaps(steps ...step) (table squareTable) {
	for from := range Square(narrowSquares) {
		for _, d := range steps {
			table[from] = table[from].or(only(from.shifted(d)))
		}
	}
	return table
}

func rays(steps ...step) (table squareTable) {
	for from := range Square(narrowSquares) {
		for _, d := range steps {
			table[from] = table[from].or(setOf(from.ray(d)...))
		}
	}
	return table
}

// captureTable describes the captures of a piece that can be blocked.
type captureTable struct {
	victims squareTable                             // by origin: what it could capture on an empty board
	origins squareTable                             // by victim: where such a capture could start
	paths   [narrowSquares][narrowSquares]SquareSet // by victim and origin: what must be empty
}

func (t *captureTable) add(from, victim Square, path ...Square) {
	t.victims[from] = t.victims[from].or(only(victim))
	t.origins[victim] = t.origins[victim].or(only(from))
	t.paths[victim][from] = setOf(path...)
}

// lineCaptures tabulates a piece that moves along lines and lands inside
// limit(from). It ignores the first skip squares of a line, and lands overshoot
// squares past its victim.
func lineCaptures(lines []step, skip, overshoot int, limit func(from Square) SquareSet) *captureTable {
	table := new(captureTable)
	for from := range Square(narrowSquares) {
		inside := limit(from)
		for _, d := range lines {
			ray := from.ray(d)
			for i := skip; i+overshoot < len(ray) && inside.has(ray[i+overshoot]); i++ {
				table.add(from, ray[i], append(ray[skip:i:i], ray[i+1:i+1+overshoot]...)...)
			}
		}
	}
	return table
}

// narrowLines holds the squares between any two on a line.
var narrowLines = lineCaptures(compass, 0, 0, func(Square) SquareSet { return SquareSet{everywhere, rank1} })

func eightRanks(Square) SquareSet { return SquareSet{low: everywhere} }

// attackers returns those of pieces whose path to victim is clear.
func (t *captureTable) attackers(victim Square, pieces, occupied SquareSet) (found SquareSet) {
	for pieces = pieces.and(t.origins.at(victim)); pieces.any(); pieces = pieces.rest() {
		if from := pieces.first(); !t.paths[victim][from].meets(occupied) {
			found = found.or(only(from))
		}
	}
	return found
}

// lowAttackers is attackers on eight ranks. There is seldom more than one piece in
// line, and trying a phantom costs less than a branch on whether there is any.
func (t *captureTable) lowAttackers(victim Square, pieces, occupied bitboard) (found bitboard) {
	for pieces &= t.origins.low(victim); ; {
		piece := pieces & -pieces
		pieces ^= piece
		_, isClear := bits.Sub64(uint64(t.paths[victim&63][(piece|1<<63).first()].low&occupied), 1, 0)
		found |= piece & -bitboard(isClear)
		if pieces == 0 {
			return found
		}
	}
}

// thinPaths returns the paths from pieces to victim that one move could clear.
// A move empties at most two squares: the mover's and a jumped victim's.
func (t *captureTable) thinPaths(victim Square, pieces, occupied SquareSet) (squares SquareSet) {
	for pieces = pieces.and(t.origins.at(victim)); pieces.any(); pieces = pieces.rest() {
		if path := t.paths[victim][pieces.first()]; path.and(occupied).count() <= 2 {
			squares = squares.or(path)
		}
	}
	return squares
}
