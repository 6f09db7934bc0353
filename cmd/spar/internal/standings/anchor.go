package standings

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay/rating"
)

// An Anchor fixes one player's rating.
type Anchor struct {
	// Name is a player's, or the first digits of its commit.
	Name string
	Elo  float64
}

// ParseAnchor reads NAME=ELO, or NAME for a rating of 0.
func ParseAnchor(text string) (*Anchor, error) {
	at := strings.LastIndex(text, "=")
	if at < 0 || strings.HasSuffix(text, ")") { // A full name may hold an option, as in "x (hash=16)".
		return &Anchor{Name: strings.TrimSpace(text)}, nil
	}
	const mostElo = 100_000
	elo, err := strconv.ParseFloat(strings.TrimSpace(text[at+1:]), 64)
	if inRange := math.Abs(elo) <= mostElo; err != nil || !inRange || at == 0 {
		return nil, fmt.Errorf("want NAME=ELO, such as base=2800, not %q", text)
	}
	return &Anchor{strings.TrimSpace(text[:at]), elo}, nil
}

func (a *Anchor) apply(ctx context.Context, list *rating.List, built []builtPlayer) error {
	const leastDigits = 4
	var all, matches []string
	for _, standing := range list.Standings {
		if standing.Name == a.Name {
			return list.AnchorAt(ctx, a.Name, a.Elo)
		}
		all = append(all, standing.Name)
		isItsCommit := func(p builtPlayer) bool {
			return p.name == standing.Name && len(a.Name) >= leastDigits && strings.HasPrefix(p.Commit, a.Name)
		}
		if strings.HasPrefix(standing.Name, a.Name+" (") || slices.ContainsFunc(built, isItsCommit) {
			matches = append(matches, standing.Name)
		}
	}
	switch len(matches) {
	case 0:
		return fmt.Errorf("--anchor: no player is named %q; the nearest is %q", a.Name, setting.Nearest(a.Name, all))
	case 1:
		return list.AnchorAt(ctx, matches[0], a.Elo)
	}
	return fmt.Errorf("--anchor: %q may be any of %q; name one in full, or by its commit", a.Name, matches)
}
