package job

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/search"
)

// Each parameter governs one part of the search, so searches that feel them all reach every part.
func TestTheSignatureSeesEveryPartOfTheSearch(t *testing.T) {
	testenv.Slow(t)
	searched := func(params map[string]int) string {
		var text strings.Builder
		signSearches(&text, params)
		return text.String()
	}
	usual := searched(nil)
	for _, p := range search.Params() {
		if p.NeedsClock() {
			continue // No signature can cover play on a clock.
		}
		if searched(map[string]int{p.Name: p.Max}) == usual && searched(map[string]int{p.Name: p.Min}) == usual {
			t.Errorf("a change of %s goes unseen", p.Name)
		}
	}
}
