package testenv

import (
	"flag"
	"testing"
)

var full = flag.Bool("full", false, "run the statistical controls at the size that the manual reports")

// Full reports whether the controls, which test intervals and verdicts on cases
// whose answer is known, should run at full size and not just quickly.
func Full() bool { return *full }

// Slow skips a test under -short.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}
