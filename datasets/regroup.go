package datasets

// regrouper finds the games in a file that lists them in order without naming
// them. A tuner must know, or it would hold out positions from the very games
// that it learns from.
type regrouper struct {
	previous        Row
	seen, following int
}

// assign puts row in the game of the row before it, or in a new one with the
// given number. Unless most rows follow on, the file is shuffled, and one that
// seems to is chance.
func (g *regrouper) assign(row *Row, number int64, sameResults bool) {
	row.Game = number
	if g.seen > 0 && (row.Result == g.previous.Result || !sameResults) && resembles(row, &g.previous) {
		g.following++
		if 2*g.following >= g.seen {
			row.Game = g.previous.Game
		}
	}
	g.previous = *row
	g.seen++
}

// resembles reports whether r looks like a position a little after previous.
func resembles(r, previous *Row) bool {
	const maxGap, uncountedGap, maxChanged = 10, 3, 16 // plies, plies and squares
	gap := r.Ply - previous.Ply
	if r.Position.MoveNumber() == 1 && previous.Position.MoveNumber() == 1 {
		gap = uncountedGap // the file has no move numbers, or always the same
	}
	if gap < 1 || gap > maxGap {
		return false
	}
	changed := r.Position.Differences(&previous.Position)
	most := 3*gap + 1 // A jump capture changes three squares, and castling four.
	if r.Position.Variant().Info().Explosive {
		most = maxChanged
	}
	return changed > 0 && changed <= min(most, maxChanged)
}
