package tune

import (
	"slices"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

// plainGroups are those that every tuning has by default.
var plainGroups = []eval.Group{eval.Pieces, eval.Squares, eval.Tempo, eval.Lead, eval.Hands, eval.Checks}

// groups returns the groups of terms that the new weights have.
func (s Settings) groups(start *eval.Weights) ([]eval.Group, error) {
	all := linear.Groups(start.Variant)
	chosen := []eval.Group{eval.Pieces}
	if len(s.Terms) == 0 {
		chosen = slices.Concat(plainGroups, start.Groups())
	}
	for _, name := range s.Terms {
		switch group := eval.Group(canonical(name)); {
		case group == "all":
			chosen = all
		case slices.Contains(all, group):
			chosen = append(chosen, group)
		default:
			return nil, setting.Invalid("terms", "has %q, but the groups of %s are %s", name, start.Variant, join(all))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(g eval.Group) bool { return !slices.Contains(chosen, g) }), nil
}

// canonical spells a name as the weights file does, where material is "pieces".
func canonical(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if rest, ok := strings.CutPrefix(name, "material"); ok {
		return string(eval.Pieces) + rest
	}
	return name
}

func join(groups []eval.Group) string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = string(group)
	}
	return strings.Join(names, ", ")
}

// frozen tells for each term whether Freeze names it.
func (s Settings) frozen(terms []eval.Term) ([]bool, error) {
	frozen := make([]bool, len(terms))
	for _, name := range s.Freeze {
		found := false
		var known []string
		for i, t := range terms {
			names := []string{string(t.Group), string(t.Group) + "." + t.Name, t.Key()}
			if slices.Contains(names, canonical(name)) {
				frozen[i], found = true, true
			}
			known = append(known, names...)
		}
		if !found {
			nearest := setting.Nearest(name, known)
			return nil, setting.Invalid("freeze", "has %q, which is no term; the nearest is %q", name, nearest)
		}
	}
	return frozen, nil
}

// canCount reports whether a term can be other than zero in some position.
func canCount(v *rules.Variant, t eval.Term) bool {
	switch t.Group {
	case eval.Squares:
		return v.CanStand(t.Kind, t.Square)
	case eval.Lead:
		return v.Info().HasLead
	default:
		return true
	}
}
