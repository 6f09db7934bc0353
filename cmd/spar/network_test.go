package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/train"
)

func TestANetworkServesWhereverWeightsDo(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	run := func(line string) string { return mustSpar(t, strings.Fields(line)...) }
	run("selfplay --weights tuned --win-score 1000 --variant chess --games 200 --nodes 20 --seed 1 --out data")
	// So few games make a network that is better than nothing, and worse than the shipped weights.
	worse := "tune data --network --weights tuned --hidden 32 --epochs 2 --out worse.net"
	spar(t, strings.Fields(worse)...).wantError(t, exitFailed, "not saved")
	if _, err := os.Stat("worse.net"); err == nil {
		t.Error("a network that is worse than its start was saved")
	}
	trained := sparJSON[map[string]any](t, strings.Fields("tune data --network --hidden 32 --epochs 1 --rate 0.001 --out my.net")...)
	if baseline, _ := trained["baseline"].(map[string]any); baseline["beaten"] != false {
		t.Errorf("the baseline is %v", baseline)
	}
	for _, key := range []string{"positions", "holdout_loss", "epochs", "seconds", "positions_per_second"} {
		if number, _ := trained[key].(float64); number <= 0 || trained["weights"] != "my.net" {
			t.Errorf("%s is %v, and weights %v", key, trained[key], trained["weights"])
		}
	}
	if _, err := os.Stat("my.net.checkpoint"); err == nil {
		t.Error("the checkpoint was left behind")
	}
	for line, want := range map[string]string{
		"weights show my.net":                                                                         "A network of 32 hidden neurons",
		"weights diff tuned my.net":                                                                   "only a match tells",
		"analyze --weights my.net --depth 1 --explain":                                                "Score lost without it",
		"tune data --network --weights my.net --epochs 4 --out my2.net":                               "32 hidden neurons",
		"report my.net --out my.html":                                                                 "my.html",
		"selfplay --weights my.net --games 2 --nodes 20 --out own":                                    "own",
		"tournament --engine my.net --engine material --games 2 --nodes 20":                           "material",
		"spsa --weights my.net --games 16 --match-games 2 --nodes 20 --out spsa":                      "razor_margin",
		"study --weights my.net --nodes 20 --games 2 --first-move-games 0 --odds-games 2 --out study": "chess",
	} {
		if got := run(line); !strings.Contains(got, want) {
			t.Errorf("spar %s printed\n%s\nwithout %q", line, got, want)
		}
	}
	run("weights export my.net --format bullet --out net.bin")
	run("weights import net.bin --force --out back.net")
	buckets := " --royal-buckets 0,0,1,1" + strings.Repeat(",2", 28) + " --output-buckets 2"
	run("tune data --network --lambda 1 --hidden 64 --epochs 1 --rate 0.001 --out first.net" + buckets)
	run("tune data --network --lambda 1 --weights first.net --epochs 4 --out buckets.net")
	if got := run("weights show buckets.net"); !strings.Contains(got, "64 hidden neurons, 3 royal buckets and 2 output buckets") {
		t.Errorf("a network with buckets is shown as\n%s", got)
	}
	if got := run("tune data --network --lambda 1 --weights first.net --royal-buckets none --epochs 4 --out fewer.net"); !strings.Contains(got, "64 hidden neurons and 2 output buckets") {
		t.Errorf("without royal buckets it printed\n%s", got)
	}
	exported := spar(t, strings.Fields("weights export buckets.net --format bullet --out buckets.bin")...)
	if exported.code != 0 || !strings.Contains(exported.stderr, buckets) {
		t.Errorf("the export does not give its buckets: %+v", exported)
	}
	run("weights import buckets.bin --force --out again.net" + buckets)
	run("weights export again.net --format bullet --out again.bin")
	if err := os.WriteFile("zeros.bin", make([]byte, 2*(771*16+1)), 0o600); err != nil {
		t.Fatal(err)
	}
	run("weights export back.net --format bullet --out back.bin")
	for a, b := range map[string]string{"net.bin": "back.bin", "buckets.bin": "again.bin", "my.net": "own/_weights.net"} {
		first, _ := os.ReadFile(a)
		if second, err := os.ReadFile(b); err != nil || !bytes.Equal(first, second) {
			t.Errorf("%s differs from %s: %v", b, a, err)
		}
	}
	for line, cause := range map[string]string{
		"tune data --weights my.net --out x.toml":    "add --network",
		"analyze --variant princes --weights my.net": "my.net: the weights are for chess",
		"weights export my.net --out x.h":            "these are a network",
		"weights import my.net --out x.net":          "needs no import",
		"weights import buckets.bin --out x.net":     "give --royal-buckets",
		"weights import zeros.bin --out x.net":       "add --force",
	} {
		spar(t, strings.Fields(line)...).wantError(t, exitFailed, cause)
	}
	spar(t, strings.Fields("train --variant horde --network --out horde"+buckets)...).wantError(t, exitUsage, "--royal-buckets needs a game")
	spar(t, "tune", "data", "--hidden", "64", "--out", "x.net").wantError(t, exitUsage, "--hidden needs --network")
	spar(t, "tune", "data", "--network", "--ridge", "1", "--out", "x.net").wantError(t, exitUsage, "--ridge is for linear")
}

func TestTrainResumesByItsFoldersSettingsAndSaysHowToGoOn(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	config := "[train]\nlinear_generations = 0\ngate_games = 2\nfinal_games = 2\nmatch_nodes = 20\n[selfplay]\ngames = 30\nnodes = 20\n"
	if err := os.WriteFile("my.toml", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	type result struct {
		Next        string
		Generations int
		Rivals      []struct{ B string }
	}
	first := sparJSON[result](t, strings.Fields("train --variant princes+sixpoint --network --hidden 32 --epochs 1 --generations 1 --config my.toml")...)
	if len(first.Rivals) == 0 || first.Rivals[len(first.Rivals)-1].B != "tuned" {
		t.Errorf("the rivals are %v", first.Rivals)
	}
	if next := sparJSON[result](t, strings.Fields(first.Next)[1:]...); next.Generations != 2 {
		t.Errorf("%s gave %+v", first.Next, next)
	}
}

func TestWorkBegunByAnEarlierShippedNetworkKeepsIt(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/network1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	const (
		play = "selfplay --variant chess+960 --nodes 20 --games 3 --out . --weights "
		run  = "train --variant chess+960 --network --games 4 --nodes 20 --gate-games 2 --final-games 2 --epochs 1 " +
			"--generations 1 --out ../run --weights "
	)
	spar(t, strings.Fields(play+"material")...).wantError(t, exitFailed, "weights")
	if got := sparJSON[selfplay.Result](t, strings.Fields(play+"network")...); got.Games != 3 {
		t.Errorf("the dataset has %d games, want 3", got.Games)
	}
	mustSpar(t, strings.Fields(run+"_weights.net")...)
	mustSpar(t, strings.Fields(run+"network")...)
	spar(t, strings.Fields(run+"material")...).wantError(t, exitFailed, "was started with")
}

func TestTheNextHoursExceedThoseThatWereSpent(t *testing.T) {
	var c trainCommand
	c.options.Dir, c.config.Train = "run", train.Settings{Network: true, Hours: 0.025}
	for seconds, want := range map[float64]string{60: "0.05", 310: "0.18"} {
		if got := c.nextCommand(train.Result{Seconds: seconds}); got != "spar train --hours "+want+" --out run" {
			t.Errorf("after %v seconds it advises %q, want %s hours", seconds, got, want)
		}
	}
}
