// Package testenv finds the outside programs that some tests compare Spar with,
// and says how large the statistical controls should be.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// requireTools names the environment variable that turns a skip into a failure,
// so that a CI run cannot pass by leaving tests out.
const requireTools = "SPAR_REQUIRE_TOOLS"

// Program returns the path of an outside program, looking on PATH and in
// /usr/games, where Debian puts chess programs. If it is missing the test is
// skipped, or fails when SPAR_REQUIRE_TOOLS=1.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, filepath.Join("/usr/games", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv(requireTools) == "1" {
		t.Fatalf("%s is not installed, and %s=1 forbids skipping", name, requireTools)
	} else {
		t.Skipf("%s is not installed", name)
	}
	return ""
}
