package sparse

import "math"

// Usage is how much of the data bears on one term.
type Usage struct {
	// Positions counts those in which the term's count is not zero.
	Positions int64
	// Middlegame and Endgame sum the count's size, split by phase.
	Middlegame, Endgame float64
}

// AddUsage adds the positions of b to usage, which has an entry for each term.
func (l *Layout) AddUsage(usage []Usage, b *Block) {
	for _, e := range b.extras {
		size, share, u := math.Abs(float64(e.count)), middlegameShare(b.phases[e.position]), &usage[e.term]
		u.Positions++
		u.Middlegame += size * share
		u.Endgame += size * (1 - share)
	}
	counts := make([]int16, l.Terms())
	for first, position := 0, 0; first < len(b.quads); {
		end, positions := b.chainEnd(first)
		phases := b.phases[position : position+positions]
		l.addUsageOfChain(usage, counts, b.quads[first:end], b.marks[first:end], phases)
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
func (l *Layout) addUsageOfChain(usage []Usage, counts []int16, quads []quad, marks []mark, phases []uint8) {
	middlegame := 0.0
	for _, phase := range phases {
		middlegame += middlegameShare(phase)
	}
	for i, q := range quads {
		for _, s := range q {
			change := l.features[s/2]
			before := counts[change.Term]
			after := before + change.Count
			counts[change.Term] = after
			growth := float64(max(after, -after) - max(before, -before))
			u := &usage[change.Term]
			u.Positions += int64((nonZero(after) - nonZero(before)) * len(phases))
			u.Middlegame += growth * middlegame
			u.Endgame += growth * (float64(len(phases)) - middlegame)
		}
		if marks[i]&endsPosition != 0 {
			middlegame -= middlegameShare(phases[0])
			phases = phases[1:]
		}
	}
}
