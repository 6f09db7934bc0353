package study

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

const (
	// maxArmies bounds the book of unequal armies; more games go round it again.
	maxArmies = 20_000
	// attemptsPerArmy is far more than any position with pieces to spare needs.
	attemptsPerArmy = 1000
)

// odds say how unequal the armies are.
type odds struct {
	// removalChances are each piece's chance of being left out, in one army and in the other.
	removalChances [2]float64
	// most is how much one army may lack beyond the other, by nominal values.
	most rules.Centipawns
}

// A foregone conclusion teaches nothing, be it a win or a draw. So the odds are
// short, unless the game is one in which a small lead cannot win.
var (
	shortOdds = odds{[2]float64{0.2, 0.2}, 350}
	longOdds  = odds{[2]float64{0.65, 0.15}, math.MaxInt16}
)

// chooseOdds tries short odds in a few games of each set-up, which count for nothing else.
func (s *study) chooseOdds(ctx context.Context) error {
	const trialGames, tooManyDraws = 40, 30
	for i := len(s.state.LongOdds); i < len(s.setups) && s.OddsGames > 0; i++ {
		armies := shortOdds.armies(s.setups[i].start, s.seedFor(s.seat(i, 0), forTrialArmies), trialGames)
		draws := 0
		if len(armies) > 0 && s.state.Recipe.isNeutral() {
			plan, err := s.planOf(run{use: forTrial, lines: armies, nodes: s.Nodes[0], setup: i})
			if err != nil {
				return err
			}
			err = s.Run(ctx, plan, job.Range{End: trialGames}, func(record *game.Record) error {
				if record.Outcome.Result == rules.Draw {
					draws++
				}
				return nil
			})
			if err != nil {
				return fmt.Errorf("%s: %w", s.setups[i].name, err)
			}
		}
		s.state.LongOdds = append(s.state.LongOdds, draws >= tooManyDraws)
	}
	return nil
}

func (s *study) oddsOf(setup int) odds {
	if setup < len(s.state.LongOdds) && s.state.LongOdds[setup] {
		return longOdds
	}
	return shortOdds
}

// imbalance is the first player's pieces minus the second's, by kind from the Pawn on.
type imbalance [rules.KindCount - rules.Pawn]int

func imbalanceOf(position *rules.Position) (surplus imbalance) {
	for square := range position.Occupied().All() {
		if piece := position.At(square); piece.Side() == rules.First {
			surplus[piece.Kind()-rules.Pawn]++
		} else {
			surplus[piece.Kind()-rules.Pawn]--
		}
	}
	return surplus
}

// armies returns up to count positions, each the start with a few pieces
// left out at random. Asking for more leaves the first ones as they were.
// It returns none where a piece less is no odds.
func (o odds) armies(start rules.Position, seed uint64, count int64) []opening.Line {
	if start.Variant().Info().Misere {
		return nil
	}
	random := rand.New(rand.NewPCG(seed, splitmix.Mix(seed)))
	var lines []opening.Line
	for attempts := 0; int64(len(lines)) < min(count, maxArmies) && attempts < attemptsPerArmy; attempts++ {
		if position, ok := o.thinned(&start, random); ok {
			lines, attempts = append(lines, opening.Line{Start: position}), 0
			slices.Reverse(o.removalChances[:]) // The sides take turns to give the odds.
		}
	}
	return lines
}

// thinned leaves out random pieces, and reports whether that makes fair odds.
func (o odds) thinned(start *rules.Position, random *rand.Rand) (rules.Position, bool) {
	variant := start.Variant()
	var removed []rules.Square
	var lost [2]rules.Centipawns
	for square := range start.Occupied().All() {
		piece := start.At(square)
		if piece.Kind() != rules.Royal && random.Float64() < o.removalChances[piece.Side()] {
			lost[piece.Side()] += variant.Piece(piece.Kind()).Value
			removed = append(removed, square)
		}
	}
	if max(lost[0]-lost[1], lost[1]-lost[0]) > o.most {
		return rules.Position{}, false
	}
	position, err := start.Without(removed...)
	if err != nil {
		return position, false
	}
	return position, position.Outcome().Result == rules.InPlay && imbalanceOf(&position) != imbalanceOf(start)
}
