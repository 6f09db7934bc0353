package lineup

import (
	"fmt"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// RefuseStandIn returns an error if source names weights that do not ship for a game.
// [configs.Weights] would give others in their place, which must not play under that name.
func RefuseStandIn(source string, v *rules.Variant) error {
	if !configs.IsNamed(source) || configs.Ships(source, v) {
		return nil
	}
	return fmt.Errorf("no %s weights ship for %s; name %s, or a file that \"spar train\" has made for it",
		source, v, configs.Strongest(v))
}

// Shipped returns, by name, the weights that ship for a variant: the linear ones
// and, if asked, the network. It leaves out any that would be stand-ins.
func Shipped(v *rules.Variant, network bool) map[string]*eval.Weights {
	found := map[string]*eval.Weights{}
	for name, wanted := range map[string]bool{configs.Tuned: true, configs.Network: network} {
		if w := configs.MadeFor(name, v); w != nil && wanted {
			found[name] = w
		}
	}
	return found
}
