package spsa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Param is one tuned parameter.
type Param struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	// Step is how far the two sides of the last iteration differ from the
	// current value. It should be a change that costs a few Elo.
	Step float64 `json:"step"`
	// Float is set if it takes fractions.
	Float bool `json:"float,omitempty"`
	// Rate is a learning rate of its own, or zero.
	Rate float64 `json:"rate,omitempty"`

	// stepIsOurs is set if Spar chooses the step, and so a resumed run keeps its own.
	stepIsOurs bool
	// rangeIsUsers is set if the user gave both ends of the range.
	rangeIsUsers bool
}

// round returns a value as the engine is given it: whole, or to a thousandth of a step.
func (p Param) round(value float64) float64 {
	if !p.Float {
		return math.Round(value) + 0 // which turns −0 into 0
	}
	decimals := max(3-int(math.Floor(math.Log10(p.Step))), 0)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
	return p.clamp(rounded + 0)
}

func formatValue(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// settleStep gives a step to a parameter that has none. That is a twentieth of its
// range, unless the range is so wide that it says nothing of the value's scale.
func (p *Param) settleStep() error {
	const (
		stepsInRange, stepsInStart = 20, 5
		widestFromZero             = 10
	)
	if p.Step != 0 {
		return nil
	}
	step, size := (p.Max-p.Min)/stepsInRange, math.Abs(p.Start)
	switch {
	case size == 0 && step > widestFromZero && !p.rangeIsUsers:
		return fmt.Errorf("%s starts at 0 and may be anything from %s to %s, which suggests no step; "+
			"give one, as in --param %q", p.Name, formatValue(p.Min), formatValue(p.Max), p.Name+",step=10")
	case size > 0 && step > size/2:
		step = size / stepsInStart
	}
	p.Step = max(step, 1)
	return nil
}

// request is a parameter as the user gave it: a name and the fields that were set.
type request struct {
	name   string
	float  bool
	fields map[string]float64
	raised bool   // the step that was given is too small to use
	place  string // what an error about it begins with
}

func parseRequest(text string) (request, error) {
	parts := strings.Split(text, ",")
	name, start, hasStart := strings.Cut(parts[0], "=")
	parts = parts[1:]
	if hasStart {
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
	fields := map[string]*float64{"start": &p.Start, "min": &p.Min, "max": &p.Max, "step": &p.Step, "rate": &p.Rate}
	for key, field := range fields {
		if value, set := r.fields[key]; set {
			*field = value
		}
	}
	_, hasMin := r.fields["min"]
	_, hasMax := r.fields["max"]
	p.Float, p.stepIsOurs, p.rangeIsUsers = r.float, p.Step == 0 || r.raised, hasMin && hasMax
	least, most := formatValue(p.Min), formatValue(p.Max)
	switch {
	case r.float && !offered.Float:
		return p, fmt.Errorf("%s: the engine takes only whole numbers; a float needs an option of type string", p.Name)
	case math.IsInf(p.Max-p.Min, 0) || math.IsNaN(p.Start):
		return p, fmt.Errorf("%s is an option of type string, and only spin options can be tuned without a start, "+
			"a min and a max", p.Name)
	case p.Min < offered.Min || p.Max > offered.Max:
		return p, fmt.Errorf("%s: the engine takes only %s to %s",
			p.Name, formatValue(offered.Min), formatValue(offered.Max))
	case p.Min >= p.Max:
		return p, fmt.Errorf("%s: the range %s to %s leaves nothing to tune", p.Name, least, most)
	case p.Start < p.Min || p.Start > p.Max:
		return p, fmt.Errorf("%s: the start, %s, is outside %s to %s", p.Name, formatValue(p.Start), least, most)
	case !p.Float && p.Start != math.Trunc(p.Start):
		return p, fmt.Errorf("%s starts at %s, which is not a whole number; list it as a float in --params",
			p.Name, formatValue(p.Start))
	}
	return p, nil
}

// requests lists the parameters that the settings name.
func (s Settings) requests() (requests []request, err error) {
	if s.ParamsFile != "" {
		requests, err = readParamFile(s.ParamsFile)
	}
	for _, text := range s.Params {
		r, _ := parseRequest(text) // The settings have been validated.
		requests = append(requests, r)
	}
	return requests, err
}

// resolve completes the requested parameters from what the spec offers. A
// parameter that the spec sets as an option starts there. One that a folder has
// begun with keeps its start, since a release may change the default.
func resolve(
	ctx context.Context, requests []request, begun []Param, variant *rules.Variant, spec engine.Spec, pool *engine.Pool,
) ([]Param, error) {
	offer := func(name string) (Param, error) { return searchParam(name, spec.Limit, begun) }
	switch {
	case spec.Outside() && len(requests) == 0:
		return nil, errors.New("name the spin options to tune with --param or --params")
	case spec.Outside():
		offer = func(name string) (Param, error) { return engineOption(ctx, name, variant, spec, pool) }
	case len(requests) == 0 && len(begun) > 0:
		for _, p := range begun {
			requests = append(requests, request{name: p.Name})
		}
	case len(requests) == 0:
		for _, p := range search.Params() {
			if !p.NeedsClock() || spec.Limit.TC != "" {
				requests = append(requests, request{name: p.Name})
			}
		}
	}
	var params []Param
	for _, r := range requests {
		p, err := offer(r.name)
		if err != nil {
			return nil, fmt.Errorf("%s%w", r.place, err)
		}
		for name, value := range spec.Options {
			if number, err := strconv.ParseFloat(value, 64); err == nil && strings.EqualFold(name, p.Name) {
				p.Start = number
			}
		}
		p, err = r.apply(p)
		if err != nil {
			return nil, fmt.Errorf("%s%w", r.place, err)
		}
		if slices.ContainsFunc(params, func(other Param) bool { return other.Name == p.Name }) {
			return nil, fmt.Errorf("%s%s is given twice", r.place, p.Name)
		}
		params = append(params, p)
	}
	return params, nil
}

func searchParam(name string, limit engine.Limit, begun []Param) (Param, error) {
	for _, p := range search.Params() {
		if !strings.EqualFold(p.Name, name) {
			continue
		}
		if p.NeedsClock() && limit.TC == "" {
			return Param{}, fmt.Errorf("%s has no effect without a clock; give --tc", p.Name)
		}
		start := float64(p.Value)
		if i := slices.IndexFunc(begun, func(earlier Param) bool { return earlier.Name == p.Name }); i >= 0 {
			start = begun[i].Start
		}
		return Param{Name: p.Name, Start: start, Min: float64(p.Min), Max: float64(p.Max), Step: float64(p.Step)}, nil
	}
	var names []string
	for _, p := range search.Params() {
		names = append(names, p.Name)
	}
	return Param{}, fmt.Errorf("no search parameter %q; there are %s", name, strings.Join(names, ", "))
}

// engineOption takes a spin option, or a string, which is how engines offer a float.
func engineOption(
	ctx context.Context, name string, variant *rules.Variant, spec engine.Spec, pool *engine.Pool,
) (Param, error) {
	option, err := pool.Option(ctx, variant, spec, name)
	if err != nil {
		return Param{}, err
	}
	start, err := strconv.ParseFloat(option.Default, 64) // Some engines write 20.000000.
	switch {
	case option.Type == protocol.Text:
		if err != nil {
			start = math.NaN()
		}
		return Param{Name: option.Name, Start: start, Min: math.Inf(-1), Max: math.Inf(1), Float: true}, nil
	case option.Type != protocol.Spin || err != nil:
		return Param{}, fmt.Errorf("option %s is a %s, and only spin options and numbers in strings can be tuned",
			option.Name, option.Type)
	}
	return Param{Name: option.Name, Start: math.Trunc(start), Min: float64(option.Min), Max: float64(option.Max)}, nil
}
