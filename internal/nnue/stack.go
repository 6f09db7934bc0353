package nnue

import (
	"slices"

	"github.com/sparchess/spar/rules"
)

// A Stack scores the positions along a line of play, each from the one before. A
// position's height is its distance from the root. A Stack is for one goroutine.
type Stack struct {
	network *Network
	frames  []frame
	root    rules.Position // whose sums the first frame holds
	change  rules.Change
	cache   [2][]cachedView // by side and view
}

type frame struct {
	accumulator
	score rules.Centipawns
	// summed holds the views that the sums are right for. A side whose view has changed is put
	// right only when the position is scored or played from, since a search often does neither.
	summed [2]view
}

// A cachedView holds one side's sums in the last position in which it came to have a view.
// The next such position is usually much like it, and so needs only a few rows.
type cachedView struct {
	sums     []int16
	position rules.Position
}

// NewStack returns a stack for heights up to maxHeight.
func (n *Network) NewStack(maxHeight int) *Stack {
	const room = 2 * rules.Places // for the change between any two positions
	s := &Stack{network: n}
	s.change = rules.Change{Removed: make([]rules.Fact, 0, room), Added: make([]rules.Fact, 0, room)}
	for sums := range slices.Chunk(make([]int16, (maxHeight+1)*2*n.Hidden()), 2*n.Hidden()) {
		s.frames = append(s.frames, frame{accumulator: accumulator{sums: sums}})
	}
	n.fill(&s.frames[0].accumulator, nil, 0, rules.First)
	if len(n.layout.Shape.RoyalBuckets) == 0 {
		return s
	}
	for side := range s.cache {
		s.cache[side] = make([]cachedView, 2*n.layout.Buckets)
		for i := range s.cache[side] {
			s.cache[side][i].sums = slices.Clone(n.biases())
		}
	}
	return s
}

// Begin makes p the root.
func (s *Stack) Begin(p *rules.Position) {
	// In a game each root is a move or two from the last, so few squares change.
	s.arrive(&s.frames[0], &s.frames[0], &s.root, p, s.change.Between(&s.root, p))
	s.root = *p
	s.Score(0, p)
}

// Push follows a move from the position at a height to the next. NoMove is a pass.
func (s *Stack) Push(height int, before, after *rules.Position, m rules.Move) {
	here, next := &s.frames[height], &s.frames[height+1]
	if here.summed != here.views {
		s.settle(here, before)
	}
	next.buckets, next.summed = here.buckets, here.views
	if m == rules.NoMove {
		next.score = s.network.keep(&next.accumulator, &here.accumulator, after.Turn())
		return
	}
	n := s.network
	if !before.IsPlain(m) || !n.onlyPieces {
		s.arrive(next, here, before, after, s.change.OfMove(before, after, m))
		return
	}
	added, facts, start := rules.OnSquare(after.At(m.To()), m.To()), n.factsFor(&here.buckets), here.start
	left := rules.OnSquare(before.At(m.From()), m.From())
	change := step{add: start + facts.of(added), remove: start + facts.of(left)}
	change.removeToo, change.rows = change.remove, 2
	if m.IsCapture() {
		change.removeToo, change.rows = start+facts.of(rules.OnSquare(before.At(m.Victim()), m.Victim())), 3
	}
	if n.bucketed {
		next.pieces = here.pieces + 2 - uint8(change.rows)
		if added.Piece.Kind() == rules.Royal {
			n.placeRoyal(&next.buckets, added.Piece.Side(), m.To())
		}
	}
	next.score = n.apply(&next.accumulator, &here.accumulator, &change, after.Turn())
}

// Score returns the score, for the side to move, of p, the position at a height.
func (s *Stack) Score(height int, p *rules.Position) rules.Centipawns {
	here := &s.frames[height]
	if here.summed != here.views {
		s.settle(here, p)
	}
	return here.score
}

// arrive works out next, which starts with the buckets of previous and may be the same frame.
func (s *Stack) arrive(next, previous *frame, before, after *rules.Position, c rules.Change) {
	n, turn := s.network, after.Turn()
	if n.bucketed {
		n.follow(&next.buckets, c.Removed, c.Added)
	}
	if after.Lead() != before.Lead() {
		n.changeLead(&next.accumulator, &previous.accumulator, before.Lead(), after.Lead(), turn)
		previous = next
	}
	next.score = n.play(&next.accumulator, &previous.accumulator, c.Removed, c.Added, turn)
}

// settle puts right the sums of each side whose view has changed, and the score.
func (s *Stack) settle(f *frame, p *rules.Position) {
	for side := rules.First; side <= rules.Second; side++ {
		if f.summed[side] != f.views[side] {
			s.refresh(&f.accumulator, side, p)
		}
	}
	f.score, f.summed = s.network.keep(&f.accumulator, &f.accumulator, p.Turn()), f.views
}

// refresh works out one side's sums from the cache.
func (s *Stack) refresh(a *accumulator, side rules.Side, p *rules.Position) {
	n, cached := s.network, &s.cache[side][a.views[side]]
	facts, rows, sums := n.factsFor(&a.buckets), n.rows[a.start.of(side):], a.sums[int(side)*Lanes:]
	if was := cached.position.Lead(); was != p.Lead() {
		exchange(cached.sums, sums, rows[n.lead(p.Lead()).of(side):], rows[n.lead(was).of(side):])
	}
	c := s.change.Between(&cached.position, p)
	for i := range max(len(c.Added), len(c.Removed), 1) {
		var add, remove rowPair
		if i < len(c.Added) {
			add = facts.of(c.Added[i])
		}
		if i < len(c.Removed) {
			remove = facts.of(c.Removed[i])
		}
		exchange(cached.sums, sums, rows[add.of(side):], rows[remove.of(side):])
	}
	cached.position.Set(p)
}
