package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/console"
)

// actAsSpar names the environment variable that makes the test binary run main.
const actAsSpar = "SPAR_TEST_ACT_AS_SPAR"

// TestMain lets the test binary stand in for spar, so that tests can start and
// kill real processes without building one. Every child of the tests inherits
// the variable, so sparPath also serves as a tournament's cmd=.
func TestMain(m *testing.M) {
	if os.Getenv(actAsSpar) == "1" {
		main()
	}
	if err := os.Setenv(actAsSpar, "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// An outcome is what a command line left behind.
type outcome struct {
	code           int
	stdout, stderr string
}

// spar runs a command line in this process.
func spar(t testing.TB, args ...string) outcome {
	t.Helper()
	return sparWithInput(t, "", args...)
}

// sparWithInput runs a command line in this process with the given stdin.
func sparWithInput(t testing.TB, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := execute(t.Context(), args, &console.Console{Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	return outcome{code, stdout.String(), stderr.String()}
}

// mustSpar runs a command line that must succeed, and returns its stdout.
func mustSpar(t testing.TB, args ...string) string {
	t.Helper()
	got := spar(t, args...)
	if got.code != exitDone {
		t.Fatalf("spar %s: exit %d: %s", strings.Join(args, " "), got.code, got.stderr)
	}
	return got.stdout
}

// sparJSON runs a command line with --json and decodes its one object.
func sparJSON[T any](t testing.TB, args ...string) T {
	t.Helper()
	var result T
	stdout := mustSpar(t, append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("spar %s: %v in %q", strings.Join(args, " "), err, stdout)
	}
	return result
}

// progressLine matches what a command adds to stderr when a machine is slow.
var progressLine = regexp.MustCompile(`(?m)^[A-Z].*: [\d,/]+ [a-z]+(, .*)?\n`)

// wantError checks that a command ended with the exit code and, progress apart,
// one line on stderr that holds every fragment.
func (o outcome) wantError(t testing.TB, code int, fragments ...string) {
	t.Helper()
	if o.code != code || strings.Count(progressLine.ReplaceAllString(o.stderr, ""), "\n") != 1 {
		t.Errorf("exit %d with %q, want exit %d with one line", o.code, o.stderr, code)
	}
	for _, fragment := range fragments {
		if !strings.Contains(o.stderr, fragment) {
			t.Errorf("error %q does not mention %q", o.stderr, fragment)
		}
	}
}

// sparPath returns the path of a program that acts as spar.
func sparPath(t testing.TB) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// sparProcess returns a real spar process, not yet started, which is killed when
// the test ends.
func sparProcess(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), sparPath(t), args...)
}
