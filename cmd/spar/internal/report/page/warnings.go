package page

import (
	"regexp"
	"slices"
	"strings"
)

// folders matches all of an absolute path but its last name.
var folders = regexp.MustCompile(`(^|[\s(="'])(?:[A-Za-z]:|\.\.)?[/\\](?:[^\s/\\]+[/\\])*`)

// warn puts warnings at the top of the page, but for those that already stand
// beside a figure. A page gets passed around, so they lose their folders.
func (p *Page) warn(warnings []string) {
	shown := slices.Clone(p.Warnings)
	for _, figure := range p.Headlines {
		shown = append(shown, figure.Warnings...)
	}
	for _, section := range p.Sections {
		for _, c := range section.Cards {
			shown = append(shown, c.Warnings...)
		}
	}
	for _, warning := range warnings {
		if !slices.ContainsFunc(shown, func(text string) bool { return strings.Contains(text, warning) }) {
			shown = append(shown, warning)
			p.Warnings = append(p.Warnings, folders.ReplaceAllString(warning, "$1"))
		}
	}
}
