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
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/gameinfo"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// The server's own options. Every other is a search parameter.
const (
	hashOption      = "Hash"
	clearHashOption = "Clear Hash"
	threadsOption   = search.ThreadsOption
	multiPVOption   = "MultiPV"
	overheadOption  = "Move Overhead"
	ponderOption    = "Ponder"
	weightsOption   = "Weights"
)

const (
	defaultHashMegabytes = 16
	defaultOverhead      = 10 * time.Millisecond
)

// settings are the values of the server's options, and the searcher built to them.
type settings struct {
	config      Config
	variant     *rules.Variant
	chess960    bool              // as UCI_Chess960 was last set; it turns chess into chess+960
	files       map[string]string // the IDs of the games read from files, by name
	weightsName string
	multiPV     int
	overhead    time.Duration
	// search holds Hash, and Threads and those search parameters that were set.
	search map[string]string
	// refused holds the errors of the options that decide what plays, until each is set rightly.
	refused map[string]error

	weights  *eval.Weights    // nil when they must be loaded again
	searcher *search.Searcher // nil when it must be built again
}

func newSettings(config Config) *settings {
	options := map[string]string{hashOption: strconv.Itoa(defaultHashMegabytes)}
	maps.Copy(options, config.Search)
	return &settings{
		config: config, variant: config.Variant, weightsName: config.Weights,
		multiPV: 1, overhead: defaultOverhead, search: options, refused: map[string]error{},
		files: map[string]string{config.Variant.String(): config.Variant.ID()},
	}
}

func (s *settings) options() []protocol.Option {
	spin := func(name string, value, least, most int) protocol.Option {
		return protocol.Option{
			Name: name, Type: protocol.Spin, Default: strconv.Itoa(value), Min: int64(least), Max: int64(most),
		}
	}
	variants := protocol.Option{Name: protocol.VariantOption, Type: protocol.Combo, Default: s.config.Variant.String()}
	for _, variant := range rules.Variants() {
		variants.Choices = append(variants.Choices, variant.String())
	}
	variants.Choices = append(variants.Choices, gamefile.Examples()...)
	if !slices.Contains(variants.Choices, variants.Default) {
		variants.Choices = append(variants.Choices, variants.Default)
	}
	options := []protocol.Option{
		spin(hashOption, defaultHashMegabytes, 1, search.MaxHashMegabytes),
		{Name: clearHashOption, Type: protocol.Button},
		spin(threadsOption, 1, 1, search.MaxThreads),
		spin(multiPVOption, 1, 1, 256),
		spin(overheadOption, int(defaultOverhead.Milliseconds()), 0, 10_000),
		{Name: ponderOption, Type: protocol.Check, Default: "false"},
		variants,
		{Name: protocol.RulesOption, Type: protocol.Text},
		{Name: protocol.Chess960Option, Type: protocol.Check,
			Default: strconv.FormatBool(s.config.Variant.Info().Chess960)},
		{Name: weightsOption, Type: protocol.Text, Default: s.config.Weights},
	}
	for _, param := range search.Params() {
		option := spin(param.Name, param.Value, param.Min, param.Max)
		option.Default = cmp.Or(s.config.Search[param.Name], option.Default)
		options = append(options, option)
	}
	return options
}

// set carries out the words after "setoption".
func (s *settings) set(text string) error {
	name, value, ok := splitSetOption(text)
	if !ok {
		return errors.New(`want "name NAME value VALUE"`)
	}
	option, err := protocol.FindOption(s.options(), name)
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
	if option.Name == protocol.RulesOption && err == nil && !isEmpty(value) {
		delete(s.refused, protocol.VariantOption) // the file names the game instead
	}
	return err
}

func (s *settings) apply(option protocol.Option, value string) (err error) {
	if option.Name == protocol.VariantOption {
		return s.setVariant(value) // Its options may come in any order.
	}
	if value, err = option.Accept(value); err != nil {
		return err
	}
	number, _ := strconv.Atoi(value) // Accept has checked the spins.
	switch option.Name {
	case ponderOption:
	case protocol.RulesOption:
		return s.setFile(value)
	case protocol.Chess960Option:
		s.chess960 = strings.EqualFold(value, "true")
		if s.variant.Info().Chess960 {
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
		held, _ := strconv.Atoi(s.search[hashOption])
		free := memory.Available() >> 20
		if number > held && int64(number) > free {
			return fmt.Errorf("option Hash: only %d MB of memory is free", free)
		}
		s.search[hashOption], s.searcher = value, nil
	case weightsOption:
		if isEmpty(value) {
			value = s.config.Weights
		}
		s.weightsName, s.weights, s.searcher = value, nil, nil
	default:
		s.search[option.Name], s.searcher = value, nil
	}
	return nil
}

// splitSetOption keeps the spaces within the value, which may be a path.
func splitSetOption(text string) (name, value string, ok bool) {
	word, rest := protocol.CutWord(text)
	if word != "name" {
		return "", "", false
	}
	var words []string
	for word, rest = protocol.CutWord(rest); word != "" && word != "value"; word, rest = protocol.CutWord(rest) {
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
		variant, err := rules.ParseRules("option "+protocol.RulesOption, []byte(text))
		if err != nil {
			return err
		}
		source = variant.ID()
	}
	return s.setVariant(source)
}

func (s *settings) setVariant(name string) error {
	variant, err := rules.LoadVariant(cmp.Or(s.files[strings.ToLower(name)], name))
	if err != nil && !gamefile.IsPath(name) {
		variant, err = gameinfo.Named(name, nil)
	}
	if err == nil && !variant.Info().BuiltIn {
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

// prepare builds the searcher if an option has changed. Loading waits until
// now so that the variant and its weights may be set in either order.
func (s *settings) prepare() (err error) {
	if s.weights == nil {
		if s.weights, err = s.config.LoadWeights(s.weightsName, s.variant); err != nil {
			return fmt.Errorf("option %s: %w", weightsOption, err)
		}
	}
	if s.searcher == nil {
		options, err := search.ParseOptions(s.search)
		if err != nil {
			return err
		}
		s.searcher = search.New(s.weights, options)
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
