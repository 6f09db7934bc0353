package rules

// Square is a square of the board, numbered rank*8 + file from a1.
type Square uint8

const (
	// Files is the width of every board.
	Files = 8
	// MaxSquares is the size of the largest board.
	MaxSquares = Files * maxRanks

	maxRanks        = 9
	noSquare Square = 127
)

// SquareAt returns the square on a file and rank, both counted from 0.
func SquareAt(file, rank int) Square { return Square(rank*Files + file) }

// File returns the square's file, 0 for the a-file.
func (s Square) File() int { return int(s & 7) }

// Rank returns the square's rank, 0 for the first player's back rank.
func (s Square) Rank() int { return int(s >> 3) }

// String returns the square's name, such as "e4".
func (s Square) String() string { return string(s.appendName(nil)) }

func (s Square) appendName(b []byte) []byte {
	return append(b, 'a'+byte(s.File()), '1'+byte(s.Rank()))
}

// parseSquare reads the name of a square on a board of the given height.
func parseSquare(text string, ranks int) (Square, bool) {
	if len(text) != 2 {
		return noSquare, false
	}
	file, rank := int(text[0])-'a', int(text[1])-'1'
	if file < 0 || file >= Files || rank < 0 || rank >= ranks {
		return noSquare, false
	}
	return SquareAt(file, rank), true
}
