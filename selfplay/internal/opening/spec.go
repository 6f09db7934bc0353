package opening

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

// The orders in which a book's lines are dealt. Under either, the whole book is
// used before any line comes again.
const (
	Shuffled   = "shuffled"
	Sequential = "sequential"
)

const (
	defaultRandomPlies = 8
	maxRandomPlies     = 200
)

// Settings say how games begin.
type Settings struct {
	// Book is the path of an EPD or PGN file of openings, or empty.
	Book string `toml:"book" json:"book"`
	// Order is "shuffled" or "sequential".
	Order string `toml:"order" json:"order"`
	// RandomPlies follow the start position or the book line. Nil stands for
	// 0 with a book. Without one it stands for 8, or as many more as make the
	// openings of a small game differ.
	RandomPlies *int `toml:"random_plies" json:"random_plies"`
	// MaxImbalance is how far, in centipawns, the random plies may move a short
	// search's score. Zero accepts any opening that leaves the game in play.
	MaxImbalance int `toml:"max_imbalance" json:"max_imbalance"`
	// Double960 deals each side of chess+960 a back rank of its own, where there is no book.
	Double960 bool `toml:"double_960" json:"double_960,omitempty"`
	// SkipInvalid leaves out the book's bad openings instead of failing on one.
	SkipInvalid bool `toml:"skip_invalid" json:"skip_invalid,omitempty"`
}

// DefaultSettings returns eight random plies that lose no more than about a pawn.
func DefaultSettings() Settings { return Settings{Order: Shuffled, MaxImbalance: 150} }

// Validate reports the first impossible value.
func (s Settings) Validate() error {
	switch {
	case s.Order != "" && s.Order != Shuffled && s.Order != Sequential:
		return setting.Invalid("order", "must be %q or %q, not %q", Shuffled, Sequential, s.Order)
	case s.RandomPlies != nil && (*s.RandomPlies < 0 || *s.RandomPlies > maxRandomPlies):
		return setting.Invalid("random_plies", "must be between 0 and %d, not %d", maxRandomPlies, *s.RandomPlies)
	}
	return setting.Between("max_imbalance", s.MaxImbalance, 0, int(eval.Mate))
}

// Spec is Settings with the book read and the defaults filled in. Its JSON names
// the book by hash, so a resumed run notices a changed book and not a moved one.
type Spec struct {
	Book         *Book  `json:"book,omitempty"`
	Order        string `json:"order,omitempty"`
	RandomPlies  int    `json:"random_plies"`
	MaxImbalance int    `json:"max_imbalance"`
	// Starts is the number of Chess960 positions that stand in for a book, or zero.
	Starts int `json:"starts,omitempty"`

	// unsettled is set until Fit, if the user chose neither a book nor a length.
	unsettled bool
}

// Load resolves the settings for one game. warn, which may be nil, is told of
// openings that were skipped. A job then calls [Spec.Fit].
func Load(ctx context.Context, settings Settings, variant *rules.Variant, warn func(string)) (*Spec, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	spec := &Spec{RandomPlies: defaultRandomPlies, MaxImbalance: settings.MaxImbalance}
	switch shuffles := variant.Info().Chess960 && settings.Book == ""; {
	case settings.Double960 && !shuffles:
		return nil, setting.Invalid("double_960", "needs the variant chess+960, and no book")
	case settings.Double960:
		spec.Starts = rules.Chess960Starts * rules.Chess960Starts
	case shuffles:
		spec.Starts = rules.Chess960Starts
	}
	if settings.Book != "" {
		book, err := readBook(ctx, settings, variant, warn)
		if err != nil {
			return nil, err
		}
		spec.Book, spec.Order, spec.RandomPlies = book, cmp.Or(settings.Order, Shuffled), 0
	}
	if settings.RandomPlies != nil {
		spec.RandomPlies = *settings.RandomPlies
	}
	spec.unsettled = settings.RandomPlies == nil && spec.Book == nil
	return spec, nil
}

// Base returns what precedes the random plies of an opening: its book line, its
// start of Chess960, or the start position.
func (s *Spec) Base(variant *rules.Variant, seed uint64, number int64) (Line, error) {
	if s.Starts > 0 {
		i := shuffled(seed, int(number%int64(s.Starts)), s.Starts)
		// Among the first 960 the two sides are alike.
		first, second := i%rules.Chess960Starts, (i+i/rules.Chess960Starts)%rules.Chess960Starts
		return Line{Start: rules.Chess960Start(first, second)}, nil
	}
	if s.Book == nil {
		return Line{Start: variant.Start()}, nil
	}
	i := int(number % int64(s.Book.Len()))
	if s.Order != Sequential {
		i = shuffled(seed, i, s.Book.Len())
	}
	return s.Book.line(variant, i)
}

// RepeatWarning says, before a run, that its openings are bound to repeat. It
// is empty if they are not.
func (s *Spec) RepeatWarning(openings int64) string {
	switch {
	case s.RandomPlies > 0:
		return ""
	case s.Starts > 0 && openings > int64(s.Starts):
		return fmt.Sprintf("openings will repeat once the %d starts are used; --random-plies would vary them", s.Starts)
	case s.Starts == 0 && s.Book == nil && openings > 1:
		return "with no book and no random plies, every game starts from the same position"
	case s.Book != nil && openings > int64(s.Book.Len()):
		return fmt.Sprintf("openings will repeat once the book's %d are used; --random-plies would vary them",
			s.Book.Len())
	}
	return ""
}

// Lines counts the openings that there are before any random plies.
func (s *Spec) Lines() int64 {
	if s.Book != nil {
		return int64(s.Book.Len())
	}
	return int64(max(s.Starts, 1))
}

// Spent reports whether more openings would only give the same games again. Of
// those dealt so far, the last stale gave nothing new. Repeatable is set for
// players that are known to play an opening the same way each time.
func (s *Spec) Spent(dealt, stale int64, repeatable bool) bool {
	// How many stale openings show that the players do not vary, or that chance has little left to find.
	const staleLines, staleDraws = 20, 200
	switch {
	case dealt < s.Lines():
		return false
	case s.RandomPlies > 0:
		return stale >= staleDraws
	}
	return repeatable || stale >= staleLines
}
