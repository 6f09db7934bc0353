package configs

import "github.com/sparchess/spar/rules"

// QuickPreset names the preset that training begins from for a variant: that of
// its base game.
func QuickPreset(v *rules.Variant) string { return v.Base().String() }
