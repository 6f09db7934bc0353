package main

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/study"
)

// recklessSearch prunes so much that any search shows whether it was used.
const recklessSearch = "[search]\nreverse_futility_margin = 0\nrazor_margin = 0\nfutility_base = 0\nfutility_margin = 0\nlate_move_base = 0\n"

func configFlag(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return "--config=" + path
}

func TestUCIKeepsItsParametersInAnotherGame(t *testing.T) {
	nodes := func(setOptions string, flags ...string) []string {
		got := sparWithInput(t, setOptions+"go depth 4\n", append([]string{"uci"}, flags...)...)
		return regexp.MustCompile(`nodes \d+`).FindAllString(got.stdout, -1)
	}
	const toPrinces = "setoption name UCI_Variant value princes\n"
	config := configFlag(t, "[search]\nreverse_futility_margin = 0\n")
	want := nodes("", config, "--variant=princes")
	if slices.Equal(want, nodes(toPrinces)) {
		t.Fatal("the parameter changes nothing")
	}
	if got := nodes(toPrinces, config); !slices.Equal(got, want) {
		t.Errorf("from the config: got %v, want %v", got, want)
	}
	if got := nodes("setoption name reverse_futility_margin value 0\n" + toPrinces); !slices.Equal(got, want) {
		t.Errorf("from setoption: got %v, want %v", got, want)
	}
}

func TestStudyRanksFirstMovesWithTheSearchTable(t *testing.T) {
	testenv.Slow(t)
	rank := func(flags ...string) []study.FirstMove {
		args := strings.Fields("study --variant chess --weights tuned --seed 1 --nodes 40 --games 2 --first-move-games 0 --odds-games 0 --max-plies 10")
		args = append(args, "--fen=r1bqk2r/ppp2ppp/2n2n2/2bpp3/2BPP3/2N2N2/PPP2PPP/R1BQK2R w KQkq -")
		return sparJSON[study.Result](t, append(args, flags...)...).Setups[0].FirstMoves
	}
	if reflect.DeepEqual(rank(), rank(configFlag(t, recklessSearch))) {
		t.Error("the table changes no score")
	}
}

func TestPlayAndAnalyzeTakeAConfig(t *testing.T) {
	config := configFlag(t, "variant = 'princes'\nseed = 7\n"+recklessSearch)
	if got := sparJSON[playResult](t, "play", config); got.Variant != "princes" || got.Seed != 7 {
		t.Errorf("got %+v", got)
	}
	if got := sparJSON[playResult](t, "play", config, "--variant=chess", "--seed=0"); got.Variant != "chess" || got.Seed != 0 {
		t.Errorf("the flags did not win: %+v", got)
	}
	plain := sparJSON[analysis.Position](t, "analyze", "--depth=4", "--variant=princes")
	if got := sparJSON[analysis.Position](t, "analyze", "--depth=4", config); got.Variant != "princes" || got.Nodes == plain.Nodes {
		t.Errorf("got %s in %d nodes, and %d without the config", got.Variant, got.Nodes, plain.Nodes)
	}
}
