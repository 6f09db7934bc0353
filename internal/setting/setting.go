// Package setting words what is wrong with a setting, whether it came from a
// file, a flag or a Go call: a value out of range, or a key that is misspelt.
package setting

import (
	"errors"
	"fmt"
)

// Error is an impossible value for a setting. It carries the key so that
// a file can name the line, or a command the flag.
type Error struct {
	Key     string // dotted, such as "selfplay.games"
	Problem string // reads on from the key: "must be at least 1, not 0"
}

// Error returns the key and its problem.
func (e *Error) Error() string { return e.Key + " " + e.Problem }

// Invalid returns an [Error].
func Invalid(key, format string, args ...any) error {
	return &Error{Key: key, Problem: fmt.Sprintf(format, args...)}
}

// Between returns an [Error] unless a value is from least to most. Pass the
// checks of several keys to cmp.Or to get the first that fails.
func Between[N int | int64 | float64](key string, value, least, most N) error {
	if within := value >= least && value <= most; !within { // as NaN is not
		return Invalid(key, "must be between %v and %v, not %v", least, most, value)
	}
	return nil
}

// Under places the key of an [Error] inside a table. It returns any other
// error, and nil, as it is.
func Under(table string, err error) error {
	if bad, ok := errors.AsType[*Error](err); ok {
		return &Error{Key: table + "." + bad.Key, Problem: bad.Problem}
	}
	return err
}
