package page

import (
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// sampleGames is how many games a page lets its reader step through.
const sampleGames = 8

// A sample is a game to show.
type sample struct {
	title   string
	start   rules.Position
	moves   []rules.Move
	scores  map[int]eval.Score // by index in moves, for the first player
	outcome rules.Outcome
	// players are set if each side has its own engine, and so its own scores.
	players []string
}

// gameData holds all that the page's script needs, so that it knows no rules.
type gameData struct {
	Board   diagram.Layout `json:"board"`
	Title   string         `json:"-"`
	Graph   *drawing       `json:"-"`
	Outcome string         `json:"outcome"`
	Plies   []plyData      `json:"plies"` // the start, then one after each move
}

type plyData struct {
	diagram.Ply
	Score string `json:"score,omitempty"`
}

// gamesCard returns a card that steps through games. A page has at most one.
func gamesCard(samples []sample) card {
	var games []gameData
	for _, s := range samples {
		variant := s.start.Variant()
		outcome := words.Outcome(variant, s.outcome)
		games = append(games, gameData{
			Board: diagram.NewLayout(variant), Title: s.title + ": " + outcome,
			Graph: s.graph(), Outcome: outcome, Plies: s.plies(),
		})
	}
	return card{Size: wholeRow, Viewer: games}
}

func (s sample) plies() []plyData {
	position := s.start
	plies := []plyData{{Ply: diagram.Start(&position)}}
	for i, move := range s.moves {
		ply := plyData{Ply: diagram.After(&position, move)}
		if score, known := s.scores[i]; known {
			ply.Score = words.Score(score)
		}
		position.Play(move)
		plies = append(plies, ply)
	}
	return plies
}

// graph plots the scores by ply, or returns nil if the game has none.
func (s sample) graph() *drawing {
	const limit = 10 // Pawns; beyond it the game is decided, and the rest would look flat
	if len(s.scores) == 0 {
		return nil
	}
	series := make([][]point, max(len(s.players), 1))
	for i := range s.moves {
		if score, known := s.scores[i]; known {
			mover := (int(s.start.Turn()) + i) % len(series)
			pawns := max(-limit, min(float64(score)/100, limit))
			series[mover] = append(series[mover], point{x: float64(i + 1), y: pawns})
		}
	}
	c := newChart("Ply", "Pawns for "+s.start.Variant().Info().Sides[rules.First]).counted()
	c.height, c.legend = 140, s.players
	c.guide(point{}, point{x: float64(len(s.moves))})
	for mover, points := range series {
		c.line(mover, points)
	}
	c.include(-1, 1)
	return c.draw()
}
