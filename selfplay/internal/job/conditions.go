package job

import (
	"cmp"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// defaultNodes limits the moves of a match that names no limit.
const defaultNodes = 5000

// Conditions are what every game of a match is played under.
type Conditions struct {
	// Limit holds for each player that has none of its own. Zero means 5,000 nodes.
	engine.Limit
	// Margin is how far a move may overrun its time before it loses.
	Margin engine.Duration `toml:"margin" json:"margin"`
	// Timeout bounds an outside engine's silence where no clock does.
	Timeout      engine.Duration   `toml:"timeout" json:"timeout"`
	Openings     opening.Settings  `toml:"openings" json:"openings"`
	Adjudication game.Adjudication `toml:"adjudication" json:"adjudication"`
}

// DefaultConditions returns balanced random openings and cautious adjudication.
func DefaultConditions() Conditions {
	return Conditions{
		Margin:       engine.Duration(200 * time.Millisecond),
		Timeout:      engine.Duration(time.Minute),
		Openings:     opening.DefaultSettings(),
		Adjudication: game.DefaultAdjudication(),
	}
}

// Validate reports the first impossible value.
func (c Conditions) Validate() error {
	switch {
	case c.Margin < 0:
		return setting.Invalid("margin", "must not be negative")
	case c.Timeout <= 0:
		return setting.Invalid("timeout", "must be above 0")
	}
	return cmp.Or(
		c.Limit.Validate(),
		setting.Under("openings", c.Openings.Validate()),
		setting.Under("adjudication", c.Adjudication.Validate()),
	)
}
