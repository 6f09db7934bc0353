package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUCIStartsInChessUnlessToldOtherwise(t *testing.T) {
	config := filepath.Join(t.TempDir(), "params.toml")
	if err := os.WriteFile(config, []byte("variant = 'princes'\n[search]\nrazor_margin = 123\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags      []string
		move, want string
	}{
		{nil, "e2e4", "combo default chess "},
		{[]string{"--variant", "quangtrung"}, "c3d4", "combo default quangtrung "},
		{[]string{"--config", config}, "a3b4", "razor_margin type spin default 123 "},
	} {
		got := sparWithInput(t, "uci\nposition startpos moves "+c.move+"\ngo depth 3\n", append([]string{"uci"}, c.flags...)...)
		if got.code != exitDone || strings.Contains(got.stdout, "error") || !strings.Contains(got.stdout, c.want) ||
			!strings.Contains(got.stdout, "info depth 3 ") || !strings.Contains(got.stdout, "\nbestmove ") {
			t.Errorf("%v: exit %d after %s", c.flags, got.code, got.stdout)
		}
	}
	spar(t, "uci", "--weights", "missing.toml").wantError(t, exitFailed, "missing.toml")
	spar(t, "uci", "--variant", "losalamos", "--weights", "tuned").wantError(t, exitFailed, "no tuned weights ship")
}

func TestWithoutArgumentsAPipeGetsUCI(t *testing.T) {
	t.Parallel()
	piped := sparProcess(t)
	piped.Stdin = strings.NewReader("uci\n")
	if out, err := piped.Output(); err != nil || !strings.HasSuffix(string(out), "uciok\n") {
		t.Errorf("with a pipe: %v: %s", err, out)
	}
	if out, err := sparProcess(t).Output(); err != nil || !strings.Contains(string(out), "Usage:") {
		t.Errorf("with the null device: %v: %s", err, out)
	}
}
