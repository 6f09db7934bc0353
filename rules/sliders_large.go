package rules

import "math/bits"

// Lines and slides on the largest board, of which any large one is a corner.

// largeLines holds the lines through a square, less that square.
type largeLines struct {
	rank, diagonal, antidiagonal SquareSet
	up, down                     SquareSet // along the file
}

var (
	linesThrough [128]largeLines
	// squaresBetween holds the squares strictly between any two on a line.
	squaresBetween = func() (table [MaxSquares][MaxSquares]SquareSet) {
		for from := range Square(MaxSquares) {
			ray := func(files, ranks int) (squares SquareSet) {
				d := step{files, ranks}
				for s := from.shiftedWithin(d, maxFiles, maxRanks); s != noSquare; {
					table[from][s] = squares
					squares, s = squares.or(only(s)), s.shiftedWithin(d, maxFiles, maxRanks)
				}
				return squares
			}
			linesThrough[from] = largeLines{
				rank: ray(1, 0).or(ray(-1, 0)), up: ray(0, 1), down: ray(0, -1),
				diagonal: ray(1, 1).or(ray(-1, -1)), antidiagonal: ray(-1, 1).or(ray(1, -1)),
			}
		}
		return table
	}()
)

func anyBetween(a, b Square) SquareSet { return squaresBetween[a][b] }

func (l *largeLines) orthogonals() SquareSet { return l.rank.or(l.up).or(l.down) }
func (l *largeLines) diagonals() SquareSet   { return l.diagonal.or(l.antidiagonal) }

// largeSlide is slide on the largest board. A line crosses each file once, so multiplications
// fold it into one row of twelve, and spread what is reached there over all ranks.
func largeSlide(file int, line, occupied SquareSet) SquareSet {
	const (
		wingShift = firstWingSquare - 64
		topRanks  = 1<<wingShift - 1
		wingFile  = 0x1111111111
	)
	low, high := occupied.low&line.low, occupied.high&line.high
	row := (low|high&topRanks)*fileA>>56 | high>>wingShift*wingFile>>28&0xf00
	left := row & (1<<(file&15) - 1)
	right := row ^ left
	reached := (right ^ (right - 1)) & (everywhere << ((bits.Len64(uint64(left|1)) - 1) & 63))
	narrow := reached & rank1 * fileA
	return SquareSet{narrow & line.low, (narrow&topRanks | reached>>8&15*(wingFile<<wingShift)) & line.high}
}

func largeDiagonalSlides(from Square, occupied SquareSet) SquareSet {
	lines, file := &linesThrough[from&127], from.File()
	return largeSlide(file, lines.diagonal, occupied).or(largeSlide(file, lines.antidiagonal, occupied))
}

// largeOrthogonalSlides relies on the squares of a file being numbered in order.
func largeOrthogonalSlides(from Square, occupied SquareSet) SquareSet {
	lines := &linesThrough[from&127]
	above, below := occupied.and(lines.up), occupied.and(lines.down)
	low, borrow := bits.Sub64(uint64(above.low), 1, 0)
	up := SquareSet{above.low ^ bitboard(low), above.high ^ (above.high - bitboard(borrow))}

	_, noneHigh := bits.Sub64(uint64(below.high), 1, 0)
	fromLast := func(b bitboard) bitboard { return everywhere << ((bits.Len64(uint64(b|1)) - 1) & 63) }
	down := SquareSet{fromLast(below.low) & -bitboard(noneHigh), fromLast(below.high)}
	return largeSlide(from.File(), lines.rank, occupied).or(up.and(lines.up)).or(down.and(lines.down))
}

// slides returns what a piece reaches along the orthogonal lines, the diagonal ones or both.
func (size boardSize) slides(from Square, occupied SquareSet, orthogonal, diagonal bool) (reached SquareSet) {
	switch size {
	case small:
		if orthogonal {
			reached.low = orthogonalSlides(from, occupied.low)
		}
		if diagonal {
			reached.low |= diagonalSlides(from, occupied.low)
		}
	case tall:
		if orthogonal {
			reached = tallOrthogonalSlides(from, occupied)
		}
		if diagonal {
			reached = reached.or(tallDiagonalSlides(from, occupied))
		}
	case large:
		if orthogonal {
			reached = largeOrthogonalSlides(from, occupied)
		}
		if diagonal {
			reached = reached.or(largeDiagonalSlides(from, occupied))
		}
	}
	return reached
}
