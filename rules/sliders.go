package rules

// Slides are looked up one line at a time: a multiplication gathers the line's
// occupancy into a small index. The tables serve both board sizes and fit in the
// first-level cache, which magic bitboards do not.

const (
	gatherFiles = fileA << 1         // brings files b to g of a line to the top six bits
	gatherRanks = 0x0102040810204080 // brings ranks 2 to 8 of the a-file to the top seven
)

var (
	rankLines         = rays(step{1, 0}, step{-1, 0})
	diagonalLines     = rays(step{1, 1}, step{-1, -1})
	antidiagonalLines = rays(step{-1, 1}, step{1, -1})

	// acrossFiles[file][occupancy] holds the whole of each file that a slide reaches.
	acrossFiles = func() (table [NarrowFiles][64]bitboard) {
		for file := range table {
			for inner := range table[file] {
				reached := slowSlides(SquareAt(file, 0), SquareSet{low: bitboard(inner) << 1}, step{1, 0}, step{-1, 0})
				table[file][inner] = reached.low * fileA
			}
		}
		return table
	}()

	// alongFile[word][rank][occupancy] holds the squares of the a-file that a slide reaches.
	alongFile = func() (table [2][16][128]bitboard) {
		for inner := range 128 {
			var occupied SquareSet
			for i := range 7 {
				occupied.low |= bitboard(inner>>i&1) << SquareAt(0, i+1)
			}
			for rank := range narrowRanks {
				reached := slowSlides(SquareAt(0, rank), occupied, step{0, 1}, step{0, -1})
				table[0][rank][inner], table[1][rank][inner] = reached.low, reached.high
			}
		}
		return table
	}()
)

// slowSlides walks each ray up to and including its first occupied square.
func slowSlides(from Square, occupied SquareSet, lines ...step) (reached SquareSet) {
	for _, d := range lines {
		for s := from.shifted(d); s != noSquare; s = s.shifted(d) {
			reached = reached.or(only(s))
			if occupied.has(s) {
				break
			}
		}
	}
	return reached
}

// slide returns the squares reached along a rank or a diagonal through from.
func slide(from Square, line, occupied bitboard) bitboard {
	return acrossFiles[from&7][occupied&line*gatherFiles>>58] & line
}

func fileIndex(from Square, occupied bitboard) bitboard {
	return occupied >> (from & 7) & fileA * gatherRanks >> 57
}

func diagonalSlides(from Square, occupied bitboard) bitboard {
	return slide(from, diagonalLines.low(from), occupied) | slide(from, antidiagonalLines.low(from), occupied)
}

func orthogonalSlides(from Square, occupied bitboard) bitboard {
	return slide(from, rankLines.low(from), occupied) | alongFile[0][from>>3&15][fileIndex(from, occupied)]<<(from&7)
}

// tallSlide is slide on nine ranks. A line crosses each file once, so the two
// words can be gathered together.
func tallSlide(from Square, line, occupied SquareSet) SquareSet {
	files := acrossFiles[from&7][(occupied.low&line.low|occupied.high&line.high)*gatherFiles>>58]
	return SquareSet{files & line.low, files & line.high}
}

func tallDiagonalSlides(from Square, occupied SquareSet) SquareSet {
	return tallSlide(from, diagonalLines.at(from), occupied).or(tallSlide(from, antidiagonalLines.at(from), occupied))
}

func tallOrthogonalSlides(from Square, occupied SquareSet) SquareSet {
	rank, index := from>>3&15, fileIndex(from, occupied.low)
	file := SquareSet{alongFile[0][rank][index] << (from & 7), alongFile[1][rank][index] << (from & 7)}
	return tallSlide(from, rankLines.at(from), occupied).or(file)
}
