// Package page turns a run's results into one HTML file that needs no network.
package page

import (
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

// A Kind is the sort of result that a page shows.
type Kind string

// The kinds of result.
const (
	TrainKind      Kind = "train"
	DatasetKind    Kind = "dataset"
	WeightsKind    Kind = "weights"
	TournamentKind Kind = "tournament"
	StudyKind      Kind = "study"
	SPSAKind       Kind = "spsa"
	HistoryKind    Kind = "history"
)

// A Page is a report that is ready to be written.
type Page struct {
	Kind     Kind
	Title    string
	Subtitle string
	// Answer is the sentence that the page opens with, and Warnings bear on all its figures.
	Answer    string
	Warnings  []string
	Headlines []headline
	Sections  []section
}

// A headline is one of the few figures at the top of a page.
type headline struct {
	Label, Value, Note string
	Warnings           []string
}

type section struct {
	Title, Text, Aside string
	Cards              []card
}

// A card shows whichever of its parts are set, in their order here.
type card struct {
	Title  string
	Size   size
	Chart  *drawing
	Ranges *rangeChart
	Shares []share
	Table  *report.Table
	// Stacked makes a phone show each row of the table as a block, so that no column is off screen.
	Stacked  bool
	HeatMaps []heatMap
	Viewer   []gameData
	Warnings []string
	Caption  string
}

// A size is the style sheet's class for a card that needs more than a third of a row.
type size string

const (
	halfRow  size = "half"
	wholeRow size = "whole"
)

// A share is one bar of a breakdown.
type share struct {
	Label, Count string
	Percent      float64
}

// add appends a section with the cards that have something to show, if any do.
func (p *Page) add(title, text string, cards ...card) {
	cards = slices.DeleteFunc(cards, func(c card) bool {
		drawn := c.Chart != nil || c.Ranges != nil || c.Shares != nil || c.HeatMaps != nil || c.Viewer != nil
		written := c.Warnings != nil || c.Table != nil && len(c.Table.Rows) > 0
		return !drawn && !written
	})
	if len(cards) > 0 {
		p.Sections = append(p.Sections, section{Title: title, Text: text, Cards: cards})
	}
}

func (p *Page) headline(label, value, note string, warnings ...string) {
	p.Headlines = append(p.Headlines, headline{label, value, note, warnings})
}

//go:embed assets
var assets embed.FS

// Save writes the page to a file, which is replaced only by a whole one.
func (p *Page) Save(path string) error { return safefile.Write(path, p.Write) }

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	layout := template.Must(template.New("").Funcs(template.FuncMap{
		"script":      script,
		"boardScript": func() template.JS { return template.JS(diagram.Script()) },
		"boardStyle":  func() template.CSS { return template.CSS(diagram.Style()) },
	}).ParseFS(assets, "assets/*.html", "assets/*.css"))
	return layout.ExecuteTemplate(w, "page.html", p)
}

// script returns one of the embedded scripts, which are no templates.
func script(name string) (template.JS, error) {
	source, err := assets.ReadFile("assets/" + name)
	return template.JS(source), err
}

// gameTitle names a variant in prose, with its options.
func gameTitle(variant *rules.Variant) string {
	options := strings.TrimPrefix(variant.String(), variant.Base().String())
	return variant.Base().Info().Title + strings.ReplaceAll(options, "+", " +")
}
