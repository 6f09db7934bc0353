package rules

// Traits are counts that describe a position through the way that its game's
// pieces move. They are here because they need the attack tables; what each is
// worth is for an evaluation to say.

// TraitSet is a choice among the families of traits.
type TraitSet uint8

// The families of traits.
const (
	MobilityTraits TraitSet = 1 << iota // how freely and how well the officers stand
	ThreatTraits                        // enemy pieces under attack
	RoyalTraits                         // danger to the enemy's royal piece, and cover for one's own
	PawnTraits                          // passed Pawns and Pawn structure
)

// Trait names one count.
type Trait struct {
	Family TraitSet
	Name   string
	Kind   Kind // the piece that it is about, if any
	Index  int  // in TraitCounts; in a built-in game, also its place among the Traits
}

// A TraitBlock holds each side's count of 64 traits.
type TraitBlock [2][traitsInBlock]int16

const traitsInBlock = 64

// TraitCounts holds each side's count of each trait. It is large, so it is best kept and used again.
type TraitCounts struct {
	// Blocks is in the order of [Trait.Index]. A game of up to seven kinds uses the first alone.
	Blocks  [3]TraitBlock
	attacks [2][32]SquareSet // by side and kind; NoKind holds all of a side's
}

// Of returns a side's count of the trait with an index.
func (c *TraitCounts) Of(side Side, index int) int16 {
	return c.Blocks[index/traitsInBlock][side&1][index%traitsInBlock]
}

type trait uint8

const (
	officerKinds = trait(Royal - Knight)
	passedSteps  = 5 // a passed Pawn farther from the last rank counts as this far
)

// Each trait "by officer" is followed by one for each further kind of officer.
const (
	reachByOfficer    trait = 0
	crampedByOfficer        = reachByOfficer + officerKinds
	openFileByOfficer       = crampedByOfficer + officerKinds
	outpostByOfficer        = openFileByOfficer + officerKinds
	pairByOfficer           = outpostByOfficer + officerKinds

	threatByPawn    = pairByOfficer + officerKinds
	threatByCheaper = threatByPawn + 1
	hangingOfficer  = threatByCheaper + 1
	hangingPawn     = hangingOfficer + 1

	siegeByOfficer = hangingPawn + 1
	checkByOfficer = siegeByOfficer + officerKinds
	siegeSquared   = checkByOfficer + officerKinds
	sameBank       = siegeSquared + 1
	flights        = sameBank + 1
	shelter        = flights + 1
	openLines      = shelter + 1
	openLandings   = openLines + 1
	chase          = openLandings + 1
	cornered       = chase + 1

	passedByStep    = cornered + 1
	passedFree      = passedByStep + passedSteps
	passedGoalBound = passedFree + 1
	passedOwnRoyal  = passedGoalBound + 1
	passedFoeRoyal  = passedOwnRoyal + 1
	supportedPawn   = passedFoeRoyal + 1
	pawnBeside      = supportedPawn + 1
	doubledPawn     = pawnBeside + 1
	isolatedPawn    = doubledPawn + 1
	stuckPawn       = isolatedPawn + 1
	pawnlessLead    = stuckPawn + 1

	// The traits by officer of the kinds after Royal come last, kind by kind, in the same order.
	lateKindTraits = pawnlessLead + 1
	officerTraits  = 7
)

// Traits names the counts of [Position.CountTraits] that the game has, in order.
func (v *Variant) Traits() (traits []Trait) {
	next := trait(0)
	has := func(family TraitSet) bool {
		return (family != PawnTraits || v.hasPawn()) && (family != RoyalTraits || v.Piece(Royal).Kind == Royal)
	}
	byOfficer := func(family TraitSet, suffixes ...string) {
		for _, suffix := range suffixes {
			for _, kind := range v.design.officers {
				if has(family) {
					traits = append(traits, Trait{family, v.Piece(kind).Name + "_" + suffix, kind, int(next.by(kind))})
				}
			}
			next += officerKinds
		}
	}
	single := func(family TraitSet, names ...string) {
		for _, name := range names {
			if has(family) {
				traits = append(traits, Trait{Family: family, Name: name, Index: int(next)})
			}
			next++
		}
	}
	byOfficer(MobilityTraits, "reach", "cramped", "open_file", "outpost", "pair")
	single(ThreatTraits, "by_pawn", "by_cheaper", "hanging_officer", "hanging_pawn")
	byOfficer(RoyalTraits, "siege", "safe_check")
	single(RoyalTraits, "siege_squared", "same_bank", "flights", "shelter",
		"open_lines", "open_landings", "chase", "cornered")
	single(PawnTraits, "passed_1", "passed_2", "passed_3", "passed_4", "passed_5", "passed_free", "passed_goal_bound",
		"passed_own_royal_distance", "passed_enemy_royal_distance",
		"supported", "beside", "doubled", "isolated", "stuck", "pawnless_lead")
	return traits
}

// traitCounter is the work in progress of CountTraits.
type traitCounter struct {
	p        *Position
	counts   *TraitCounts
	occupied SquareSet
	pawns    [2]SquareSet // short of both back ranks
	attacks  *[2][32]SquareSet
	siege    [2]int // attacks on the squares about the enemy's royal piece
}

// CountTraits sets the counts of the chosen families. What it leaves in the
// others means nothing.
func (p *Position) CountTraits(families TraitSet, counts *TraitCounts) {
	counts.Blocks[0] = TraitBlock{}
	if p.design.kindCount > fewKinds {
		clear(counts.Blocks[1:])
	}
	var s traitCounter
	s.p, s.counts, s.attacks, s.occupied = p, counts, &counts.attacks, p.occupied()
	inner := p.design.inner
	for side := First; side <= Second; side++ {
		pawns := p.side(side).and(p.kind(Pawn))
		s.pawns[side] = pawns.and(inner)
		s.attacks[side][Pawn] = p.pawnAttacks(pawns, side)
	}
	if families != PawnTraits {
		s.officers(First)
		s.officers(Second)
	}
	for side := First; side <= Second; side++ {
		if families&ThreatTraits != 0 {
			s.threats(side)
		}
		if families&RoyalTraits != 0 {
			s.royal(side)
			s.hunt(side)
		}
		if families&PawnTraits != 0 && !p.design.pawnless {
			s.pawnTraits(side)
		}
	}
}

func (s *traitCounter) add(side Side, t trait, n int) {
	s.counts.Blocks[t/traitsInBlock][side&1][t%traitsInBlock] += int16(n)
}

// by returns the trait for a kind of officer.
func (t trait) by(kind Kind) trait {
	if kind > Royal {
		return lateKindTraits + trait(kind-Royal-1)*officerTraits + t/officerKinds
	}
	return t + trait(kind-Knight)
}

// ahead returns the squares in front of b's, as side's Pawns go straight.
func (b bitboard) ahead(side Side) bitboard {
	if side == First {
		b |= b << 8
		b |= b << 16
		return (b | b<<32) << 8
	}
	b |= b >> 8
	b |= b >> 16
	return (b | b>>32) >> 8
}

func (b bitboard) flanks() bitboard { return b.east() | b.west() }

// files returns the whole of each file on which b has a square.
func (b bitboard) files() bitboard {
	b |= b >> 32
	b |= b >> 16
	return (b | b>>8) & rank1 * fileA
}
