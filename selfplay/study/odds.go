package study

import (
	"slices"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// oddsTally has the first player's points under each imbalance, in sorted order.
type oddsTally struct {
	Cells []oddsCell `json:"cells"`
}

type oddsCell struct {
	Imbalance imbalance `json:"imbalance"`
	Points    points    `json:"points"`
}

func (t *oddsTally) games() (games int64) {
	for _, cell := range t.Cells {
		games += cell.Points.games()
	}
	return games
}

func (t *oddsTally) add(record *game.Record) {
	t.cell(imbalanceOf(&record.Opening.Start)).add(record.Outcome.Result, rules.First)
}

func (t *oddsTally) cell(surplus imbalance) *points {
	i, found := slices.BinarySearchFunc(t.Cells, surplus, func(cell oddsCell, surplus imbalance) int {
		return slices.Compare(cell.Imbalance[:], surplus[:])
	})
	if !found {
		t.Cells = slices.Insert(t.Cells, i, oddsCell{Imbalance: surplus})
	}
	return &t.Cells[i].Points
}
