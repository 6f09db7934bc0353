package spsa

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/textin"
)

// Far above any real list of parameters.
const (
	maxParams    = 4096
	maxFileBytes = 1 << 20
)

// leastIntStep is what OpenBench takes a smaller step of an int to be.
const leastIntStep = 0.5

// readParamFile reads OpenBench's lines, apart from blank ones and comments.
func readParamFile(path string) (requests []request, err error) {
	err = textin.Read(path, func(text *textin.Text) error {
		rest := &io.LimitedReader{R: text, N: maxFileBytes + 1}
		lines := textin.NewLines(text.Name, rest)
		for lines.Scan() && rest.N > 0 && len(requests) <= maxParams {
			if line := strings.Trim(lines.Text(), ", \t"); line != "" && line[0] != '#' {
				r, err := parseParamLine(line)
				r.place = fmt.Sprintf("%s:%d: ", text.Name, lines.Number())
				if err != nil {
					return fmt.Errorf("%s%w", r.place, err)
				}
				requests = append(requests, r)
			}
		}
		if rest.N == 0 || len(requests) > maxParams {
			return fmt.Errorf("%s passes the limit of %d parameters or 1 MiB", text.Name, maxParams)
		}
		return lines.Err()
	})
	if err == nil && len(requests) == 0 {
		err = fmt.Errorf("%s names no parameter", path)
	}
	return requests, err
}

func parseParamLine(line string) (request, error) {
	columns := []string{"name", "int|float", "value", "min", "max", "c_end", "r_end"}
	fields := strings.Split(line, ",")
	if len(fields) != len(columns) {
		return request{}, fmt.Errorf("the line has %d fields, want %d: %s",
			len(fields), len(columns), strings.Join(columns, ", "))
	}
	kind := strings.ToLower(strings.TrimSpace(fields[1]))
	r := request{name: strings.TrimSpace(fields[0]), float: kind == "float", fields: map[string]float64{}}
	if r.name == "" {
		return r, errors.New("the parameter has no name")
	}
	if kind != "int" && !r.float {
		return r, fmt.Errorf("the second field must be int or float, not %.20q", kind)
	}
	for i, key := range []string{"start", "min", "max", "step", "rate"} {
		column, text := columns[i+2], strings.TrimSpace(fields[i+2])
		value, err := strconv.ParseFloat(text, 64)
		switch isSize := key == "step" || key == "rate"; {
		case err != nil || !(math.Abs(value) <= math.MaxInt32):
			return r, fmt.Errorf("%s must be a number within ±%d, not %.20q", column, math.MaxInt32, text)
		case key == "step" && !r.float && value >= 0 && value < leastIntStep:
			value, r.raised = leastIntStep, true
		case isSize && value <= 0:
			return r, fmt.Errorf("%s must be above 0, not %s", column, text)
		case !isSize && !r.float && value != math.Trunc(value):
			return r, fmt.Errorf("the %s of an int must be a whole number, not %s", column, text)
		}
		r.fields[key] = value
	}
	return r, nil
}
