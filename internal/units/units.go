// Package units writes counts, rates, times and shares as people read them.
package units

import (
	"fmt"
	"strconv"
	"time"
)

// Count formats a whole number with thousands separators: 1,234,567.
func Count[N ~int | ~int32 | ~int64 | ~uint32 | ~uint64](n N) string {
	text := fmt.Sprintf("%d", n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Counted formats a number of things: 1 game, 1,000 games.
func Counted[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Rate formats a speed to about three digits: 0.25, 8.3, 412, 63.1k, 2.40M.
func Rate(perSecond float64) string {
	switch {
	case perSecond >= 1e6:
		return fmt.Sprintf("%.2fM", perSecond/1e6)
	case perSecond >= 1e4:
		return fmt.Sprintf("%.1fk", perSecond/1e3)
	case perSecond >= 100:
		return strconv.FormatFloat(perSecond, 'f', 0, 64)
	case perSecond >= 1:
		return strconv.FormatFloat(perSecond, 'f', 1, 64)
	default:
		return strconv.FormatFloat(perSecond, 'f', 2, 64)
	}
}

// Seconds formats a time span to the precision that a person wants: 40ms, 3.2s, 2m5s.
func Seconds(seconds float64) string {
	switch d := time.Duration(seconds * float64(time.Second)); {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond).String()
	default:
		return d.Round(time.Second).String()
	}
}

// Percent formats a share between 0 and 1: 56.3%.
func Percent(share float64) string {
	return fmt.Sprintf("%.1f%%", 100*share)
}
