package testenv

import "testing"

// recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	ended string
}

func (r *recorder) Fatalf(string, ...any) { r.ended = "failed" }
func (r *recorder) Skipf(string, ...any)  { r.ended = "skipped" }

func TestMissingProgramSkipsUnlessRequired(t *testing.T) {
	for required, want := range map[string]string{"": "skipped", "1": "failed"} {
		t.Setenv(requireTools, required)
		r := &recorder{TB: t}
		Program(r, "no-such-program")
		if r.ended != want {
			t.Errorf("%s=%q: the test %s, want %s", requireTools, required, r.ended, want)
		}
	}
}
