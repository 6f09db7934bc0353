package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sparchess/spar/internal/setting"
)

// OptionType is the kind of value that an option takes.
type OptionType string

// The protocol's option types.
const (
	Spin   OptionType = "spin"   // a whole number from Min to Max
	Check  OptionType = "check"  // true or false
	Combo  OptionType = "combo"  // one of Choices
	Text   OptionType = "string" // any text
	Button OptionType = "button" // no value
)

// Option is a setting that an engine offers.
type Option struct {
	Name     string
	Type     OptionType
	Default  string
	Min, Max int64
	Choices  []string
}

// Declaration returns the option's line in the answer to "uci".
func (o Option) Declaration() string {
	line := fmt.Sprintf("option name %s type %s", o.Name, o.Type)
	if o.Type != Button {
		line += " default " + o.Default
	}
	if o.Type == Spin {
		line += fmt.Sprintf(" min %d max %d", o.Min, o.Max)
	}
	for _, choice := range o.Choices {
		line += " var " + choice
	}
	return line
}

// parseOption reads the words after "option". Names and values may hold spaces.
func parseOption(words []string) (option Option, ok bool) {
	at := slices.Index(words, "type")
	if at < 2 || at == len(words)-1 || words[0] != "name" {
		return Option{}, false
	}
	option = Option{Name: strings.Join(words[1:at], " "), Type: OptionType(words[at+1])}
	isKey := func(word string) bool {
		return option.Type != Text && (word == "default" || word == "min" || word == "max" || word == "var")
	}
	for words = words[at+2:]; len(words) > 0; {
		end := 1
		for end < len(words) && !isKey(words[end]) {
			end++
		}
		switch value := strings.Join(words[1:end], " "); words[0] {
		case "default":
			option.Default = value
		case "min":
			option.Min, _ = LeadingNumber(words[1:end])
		case "max":
			option.Max, _ = LeadingNumber(words[1:end])
		case "var":
			option.Choices = append(option.Choices, value)
		}
		words = words[end:]
	}
	return option, true
}

// Accept returns value as the option spells it, or the reason why it is no value of the option.
func (o Option) Accept(value string) (string, error) {
	choices := o.Choices
	switch {
	case strings.ContainsFunc(value, unicode.IsControl):
		return "", fmt.Errorf("option %s: %q holds a control character", o.Name, value)
	case o.Type == Spin:
		number, err := strconv.ParseInt(value, 10, 64)
		if hasRange := o.Min != 0 || o.Max != 0; err != nil || hasRange && (number < o.Min || number > o.Max) {
			return "", fmt.Errorf("option %s: %q is not a whole number from %d to %d", o.Name, value, o.Min, o.Max)
		}
		return strconv.FormatInt(number, 10), nil
	case o.Type == Check:
		choices = []string{"true", "false"}
	case o.Type != Combo:
		return value, nil
	}
	for _, choice := range choices {
		if strings.EqualFold(choice, value) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("option %s: %q is not one of %s", o.Name, value, strings.Join(choices, ", "))
}

// FindOption looks a name up without regard to case, as the protocol asks.
func FindOption(options []Option, name string) (Option, error) {
	var names []string
	for _, option := range options {
		if strings.EqualFold(option.Name, name) {
			return option, nil
		}
		names = append(names, option.Name)
	}
	if len(names) == 0 {
		return Option{}, fmt.Errorf("no option %q, nor any other", name)
	}
	return Option{}, fmt.Errorf("no option %q; the nearest is %q", name, setting.Nearest(name, names))
}
