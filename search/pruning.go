package search

import (
	"math"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// The depths up to which, or from which, each rule applies.
const (
	reverseFutilityDepth = 8
	razorDepth           = 3
	nullMoveDepth        = 3
	nullVerifyDepth      = 10
	movePruningDepth     = 8
	singularDepth        = 6
)

func (s *Searcher) margin(id paramID) eval.Score { return eval.Score(s.params.values[id]) }

// cutEarly tries to settle a non-PV node without searching its moves.
func (s *Searcher) cutEarly(n *node, v *visit) (eval.Score, bool) {
	guess := v.known.refine(n.static)
	if guess.IsDecisive() {
		return 0, false
	}

	// Reverse futility: so far ahead that the depth left will not undo it.
	plies := eval.Score(v.depth)
	if v.improving {
		plies--
	}
	if v.depth <= reverseFutilityDepth && guess-s.margin(reverseFutilityMargin)*plies >= v.beta {
		return (guess + v.beta) / 2, true
	}

	// Razoring: so far behind that only a capture could help.
	if v.depth <= razorDepth && guess+s.margin(razorMargin)*eval.Score(v.depth) <= v.alpha {
		if score := s.quiesce(n, v.window); score <= v.alpha {
			return score, true
		}
	}

	if v.depth >= nullMoveDepth && guess >= v.beta {
		return s.tryNullMove(n, v, guess)
	}
	return 0, false
}

// tryNullMove cuts off if the mover is ahead even after passing. Passing is an
// advantage in zugzwang, and in some games stalemate loses, so it needs an
// officer to move, never proves a win, and at great depth is verified.
func (s *Searcher) tryNullMove(n *node, v *visit, guess eval.Score) (eval.Score, bool) {
	if n.arrival == rules.NoMove || s.verifyingNull || !s.movesHelp || n.position.Officers(n.position.Turn()) == 0 {
		return 0, false
	}
	surplusPlies := int(min((guess-v.beta)/s.margin(nullMoveDivisor), 3))
	depth := v.depth - s.params.values[nullMoveReduction] - v.depth/4 - surplusPlies
	earlierPass := s.passIndex
	s.passIndex = s.rootIndex + n.height + 1
	score := -s.search(s.pass(n), v.flipped(), depth, !v.expectCut)
	s.passIndex = earlierPass
	if score < v.beta {
		return 0, false
	}
	if score.IsDecisive() {
		score = v.beta
	}
	if v.depth < nullVerifyDepth {
		return score, true
	}
	s.verifyingNull = true
	verified := s.search(n, v.window, depth, false) >= v.beta
	s.verifyingNull = false
	return score, verified
}

// quietsAreHopeless reports whether the quiet moves that remain are too unlikely
// to raise alpha to be worth making, unless they give check.
func (s *Searcher) quietsAreHopeless(n *node, v *visit) bool {
	// Late moves: the ordering has had its chance.
	allowance := s.params.values[lateMoveBase] + v.depth*v.depth
	if !v.improving {
		allowance /= 2
	}
	if v.tried >= allowance {
		return true
	}
	// Futility: no quiet move will make up the distance to alpha.
	depth := eval.Score(max(0, v.depth-s.baseReduction(v)))
	return n.static != noScore && n.static+s.margin(futilityBase)+s.margin(futilityMargin)*depth <= v.alpha
}

// losesTooMuch reports whether a move gives away more than the depth left could win back.
func (s *Searcher) losesTooMuch(n *node, v *visit, m rules.Move, from stage) bool {
	var allowed int
	switch from {
	case quietStage:
		allowed = s.params.values[quietExchangeMargin] * max(0, v.depth-s.baseReduction(v))
	case badNoisyStage:
		allowed = s.params.values[noisyExchangeMargin] * v.depth
	default:
		return false
	}
	return !n.position.GainsAtLeast(m, -rules.Centipawns(allowed))
}

// reductionTable holds the hundredths of a ply to take off, by depth and by the move's place in the order.
type reductionTable [64][64]int16

func newReductionTable(p *params) (table reductionTable) {
	// Whole-number logarithms keep the table the same on every processor.
	var logs [64]int
	for i := 1; i < len(logs); i++ {
		logs[i] = int(100 * math.Log(float64(i)))
	}
	for depth := range table {
		for tried := range table[depth] {
			hundredths := p.values[reductionBase] + logs[depth]*logs[tried]/p.values[reductionDivisor]
			table[depth][tried] = int16(hundredths)
		}
	}
	return table
}

func (s *Searcher) baseReduction(v *visit) int {
	return int(s.reductions[min(v.depth, 63)][min(v.tried, 63)]) / 100
}

// reduction returns by how many plies to reduce a move that has just been played. It sums in
// hundredths so that its terms can be tuned, which by itself is worth 2 ± 9 Elo.
func (s *Searcher) reduction(n *node, v *visit, m rules.Move, quiet bool) int {
	if v.depth < 3 || v.pv && v.tried <= 3 {
		return 0
	}
	values, hundredths := &s.params.values, int(s.reductions[min(v.depth, 63)][min(v.tried, 63)])
	if quiet {
		histories := s.historiesAt(n)
		mover, origin := moverOf(&n.position, m)
		hundredths -= 100 * int(histories.of(m, mover, origin)) / values[historyDivisor]
	} else {
		hundredths += values[noisyReduction]
	}
	if v.expectCut {
		hundredths += values[cutNodeReduction]
	}
	if !v.improving {
		hundredths += values[stagnantReduction]
	}
	if v.pv {
		hundredths -= values[pvRelief]
	}
	if n.child.position.Forced() {
		hundredths -= values[forcingRelief]
	}
	return hundredths / 100
}

// surprise returns the plies to add in searching again a reduced move that has beaten alpha: one
// if it far outscores the best so far, and one less if it barely does. That is worth 7 ± 8 Elo.
func (s *Searcher) surprise(n *node, depth int, score, best eval.Score) int {
	switch {
	case best.IsDecisive() || n.height == 0:
		return 0
	case score > best+s.margin(deeperMargin)+2*eval.Score(depth):
		return 1
	case score < best+eval.Score(depth):
		return -1
	default:
		return 0
	}
}

// mayBeSingular reports whether the table's move is trusted enough to ask if it
// is the only good one.
func (s *Searcher) mayBeSingular(n *node, v *visit) bool {
	return v.depth >= singularDepth && n.height > 0 && n.height < 2*s.rootDepth &&
		v.known.bound&lowerBound != 0 && v.known.depth >= v.depth-3 && !v.known.score.IsDecisive()
}

// searchRivals tests whether any other move comes near the table's score.
func (s *Searcher) searchRivals(n *node, v *visit) (beta, score eval.Score) {
	beta = v.known.score - s.margin(singularMargin)*eval.Score(v.depth)
	n.excluded = v.known.move
	score = s.search(n, above(beta-1), (v.depth-1)/2, v.expectCut)
	n.excluded, n.failedQuiets = rules.NoMove, n.failedQuiets[:0]
	return beta, score
}

// singularExtension returns more plies the farther the table's move stands above its rivals. Going
// beyond one ply either way is worth 14 ± 9 Elo.
func (s *Searcher) singularExtension(v *visit, quiet bool, rivalBeta, rivals eval.Score) int {
	switch {
	case !v.pv && quiet && rivals < rivalBeta-s.margin(tripleExtensionMargin):
		return 3
	case !v.pv && rivals < rivalBeta-s.margin(doubleExtensionMargin):
		return 2
	case rivals < rivalBeta:
		return 1
	case v.known.score >= v.beta || v.expectCut:
		return -2
	default:
		return 0
	}
}
