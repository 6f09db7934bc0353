package setting

import (
	"errors"
	"strings"
	"testing"
)

func TestAnErrorCarriesItsWholeKey(t *testing.T) {
	err := Under("selfplay", Under("openings", Between("plies", 9, 1, 8)))
	if bad, ok := errors.AsType[*Error](err); !ok || bad.Key != "selfplay.openings.plies" || !strings.Contains(bad.Problem, "not 9") {
		t.Errorf("got %v", err)
	}
	if err := Under("x", Between("plies", 8, 1, 8)); err != nil {
		t.Errorf("the upper bound gave %v", err)
	}
	if got := Nearest("nodse", []string{"games", "nodes"}); got != "nodes" {
		t.Errorf("the nearest is %q", got)
	}
}
