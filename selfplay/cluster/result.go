package cluster

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// result is what a worker returns for a job.
type result struct {
	Plan     string // its hash
	Worker   string
	Programs map[string]string // what each outside engine was, by its name
	Elapsed  time.Duration
	Games    []wireGame
}

// wireGame is a record without its start position, which the submitter knows.
type wireGame struct {
	Index   int64
	Opening []rules.Move
	Plies   []engine.Ply
	Outcome rules.Outcome
	Forfeit *game.Forfeit
	Lapses  []game.Lapse
}

func (r *result) add(record *game.Record) {
	sent := wireGame{record.Index, record.Opening.Moves, record.Plies, record.Outcome, record.Forfeit, record.Lapses}
	r.Games = append(r.Games, sent)
}

func (r *result) encode() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(r)
	return data.Bytes(), err
}

func decodeResult(data []byte) (*result, error) {
	var r result
	return &r, gob.NewDecoder(bytes.NewReader(data)).Decode(&r)
}

// records returns the result's games if they are the ones asked for, and legal.
func (r *result) records(plan *job.Plan, planHash string, want job.Range) ([]game.Record, error) {
	if r.Plan != planHash {
		return nil, errors.New("it belongs to another run")
	}
	if int64(len(r.Games)) != want.Len() {
		return nil, fmt.Errorf("it holds %d games, not %d", len(r.Games), want.Len())
	}
	records := make([]game.Record, len(r.Games))
	for i, sent := range r.Games {
		index := want.First + int64(i)
		if sent.Index != index {
			return nil, fmt.Errorf("it holds game %d in place of game %d", sent.Index, index)
		}
		var err error
		records[i], err = sent.record(plan)
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", index, err)
		}
	}
	return records, r.pinPrograms(plan)
}

// pinPrograms refuses games that were played by another program than the run's earlier ones.
func (r *result) pinPrograms(plan *job.Plan) error {
	if plan.Pin == nil {
		return nil
	}
	for _, spec := range plan.Engines {
		if !spec.Outside() {
			continue
		}
		program := r.Programs[spec.Name]
		if program == "" {
			return fmt.Errorf("it does not say what played as %s", spec.Name)
		}
		if err := plan.Pin(spec.Name, program); err != nil {
			return err
		}
	}
	return nil
}

func (g wireGame) record(plan *job.Plan) (game.Record, error) {
	number, seats := plan.Schedule(g.Index)
	line, err := plan.Openings.Base(plan.Variant, plan.Seed, number)
	if err != nil {
		return game.Record{}, err
	}
	// A book line that is already decided gets no random plies.
	random := len(g.Opening) - len(line.Moves)
	rightLength := random == plan.Openings.RandomPlies || random == 0 && plan.Openings.Book != nil
	if !rightLength || !slices.Equal(g.Opening[:len(line.Moves)], line.Moves) {
		return game.Record{}, errors.New("it has the wrong opening")
	}
	if f := g.Forfeit; f != nil && (f.Side > rules.Second || !plan.Engines[seats[f.Side]].Outside()) {
		return game.Record{}, errors.New("it is forfeited by a player that cannot forfeit")
	}
	outOfRange := func(ply engine.Ply) bool { return ply.Score < -eval.Mate || ply.Score > eval.Mate }
	if slices.ContainsFunc(g.Plies, outOfRange) {
		return game.Record{}, errors.New("it has a score out of range")
	}
	line.Moves = g.Opening
	record := game.Record{
		Index: g.Index, Opening: line, Plies: g.Plies, Outcome: g.Outcome, Forfeit: g.Forfeit, Lapses: g.Lapses,
	}
	return record, record.Check(plan.Adjudication)
}
