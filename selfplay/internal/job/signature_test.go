package job

import (
	"errors"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Each parameter governs one part of the search, so searches that feel them all reach every part.
func TestTheSignatureSeesEveryPartOfTheSearch(t *testing.T) {
	searched := func(params search.Params) string {
		var text strings.Builder
		signSearches(&text, &params)
		return text.String()
	}
	defaults := search.DefaultParams(rules.Variants()[0])
	usual := searched(defaults)
	for _, param := range defaults.List() {
		least, most := defaults, defaults
		if err := errors.Join(least.Set(param.Name, param.Min), most.Set(param.Name, param.Max)); err != nil {
			t.Fatal(err)
		}
		if searched(most) == usual && searched(least) == usual {
			t.Errorf("a change of %s goes unseen", param.Name)
		}
	}
}
