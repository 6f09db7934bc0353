package page

import (
	"bytes"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"regexp"
	"strconv"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/sparchess/spar/internal/units"
)

// An ink is a colour of the style sheet. Plots are drawn in stand-in colours
// that become CSS variables, so that they follow the page into dark mode.
type ink uint8

const (
	textInk ink = iota + 1
	gridInk
	firstSeriesInk
)

// seriesStyles is the most series in a chart. More belong in a [rangeChart].
const seriesStyles = 3

func seriesInk(series int) ink { return firstSeriesInk + ink(series) }

// RGBA implements color.Color.
func (i ink) RGBA() (r, g, b, a uint32) {
	return color.RGBA{R: 0x01, G: 0x02, B: uint8(i), A: 0xff}.RGBA()
}

var (
	standInColor = regexp.MustCompile(`#01020(\d)`)
	fontChoice   = regexp.MustCompile(`font-(family|variant|weight|style):[^;"]*;?`)
)

// The size of a chart in points. It is scaled to its card, about 1:1 on a phone.
const chartWidth, chartHeight = 340, 210

// A chart is a plot under construction. Text that users chose belongs in its
// legend, which is HTML and can wrap.
type chart struct {
	plot   *plot.Plot
	height vg.Length
	legend []string
}

// A point is a value, and how far its 95% interval reaches, if it has one.
type point struct{ x, y, below, above float64 }

// missing is a point that is not drawn.
var missing = point{y: math.NaN()}

func newChart(xLabel, yLabel string) *chart {
	p := plot.New()
	p.BackgroundColor = nil
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = face, textInk
		axis.Tick.Label.Font, axis.Tick.Label.Color = face, textInk
		axis.Color, axis.Tick.Color = gridInk, gridInk
		axis.Tick.Length, axis.Padding, axis.Label.Padding = 3, 4, 4
		axis.Tick.Marker = roundTicks{}
	}
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color, grid.Horizontal.Width = nil, gridInk, 0.5
	p.Add(grid)
	return &chart{plot: p, height: chartHeight}
}

// counted makes the x axis show whole numbers only.
func (c *chart) counted() *chart {
	c.plot.X.Tick.Marker = roundTicks{least: 1}
	return c
}

// include stretches the y axis to hold the values.
func (c *chart) include(values ...float64) {
	for _, y := range values {
		c.plot.Y.Min, c.plot.Y.Max = min(c.plot.Y.Min, y), max(c.plot.Y.Max, y)
	}
}

// line joins points. Series differ in their dashes as well as their colour.
func (c *chart) line(series int, points []point) {
	if xys := coordinates(points); len(xys) > 0 {
		dashes := [seriesStyles][]vg.Length{nil, {5, 3}, {1.5, 2.5}}[series]
		style := draw.LineStyle{Color: seriesInk(series), Width: 1.8, Dashes: dashes}
		c.plot.Add(&plotter.Line{XYs: xys, LineStyle: style})
	}
}

// guide draws a thin line to compare with, such as zero or a bound.
func (c *chart) guide(from, to point) {
	c.plot.Add(&plotter.Line{
		XYs:       coordinates([]point{from, to}),
		LineStyle: draw.LineStyle{Color: textInk, Width: 0.8, Dashes: []vg.Length{3, 3}},
	})
}

// level draws a guide across the whole of what the chart holds so far.
func (c *chart) level(y float64) {
	c.guide(point{x: c.plot.X.Min, y: y}, point{x: c.plot.X.Max, y: y})
}

// dots marks points and their intervals. Series differ in shape as well as colour.
func (c *chart) dots(series int, points []point) {
	shape := [seriesStyles]draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}[series]
	for _, p := range points {
		xy := coordinates([]point{p})
		if len(xy) == 0 {
			continue
		}
		if width := p.below + p.above; width > 0 && isFinite(width) {
			c.plot.Add(&plotter.YErrorBars{
				XYs: xy, YErrors: plotter.YErrors{{Low: p.below, High: p.above}},
				LineStyle: draw.LineStyle{Color: seriesInk(series), Width: 1.2}, CapWidth: 6,
			})
		}
		style := draw.GlyphStyle{Color: seriesInk(series), Radius: 3, Shape: shape}
		c.plot.Add(&plotter.Scatter{XYs: xy, GlyphStyle: style})
	}
}

