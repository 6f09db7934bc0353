package tomlfile

import (
	"errors"
	"fmt"
)

// KeyError is an impossible value for a setting. It carries the key so that
// [File.Locate] can find the line, or a command the flag.
type KeyError struct {
	Key     string // dotted, such as "selfplay.games"
	Problem string // reads on from the key: "must be at least 1, not 0"
}

// Error returns the key and its problem.
func (e *KeyError) Error() string { return e.Key + " " + e.Problem }

// Invalid returns a [KeyError].
func Invalid(key, format string, args ...any) error {
	return &KeyError{Key: key, Problem: fmt.Sprintf(format, args...)}
}

// Between returns a [KeyError] unless a value is from least to most. Pass the
// checks of several keys to cmp.Or to get the first that fails.
func Between[N int | int64](key string, value, least, most N) error {
	if value < least || value > most {
		return Invalid(key, "must be between %d and %d, not %d", least, most, value)
	}
	return nil
}

// Under places the key of a [KeyError] inside a table. It returns any other
// error, and nil, as it is.
func Under(table string, err error) error {
	if bad, ok := errors.AsType[*KeyError](err); ok {
		return &KeyError{Key: table + "." + bad.Key, Problem: bad.Problem}
	}
	return err
}
