package page

import "math"

// A rangeChart sets named values and their intervals on one scale, a row each.
// Unlike a plot it is HTML, so it holds any number of names of any length.
type rangeChart struct {
	Rows []rangeRow
	// Guide is where the value to compare with lies, if there is one.
	Guide *float64
}

// A rangeRow has its places as percentages of the scale.
type rangeRow struct {
	Label, Text   string
	Known         bool
	Low, At, High float64
}

// A namedPoint is a value, what it is of, and how it is written.
type namedPoint struct {
	label, text string
	point
}

func newRangeChart(points []namedPoint, guide *float64) *rangeChart {
	low, high := math.Inf(1), math.Inf(-1)
	if guide != nil {
		low, high = *guide, *guide
	}
	for _, p := range points {
		if isFinite(p.y) {
			low, high = min(low, p.y-p.below), max(high, p.y+p.above)
		}
	}
	place := func(y float64) float64 {
		const margin = 4
		if high <= low {
			return 50
		}
		return math.Round(10*(margin+(100-2*margin)*(y-low)/(high-low))) / 10
	}
	c := &rangeChart{}
	if guide != nil {
		c.Guide = new(place(*guide))
	}
	for _, p := range points {
		c.Rows = append(c.Rows, rangeRow{
			Label: p.label, Text: p.text, Known: isFinite(p.y),
			Low: place(p.y - p.below), At: place(p.y), High: place(p.y + p.above),
		})
	}
	return c
}
