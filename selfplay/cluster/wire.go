package cluster

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// maxJobGames bounds a job, and so the size of its result.
const maxJobGames = 1000

func formatRange(games job.Range) string { return fmt.Sprintf("%d-%d", games.First, games.End) }

func parseRange(text string) (job.Range, error) {
	var games job.Range
	_, err := fmt.Sscanf(text, "%d-%d", &games.First, &games.End)
	if err != nil || games.First < 0 || games.End <= games.First || games.Len() > maxJobGames {
		return job.Range{}, fmt.Errorf("%.40q is not a range of 1 to %d games", text, maxJobGames)
	}
	return games, nil
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// wirePlan is a plan as it travels: weights and book are named by hash, and an
// outside engine by its name alone.
type wirePlan struct {
	Variant string
	rules.Definition
	Seed         uint64
	Engines      []wireEngine
	Round        [][2]int
	Openings     opening.Spec
	Judge        string
	Adjudication game.Adjudication
}

// wireEngine is the part of a spec that may travel. It has no command.
type wireEngine struct {
	Name            string
	Limit           engine.Limit
	Margin, Timeout time.Duration
	Weights         string // empty for an outside engine
	Options         map[string]string
	Scores          engine.View
	Restart         bool
}

// inputs are the files that a run's jobs need, by hash.
type inputs map[string][]byte

func (in inputs) add(data []byte) string {
	hash := hashOf(data)
	in[hash] = data
	return hash
}

func (in inputs) bytes() (total int64) {
	for _, data := range in {
		total += int64(len(data))
	}
	return total
}

// encodePlan returns the hash that names the plan, and with it all its inputs.
func encodePlan(plan *job.Plan) (string, inputs, error) {
	in := inputs{}
	wire := wirePlan{
		Variant: plan.Variant.String(), Definition: plan.Variant.Definition(), Seed: plan.Seed, Round: plan.Round,
		Openings: *plan.Openings, Adjudication: plan.Adjudication,
	}
	if plan.Judge != nil {
		wire.Judge = in.add(plan.Judge.Marshal())
	}
	if book := plan.Openings.Book; book != nil {
		in[book.Digest()] = book.Bytes()
	}
	for _, spec := range plan.Engines {
		sent := wireEngine{
			Name: spec.Name, Limit: spec.Limit, Margin: spec.Margin, Timeout: spec.Timeout,
			Options: spec.Options, Scores: spec.Scores, Restart: spec.Restart,
		}
		if !spec.Outside() {
			sent.Weights = in.add(spec.Weights.Marshal())
		}
		wire.Engines = append(wire.Engines, sent)
	}
	if size := in.bytes(); size > maxObjectBytes {
		return "", nil, fmt.Errorf("the book and the weights take %d MiB, and a run on a server may have %d",
			size>>20, maxObjectBytes>>20)
	}
	data, err := json.Marshal(wire)
	return in.add(data), in, err
}

// planReader rebuilds a plan on a worker.
type planReader struct {
	fetch   func(hash string) ([]byte, error)
	engines map[string]Engine
}

func (r planReader) input(hash string) ([]byte, error) {
	data, err := r.fetch(hash)
	if err == nil && hashOf(data) != hash {
		err = fmt.Errorf("input %.12s does not match its hash", hash)
	}
	return data, err
}

func (r planReader) weights(hash string) (*eval.Weights, error) {
	data, err := r.input(hash)
	if err != nil {
		return nil, err
	}
	return eval.Parse("weights", data)
}

func (r planReader) spec(sent wireEngine) (spec engine.Spec, err error) {
	spec = engine.Spec{
		Name: sent.Name, Limit: sent.Limit, Margin: sent.Margin, Timeout: sent.Timeout,
		Options: sent.Options, Scores: sent.Scores, Restart: sent.Restart,
	}
	if sent.Weights != "" {
		spec.Weights, err = r.weights(sent.Weights)
		return spec, err
	}
	program, listed := r.engines[sent.Name]
	if !listed {
		return spec, fmt.Errorf("the worker's config lists no engine named %q", sent.Name)
	}
	if err := program.permits(sent.Options); err != nil {
		return spec, fmt.Errorf("engine %q: %w", sent.Name, err)
	}
	spec.Command, spec.Dir = append([]string{program.Command}, program.Args...), program.Dir
	return spec, nil
}

func (r planReader) plan(hash string) (*job.Plan, error) {
	data, err := r.input(hash)
	if err != nil {
		return nil, err
	}
	var wire wirePlan
	if err := json.Unmarshal(data, &wire); err != nil {
		return nil, err
	}
	plan := &job.Plan{Seed: wire.Seed, Round: wire.Round, Openings: &wire.Openings, Adjudication: wire.Adjudication}
	plan.Variant, err = wire.Restore(wire.Variant)
	if err != nil {
		return nil, err
	}
	if book := wire.Openings.Book; book != nil {
		data, err = r.input(book.Digest())
		if err != nil {
			return nil, err
		}
		plan.Openings.Book, err = opening.ParseBook(data)
		if err != nil {
			return nil, err
		}
	}
	if wire.Judge != "" {
		plan.Judge, err = r.weights(wire.Judge)
		if err != nil {
			return nil, err
		}
	}
	for _, sent := range wire.Engines {
		spec, err := r.spec(sent)
		if err != nil {
			return nil, err
		}
		plan.Engines = append(plan.Engines, spec)
	}
	return plan, plan.Validate()
}
