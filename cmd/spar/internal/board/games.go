package board

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// offers returns the games on offer: the user's own, the built-in ones, and the other shipped ones.
// Those go by their names and are only read, since
// compiling them all would hold up the page.
func (s *server) offers() (offers []variantInfo, _ error) {
	for _, variant := range rules.Variants() {
		offers = append(offers, newVariantInfo(variant))
	}
	for _, name := range gamefile.Examples() {
		game, err := gamefile.Load(name)
		if err != nil {
			return nil, err
		}
		offers = append(offers, variantInfo{
			ID: name, Name: name, Title: game.Title, Sides: game.Sides, Rules: game.Summary(),
		})
	}
	own := s.Game.Start.Variant()
	if named, _ := rules.ParseVariant(own.String()); named != own {
		offers = slices.Insert(offers, 0, newVariantInfo(own))
	}
	return offers, nil
}

// variantOf returns a game by its ID, which is never taken for a path.
func variantOf(id string) (*rules.Variant, error) {
	variant, err := rules.ParseVariant(id)
	if err != nil {
		return nil, fmt.Errorf("this board has no game %q; reload the page, or give spar play its --variant", id)
	}
	return variant, nil
}

// A setup is what the page needs to begin.
type setup struct {
	Variants  []variantInfo `json:"variants"`
	Record    record        `json:"record"`
	Players   play.Players  `json:"players"`
	MaxLevel  int           `json:"maxLevel"`
	HintLevel int           `json:"hintLevel"`
	MaxMoves  int           `json:"maxMoves"`
}

// A variantInfo is a variant in words.
type variantInfo struct {
	ID    string    `json:"id"`
	Name  string    `json:"name"`
	Title string    `json:"title"`
	Sides [2]string `json:"sides"`
	Rules []string  `json:"rules"`
}

func newVariantInfo(variant *rules.Variant) variantInfo {
	return variantInfo{
		ID: variant.ID(), Name: variant.String(),
		Title: variant.Info().Title, Sides: variant.Info().Sides, Rules: words.Rules(variant),
	}
}

func (s *server) setup(context.Context, struct{}) (setup, error) {
	makeRecord := newRecord
	if s.Loaded {
		makeRecord = pastedRecord
	}
	first, err := makeRecord(s.Game)
	if err != nil {
		return setup{}, err
	}
	offers, err := s.offers()
	return setup{
		Variants: offers, Record: first, Players: s.Players,
		MaxLevel: play.MaxLevel, HintLevel: play.HintLevel, MaxMoves: maxMoves,
	}, err
}

func (s *server) newGame(_ context.Context, id string) (record, error) {
	variant, err := variantOf(id)
	if err != nil {
		return record{}, err
	}
	start := variant.Start()
	if variant.Info().Chess960 {
		deal := rand.New(rand.NewPCG(s.drawSeed(), 0)).IntN(rules.Chess960Starts)
		start = rules.Chess960Start(deal, deal)
	}
	return newRecord(&pgn.Game{Start: start})
}
