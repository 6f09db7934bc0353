package rating

// Pairing is the record and the statistics of player A against player B.
type Pairing struct {
	A string `json:"a"`
	B string `json:"b"`
	Tally
	Estimate
	// LLR is the SPRT's log-likelihood ratio, or nil without a test.
	LLR     *float64 `json:"llr"`
	Verdict Verdict  `json:"verdict"`
	// Forfeits counts the games that either player lost on time, by an illegal
	// move or by failing to answer.
	Forfeits int `json:"forfeits"`
	// Repeats counts the games that are in none of the figures, since they repeat earlier ones.
	Repeats int `json:"repeated_games"`
	// Stopped is set if a sequential test chose how long the match was.
	Stopped bool `json:"stopped_by_test,omitempty"`
}

// NewPairing works out the statistics of a's tally against b. The test may be nil.
func NewPairing(a, b string, tally Tally, test *SPRT) Pairing {
	pairing := Pairing{A: a, B: b, Tally: tally, Estimate: tally.Estimate()}
	if test != nil {
		llr, verdict := test.Test(tally)
		pairing.LLR, pairing.Verdict = figure(llr), verdict
	}
	return pairing
}

// AllowForStopping widens the intervals of a match that a sequential test ended.
func (p *Pairing) AllowForStopping() {
	p.Stopped = true
	p.Estimate = p.estimate(stoppingStretch)
}
