package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/jobfolder"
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

// warnOfBuilds says so if a folder's games were not all played alike. An earlier release kept no warning of that.
func (p *Page) warnOfBuilds(dir string, kept []string) error {
	builds, err := jobfolder.Builds(dir)
	isAboutBuilds := func(warning string) bool { return strings.Contains(warning, "plays differently") }
	if len(builds) > 1 && !slices.ContainsFunc(kept, isAboutBuilds) {
		const mixed = "The run was resumed with a changed program or engine, so it mixes the games of %d builds."
		p.Warnings = append(p.Warnings, fmt.Sprintf(mixed, len(builds)))
	}
	return err
}
