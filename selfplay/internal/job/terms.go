package job

import (
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Terms are the conditions that games were played under, with every default filled in.
type Terms struct {
	// Limits has each engine's, by its name.
	Limits       map[string]engine.Limit `json:"limits"`
	Openings     Openings                `json:"openings"`
	Adjudication game.Adjudication       `json:"adjudication"`
}

// Openings say how games began.
type Openings struct {
	// Book is the path of the book, or empty. Digest is the SHA-256 of its openings.
	Book   string `json:"book,omitempty"`
	Digest string `json:"book_sha256,omitempty"`
	Order  string `json:"order,omitempty"`
	// Starts is the number of Chess960 positions that stood in for a book, or zero.
	Starts       int `json:"starts,omitempty"`
	RandomPlies  int `json:"random_plies"`
	MaxImbalance int `json:"max_imbalance"`
}

// TermsOf returns the terms of engines that were dealt some openings.
func TermsOf(conditions Conditions, deal *opening.Spec, engines ...engine.Identity) Terms {
	terms := Terms{Limits: map[string]engine.Limit{}, Adjudication: conditions.Adjudication}
	terms.Openings = Openings{Starts: deal.Starts, RandomPlies: deal.RandomPlies, MaxImbalance: deal.MaxImbalance}
	if deal.Book != nil {
		terms.Openings.Book, terms.Openings.Digest = conditions.Openings.Book, deal.Book.Digest()
		terms.Openings.Order = deal.Order
	}
	for _, e := range engines {
		terms.Limits[e.Name] = e.Limit
	}
	return terms
}
