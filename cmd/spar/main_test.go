package main

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestWrongUsageIsOneLine(t *testing.T) {
	spar(t, "verison", "--games", "5").wantError(t, exitUsage, `"verison"`, "did you mean version")
	spar(t, "version", "--colour").wantError(t, exitUsage, "--colour", "spar version --help")
	spar(t, "version", "extra").wantError(t, exitUsage, "extra")
}

func TestFailureIsOneLine(t *testing.T) {
	spar(t, "version", "--cpuprofile", t.TempDir()).wantError(t, exitFailed)
}

func TestRealProcessExitsWithTheCode(t *testing.T) {
	var exit *exec.ExitError
	if err := sparProcess(t, "no-such-command").Run(); !errors.As(err, &exit) || exit.ExitCode() != exitUsage {
		t.Errorf("got %v, want exit status %d", err, exitUsage)
	}
}

func TestVersionAsJSON(t *testing.T) {
	if got := sparJSON[map[string]string](t, "version"); got["version"] == "" {
		t.Errorf("no version in %v", got)
	}
}

func TestFlagsWinOverWhatIsLoaded(t *testing.T) {
	type settings struct {
		games, nodes int
		seed         *uint64
		engines      []string
	}
	var s settings
	cmd := &cobra.Command{}
	cmd.Flags().IntVar(&s.games, "games", 0, "")
	cmd.Flags().IntVar(&s.nodes, "nodes", 0, "")
	cmd.Flags().StringArrayVar(&s.engines, "engine", nil, "")
	addSeedFlag(cmd, &s.seed)
	if err := cmd.ParseFlags([]string{"--games=7", "--seed=0", "--engine=a,b", "--engine=c"}); err != nil {
		t.Fatal(err)
	}
	err := flagsWin(cmd, func() error {
		s = settings{games: 100, nodes: 500, seed: new(uint64(9)), engines: []string{"z"}}
		return nil
	})
	if err != nil || s.games != 7 || s.nodes != 500 || *s.seed != 0 || !slices.Equal(s.engines, []string{"a,b", "c"}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestAMissingConfigIsNotBlamedOnAFlag(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"selfplay", "spsa", "train", "tournament --engine material --engine tuned"} {
		args := append(strings.Fields(command), "--out", t.TempDir(), "--config", "missing.toml", "--nodes", "100")
		spar(t, args...).wantError(t, exitFailed, "missing.toml")
	}
}

func TestAnEmptyFlagIsNotItsDefault(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"rules --variant", "selfplay --book", "bench --weights", "moves --fen", "uci --config", "tune x --terms"} {
		args := strings.Fields(line)
		spar(t, append(args, "")...).wantError(t, exitUsage, args[len(args)-1]+" is empty")
	}
	mustSpar(t, "moves", "--moves", "")
}
