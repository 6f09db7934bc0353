package spsa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// Param is one tuned parameter.
type Param struct {
	Name  string `json:"name"`
	Start int    `json:"start"`
	Min   int    `json:"min"`
	Max   int    `json:"max"`
	// Step is how far the two sides of the last iteration differ from the
	// current value. It should be a change that costs a few Elo.
	Step float64 `json:"step"`
}

// stepsInRange sizes the step of a parameter that suggests none.
const stepsInRange = 20

// request is a parameter as the user gave it: a name and the fields that were set.
type request struct {
	name   string
	fields map[string]float64
}

func parseRequest(text string) (request, error) {
	parts := strings.Split(text, ",")
	name, start, hasStart := strings.Cut(parts[0], "=")
	if parts = parts[1:]; hasStart {
		parts = append(parts, "start="+start)
	}
	r := request{name: strings.TrimSpace(name), fields: map[string]float64{}}
	if r.name == "" {
		return r, errors.New("the parameter has no name")
	}
	for _, part := range parts {
		key, text, _ := strings.Cut(part, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		switch fits := err == nil && math.Abs(value) <= math.MaxInt32; {
		case !slices.Contains([]string{"start", "min", "max", "step"}, key):
			return r, fmt.Errorf("unknown key %q; use start, min, max or step", key)
		case key == "step" && (!fits || value <= 0):
			return r, fmt.Errorf("step must be a number above 0, not %q", text)
		case key != "step" && (!fits || value != math.Trunc(value)):
			return r, fmt.Errorf("%s must be a whole number, not %q", key, text)
		}
		r.fields[key] = value
	}
	return r, nil
}

// apply returns the engine's parameter with the request's fields set.
func (r request) apply(offered Param) (Param, error) {
	p := offered
	for key, field := range map[string]*int{"start": &p.Start, "min": &p.Min, "max": &p.Max} {
		if value, set := r.fields[key]; set {
			*field = int(value)
		}
	}
	if step, set := r.fields["step"]; set {
		p.Step = step
	} else if p.Step == 0 {
		p.Step = max(float64(p.Max-p.Min)/stepsInRange, 1)
	}
	switch {
	case p.Min < offered.Min || p.Max > offered.Max:
		return p, fmt.Errorf("%s: the engine takes only %d to %d", p.Name, offered.Min, offered.Max)
	case p.Min >= p.Max:
		return p, fmt.Errorf("%s: the range %d to %d leaves nothing to tune", p.Name, p.Min, p.Max)
	case p.Start < p.Min || p.Start > p.Max:
		return p, fmt.Errorf("%s: the start, %d, is outside %d to %d", p.Name, p.Start, p.Min, p.Max)
	}
	return p, nil
}

// resolve completes the requested parameters from what the entrant offers. A
// parameter that the entrant sets as an option starts there.
func resolve(ctx context.Context, texts []string, variant *rules.Variant, entrant job.Entrant, bench *engine.Bench) ([]Param, error) {
	offer := func(name string) (Param, error) { return searchParam(name, variant) }
	switch {
	case entrant.Outside() && len(texts) == 0:
		return nil, errors.New("name the spin options to tune with --param")
	case entrant.Outside():
		offer = func(name string) (Param, error) { return spinOption(ctx, name, variant, entrant, bench) }
	case len(texts) == 0:
		defaults := search.DefaultParams(variant)
		for _, param := range defaults.List() {
			texts = append(texts, param.Name)
		}
	}
	var params []Param
	for _, text := range texts {
		r, _ := parseRequest(text) // The settings have been validated.
		p, err := offer(r.name)
		if err != nil {
			return nil, err
		}
		for name, value := range entrant.Options {
			if number, err := strconv.Atoi(value); err == nil && strings.EqualFold(name, p.Name) {
				p.Start = number
			}
		}
		if p, err = r.apply(p); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(params, func(other Param) bool { return other.Name == p.Name }) {
			return nil, fmt.Errorf("%s is given twice", p.Name)
		}
		params = append(params, p)
	}
	return params, nil
}

func searchParam(name string, variant *rules.Variant) (Param, error) {
	defaults := search.DefaultParams(variant)
	for _, p := range defaults.List() {
		if strings.EqualFold(p.Name, name) {
			return Param{Name: p.Name, Start: p.Value, Min: p.Min, Max: p.Max, Step: float64(p.Step)}, nil
		}
	}
	return Param{}, defaults.Set(name, 0) // which lists the names that there are
}

func spinOption(ctx context.Context, name string, variant *rules.Variant, entrant job.Entrant, bench *engine.Bench) (Param, error) {
	option, err := bench.Option(ctx, variant, entrant, name)
	if err != nil {
		return Param{}, err
	}
	start, err := strconv.ParseFloat(option.Default, 64) // Some engines write 20.000000.
	if option.Type != "spin" || err != nil {
		return Param{}, fmt.Errorf("option %s is a %s, and only spin options can be tuned", option.Name, option.Type)
	}
	return Param{Name: option.Name, Start: int(start), Min: int(option.Min), Max: int(option.Max)}, nil
}
