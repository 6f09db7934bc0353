package rules

// Result is who has won a game.
type Result uint8

// The results.
const (
	InPlay Result = iota
	FirstWins
	Draw
	SecondWins
)

// WinFor returns the result in which side wins.
func WinFor(side Side) Result {
	if side == First {
		return FirstWins
	}
	return SecondWins
}

// String returns the result as PGN writes it.
func (r Result) String() string {
	return [...]string{InPlay: "*", FirstWins: "1-0", Draw: "1/2-1/2", SecondWins: "0-1"}[r]
}

// Score returns the first player's share of the point; a game in play counts as half.
func (r Result) Score() float64 {
	return [...]float64{InPlay: 0.5, FirstWins: 1, Draw: 0.5, SecondWins: 0}[r]
}

// Termination is why a game ended, as datasets record it. It is empty for a
// game in play.
type Termination string

// Endings by the rules. A game file may name three more.
const (
	Checkmate            Termination = "checkmate"
	Stalemate            Termination = "stalemate"
	Pawnmate             Termination = "pawnmate"
	SixPoint             Termination = "sixpoint"
	Repetition           Termination = "repetition"
	FiftyMoves           Termination = "fifty-moves"
	InsufficientMaterial Termination = "insufficient-material"
	MoveLimit            Termination = "move-limit" // of a game file, if that is not fifty
	PerpetualCheck       Termination = "perpetual-check"
	CheckCount           Termination = "check-count"
	Explosion            Termination = "explosion" // of the royal piece
)

// Endings that a referee or an import records; the rules never give them.
const (
	AdjudicatedWin  Termination = "adjudicated-win"
	AdjudicatedDraw Termination = "adjudicated-draw"
	MaxPlies        Termination = "max-plies"
	Unknown         Termination = "unknown"
)

// Outcome is how a game stands. The zero value is a game in play.
type Outcome struct {
	Result      Result
	Termination Termination
}

// Outcome judges the position on its own; [Game.Outcome] adds repetition.
func (p *Position) Outcome() Outcome {
	var buffer [128]Move
	if len(p.AppendMoves(buffer[:0], All)) == 0 {
		return p.ending()
	}
	if rule := p.DrawClaim(); rule != "" {
		return Outcome{Draw, rule}
	}
	return Outcome{}
}

func (p *Position) lossBy(cause Termination) Outcome {
	return Outcome{WinFor(p.turn.Other()), cause}
}

// lossWithoutMoves is the ending of both variants, in which stalemate loses.
func (p *Position) lossWithoutMoves() Outcome {
	if p.inCheck {
		return p.lossBy(Checkmate)
	}
	return p.lossBy(Stalemate)
}