// compare returns a chart of series that have a point for each category, side by
// side. It ignores the points' x.
func compare(yLabel string, categories, legend []string, series [][]point) *chart {
	const lettersAcross = 50 // names that need more stand upright
	c := newChart("", yLabel)
	c.legend = legend
	spacing := min(0.2, 0.8/float64(len(series)))
	for s, points := range series {
		for i, p := range points {
			p.x = float64(i) + spacing*(float64(s)-float64(len(series)-1)/2)
			c.dots(s, []point{p})
		}
	}
	ticks := make(plot.ConstantTicks, len(categories))
	longest := 0
	for i, name := range categories {
		longest = max(longest, utf8.RuneCountInString(name))
		ticks[i] = plot.Tick{Value: float64(i), Label: name}
	}
	c.plot.X.Tick.Marker = ticks
	if longest*len(categories) > lettersAcross {
		label := &c.plot.X.Tick.Label
		label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
		c.height += vg.Length(longest) * label.Font.Size / 2
	}
	c.plot.X.Min, c.plot.X.Max = -0.5, float64(len(categories))-0.5
	return c
}

// A drawing is a finished chart.
type drawing struct {
	SVG    template.HTML
	Legend []string
	// Left and Right are the ends of the x axis, as shares of the width.
	Left, Right float64
}

func (c *chart) draw() *drawing {
	canvas := vgsvg.New(chartWidth, c.height)
	area := draw.Crop(draw.New(canvas), 2, -6, 2, -6) // browsers' fonts may be wider than the one measured
	if air := 0.04 * (c.plot.Y.Max - c.plot.Y.Min); air > 0 {
		c.plot.Y.Max += air
		if c.plot.Y.Min != 0 {
			c.plot.Y.Min -= air
		}
	}
	c.plot.Draw(area)
	data := c.plot.DataCanvas(area)

	var document bytes.Buffer
	_, _ = canvas.WriteTo(&document) // a Buffer cannot fail
	_, body, _ := bytes.Cut(document.Bytes(), []byte("<g "))
	body = standInColor.ReplaceAll(fontChoice.ReplaceAll(body, nil), []byte("var(--ink$1)"))
	svg := fmt.Sprintf(`<svg viewBox="0 0 %d %g" aria-hidden="true"><g %s`, chartWidth, c.height, body)
	return &drawing{
		// The canvas has escaped every label.
		SVG:    template.HTML(svg),
		Legend: c.legend,
		Left:   float64(data.Min.X / chartWidth),
		Right:  float64(data.Max.X / chartWidth),
	}
}

// coordinates returns the points that can be drawn.
func coordinates(points []point) plotter.XYs {
	var xys plotter.XYs
	for _, p := range points {
		if isFinite(p.x) && isFinite(p.y) {
			xys = append(xys, plotter.XY{X: p.x, Y: p.y})
		}
	}
	return xys
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// roundTicks marks an axis at multiples of 1, 2 or 5 times a power of ten, no
// closer than least. The library's own ticks leave a small chart with three.
type roundTicks struct{ least float64 }

// Ticks implements plot.Ticker.
func (r roundTicks) Ticks(low, high float64) []plot.Tick {
	const mostIntervals = 6
	span := max(high-low, 1e-9*math.Abs(high), 1e-12)
	power := math.Pow(10, math.Floor(math.Log10(span/mostIntervals)))
	var step float64
	for _, multiple := range []float64{10, 5, 2, 1} {
		if span/(multiple*power) <= mostIntervals {
			step = max(multiple*power, r.least)
		}
	}
	var ticks []plot.Tick
	for i := math.Ceil(low / step); i*step <= high; i++ {
		value := i*step + 0 // the sum turns -0 into 0
		label := units.Count(int64(math.Round(value)))
		if step < 1 {
			label = strconv.FormatFloat(value, 'f', int(math.Ceil(-math.Log10(step)-1e-9)), 64)
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}
