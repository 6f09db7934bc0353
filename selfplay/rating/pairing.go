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
