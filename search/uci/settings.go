package uci

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// The server's own options. Every other is a search parameter.
const (
	hashOption      = "Hash"
	clearHashOption = "Clear Hash"
	threadsOption   = "Threads"
	multiPVOption   = "MultiPV"
	overheadOption  = "Move Overhead"
	ponderOption    = "Ponder"
	weightsOption   = "Weights"
	chess960Option  = "UCI_Chess960"
	// fileOption takes the path of a game file, or its text as a quoted Go string.
	fileOption = "VariantFile"
)

const (
	defaultHashMegabytes = 16
	defaultOverhead      = 10 * time.Millisecond
)

// settings are the values of the server's options, and the searcher built to them.
type settings struct {
	config        Config
	variant       *rules.Variant
	chess960      bool              // as UCI_Chess960 was last set; it turns chess into chess+960
	files         map[string]string // the IDs of the games read from files, by name
	weightsName   string
	hashMegabytes int
	multiPV       int
	overhead      time.Duration
	// params holds only what was set, so that the rest keep their defaults.
	params map[string]int
	// refused holds the errors of the options that decide what plays, until each is set rightly.
	refused map[string]error

	weights  *eval.Weights    // nil when they must be loaded again
	searcher *search.Searcher // nil when it must be built again
}

func newSettings(config Config) *settings {
	return &settings{
		config: config, variant: config.Variant, weightsName: config.Weights,
		hashMegabytes: defaultHashMegabytes, multiPV: 1, overhead: defaultOverhead,
		params: map[string]int{}, refused: map[string]error{},
		files: map[string]string{config.Variant.String(): config.Variant.ID()},
	}
}

func (s *settings) options() []Option {
	spin := func(name string, value, least, most int) Option {
		return Option{Name: name, Type: Spin, Default: strconv.Itoa(value), Min: int64(least), Max: int64(most)}
	}
	variants := Option{Name: variantOption, Type: Combo, Default: s.config.Variant.String()}
	for _, variant := range rules.Variants() {
		variants.Choices = append(variants.Choices, variant.String())
	}
	variants.Choices = append(variants.Choices, rules.Examples()...)
	if !slices.Contains(variants.Choices, variants.Default) {
		variants.Choices = append(variants.Choices, variants.Default)
	}
	options := []Option{
		spin(hashOption, defaultHashMegabytes, 1, 16384),
		{Name: clearHashOption, Type: Button},
		spin(threadsOption, 1, 1, 1),
		spin(multiPVOption, 1, 1, 256),
		spin(overheadOption, int(defaultOverhead.Milliseconds()), 0, 10_000),
		{Name: ponderOption, Type: Check, Default: "false"},
		variants,
		{Name: fileOption, Type: Text},
		{Name: chess960Option, Type: Check, Default: strconv.FormatBool(s.config.Variant.IsChess960())},
		{Name: weightsOption, Type: Text, Default: s.config.Weights},
	}
	params := s.defaultParams()
	for _, param := range params.List() {
		options = append(options, spin(param.Name, param.Value, param.Min, param.Max))
	}
	return options
}

// set carries out the words after "setoption".
func (s *settings) set(text string) error {
	name, value, ok := splitSetOption(text)
	if !ok {
		return errors.New(`want "name NAME value VALUE"`)
	}
	option, err := findOption(s.options(), name)
	if err != nil {
		return err
	}
	err = s.apply(option, value)
	switch option.Name {
	case hashOption, clearHashOption, threadsOption, multiPVOption, overheadOption, ponderOption:
		// The same player goes on without them.
	default:
		s.refused[option.Name] = err
	}
	if option.Name == fileOption && err == nil && !isEmpty(value) {
		delete(s.refused, variantOption) // the file names the game instead
	}
	return err
}

func (s *settings) apply(option Option, value string) (err error) {
	if option.Name == variantOption {
		return s.setVariant(value) // Its options may come in any order.
	}
	if value, err = option.accept(value); err != nil {
		return err
	}
	number, _ := strconv.Atoi(value) // accept has checked the spins.
	switch option.Name {
	case threadsOption, ponderOption:
	case fileOption:
		return s.setFile(value)
	case chess960Option:
		s.chess960 = strings.EqualFold(value, "true")
		if s.variant.IsChess960() {
			return s.setVariant(s.variant.Base().String())
		}
		return s.setVariant(s.variant.ID())
	case multiPVOption:
		s.multiPV = number
	case overheadOption:
		s.overhead = time.Duration(number) * time.Millisecond
	case clearHashOption:
		s.clearTables()
	case hashOption:
		if free := memory.Available() >> 20; number > s.hashMegabytes && int64(number) > free {
			return fmt.Errorf("option Hash: only %d MB of memory is free", free)
		}
		s.hashMegabytes, s.searcher = number, nil
	case weightsOption:
		if isEmpty(value) {
			value = s.config.Weights
		}
		s.weightsName, s.weights, s.searcher = value, nil, nil
	default:
		s.params[option.Name], s.searcher = number, nil
	}
	return nil
}

// splitSetOption keeps the spaces within the value, which may be a path.
func splitSetOption(text string) (name, value string, ok bool) {
	word, rest := cutWord(text)
	if word != "name" {
		return "", "", false
	}
	var words []string
	for word, rest = cutWord(rest); word != "" && word != "value"; word, rest = cutWord(rest) {
		words = append(words, word)
	}
	return strings.Join(words, " "), rest, len(words) > 0
}

func isEmpty(value string) bool { return value == "" || value == "<empty>" }

func (s *settings) setFile(value string) error {
	if isEmpty(value) {
		return nil
	}
	source := value
	if text, err := strconv.Unquote(value); err == nil && strings.Contains(text, "\n") {
		variant, err := rules.ParseRules("option "+fileOption, []byte(text))
		if err != nil {
			return err
		}
		source = variant.ID()
	}
	return s.setVariant(source)
}

func (s *settings) setVariant(name string) error {
	variant, err := rules.LoadVariant(cmp.Or(s.files[strings.ToLower(name)], name))
	if err == nil && !variant.IsBuiltIn() {
		s.files[variant.String()] = variant.ID()
	}
	if err == nil && s.chess960 && variant.String() == "chess" {
		variant, err = rules.ParseVariant("chess+960")
	}
	if err == nil && variant != s.variant {
		s.variant, s.weights, s.searcher = variant, nil, nil
	}
	return err
}

func (s *settings) clearTables() {
	if s.searcher != nil {
		s.searcher.Reset()
	}
}

func (s *settings) defaultParams() search.Params {
	if s.config.Params != nil {
		return *s.config.Params
	}
	return search.DefaultParams(s.variant)
}

// prepare builds the searcher if an option has changed. Loading waits until
// now so that the variant and its weights may be set in either order.
func (s *settings) prepare() (err error) {
	if s.weights == nil {
		if s.weights, err = s.config.LoadWeights(s.weightsName, s.variant); err != nil {
			return fmt.Errorf("option %s: %w", weightsOption, err)
		}
	}
	if s.searcher == nil {
		params := s.defaultParams()
		for name, value := range s.params {
			if err := params.Set(name, value); err != nil {
				return err
			}
		}
		s.searcher = search.New(s.weights, search.Options{TableBytes: s.hashMegabytes << 20, Params: &params})
	}
	return nil
}

// refusal returns why the player or the game would not be the one asked for, if so.
func (s *settings) refusal() error {
	for _, name := range slices.Sorted(maps.Keys(s.refused)) {
		if err := s.refused[name]; err != nil {
			return fmt.Errorf("no search until %s is set again: %w", name, err)
		}
	}
	return s.prepare()
}
