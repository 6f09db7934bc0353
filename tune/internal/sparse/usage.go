package sparse

import "math"

// Usage is how much of the data bears on one term.
type Usage struct {
	// Positions counts those in which the term's count is not zero.
	Positions int64
	// Middlegame and Endgame sum the count's size, split by phase and scaled.
	Middlegame, Endgame float64
}

// AddUsage adds the positions of b to usage, which has an entry for each term.
func (l *Layout) AddUsage(usage []Usage, b *Block) {
	for _, e := range b.extras {
		size, u := math.Abs(float64(e.count)), &usage[e.term]
		middlegame, endgame := b.shares(int(e.position))
		u.Positions++
		u.Middlegame += size * middlegame
		u.Endgame += size * endgame
	}
	counts := make([]int16, l.Terms())
	var shares [blockPositions]pair
	for i := range b.Targets {
		shares[i][0], shares[i][1] = b.shares(i)
	}
	for first, position := 0, 0; first < len(b.quads); {
		end, positions := b.chainEnd(first)
		l.addUsageOfChain(usage, counts, b.quads[first:end], b.marks[first:end], shares[position:][:positions])
		for _, q := range b.quads[first:end] {
			for _, s := range q {
				counts[l.features[s/2].Term] = 0
			}
		}
		first, position = end, position+positions
	}
}

// chainEnd returns the end of the chain that starts at a quad, and its positions.
func (b *Block) chainEnd(first int) (end, positions int) {
	for end = first; end == first || end < len(b.marks) && b.marks[end]&beginsChain == 0; end++ {
		positions += int(b.marks[end] & endsPosition)
	}
	return end, positions
}

// addUsageOfChain credits each change to all the positions that follow it.
func (l *Layout) addUsageOfChain(usage []Usage, counts []int16, quads []quad, marks []mark, shares []pair) {
	var middlegame, endgame float64
	for _, share := range shares {
		middlegame += share[0]
		endgame += share[1]
	}
	for i, q := range quads {
		for _, s := range q {
			change := l.features[s/2]
			before := counts[change.Term]
			after := before + change.Count
			counts[change.Term] = after
			growth := float64(max(after, -after) - max(before, -before))
			u := &usage[change.Term]
			u.Positions += int64((nonZero(after) - nonZero(before)) * len(shares))
			u.Middlegame += growth * middlegame
			u.Endgame += growth * endgame
		}
		if marks[i]&endsPosition != 0 {
			middlegame -= shares[0][0]
			endgame -= shares[0][1]
			shares = shares[1:]
		}
	}
}
