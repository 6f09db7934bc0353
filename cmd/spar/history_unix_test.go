//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/standings"
	"github.com/sparchess/spar/internal/testenv"
)

// commitSearcher commits an engine that is Spar at so many nodes a move, with a bench of 42 nodes.
func commitSearcher(t *testing.T, git func(...string) string, nodes int, message string) (hash string) {
	putFile(t, "Makefile", "all:\n\tcp engine.sh $(EXE)\n\tchmod +x $(EXE)\n")
	putFile(t, "engine.sh", fmt.Sprintf("#!/bin/sh\n[ \"$1\" = bench ] && exec echo 42 nodes 9 nps\n"+
		"while read -r line; do case $line in go*) line='go nodes %d';; esac; echo \"$line\"; done | %s uci\n",
		nodes, sparPath(t)))
	git("add", ".")
	git("commit", "-m", message)
	return git("rev-parse", "HEAD")
}

func TestSeparateTournamentsMakeOneHistory(t *testing.T) {
	testenv.Slow(t)
	git, _ := inNewRepository(t)
	out := t.TempDir()
	first := commitSearcher(t, git, 300, "Begin\n\nBench: 42")
	var dirs []string
	for i, nodes := range []int{310, 1, 2} {
		commitSearcher(t, git, nodes, fmt.Sprintf("Search <%d> nodes", nodes))
		dirs = append(dirs, filepath.Join(out, strconv.Itoa(i)))
		mustSpar(t, "tournament", "--variant", "chess", "--engine", "git=HEAD", "--engine", "git=HEAD~1", "--each", "option.Hash=1",
			"--movetime", "10s", "--games", "24", "--win-score", "400", "--max-plies", "80", "--seed", "1", "--check-bench", "--out", dirs[i])
	}
	slices.Reverse(dirs)
	got := sparJSON[standings.Standings](t, append([]string{"rating", "--anchor", first[:7] + "=2000"}, dirs...)...)
	var falls []bool
	for _, commit := range got.Commits {
		falls = append(falls, commit.Fell)
	}
	if !slices.Equal(falls, []bool{false, false, true, false}) || *got.Commits[0].Elo != 2000 || len(got.Warnings) > 0 {
		t.Errorf("got %+v and %q", got.Commits, got.Warnings)
	}

	// Two branches are each a step from their parent, and not from each other.
	weak := git("rev-parse", "HEAD")
	branches := []string{"rating", dirs[0]}
	for _, nodes := range []int{320, 3} {
		git("checkout", "--detach", weak)
		commitSearcher(t, git, nodes, "Try a branch")
		branches = append(branches, filepath.Join(t.TempDir(), "branch"))
		mustSpar(t, "tournament", "--variant", "chess", "--engine", "git=HEAD", "--engine", "git=HEAD~1", "--each", "option.Hash=1",
			"--movetime", "10s", "--games", "4", "--max-plies", "20", "--out", branches[len(branches)-1])
	}
	if commits := sparJSON[standings.Standings](t, branches...).Commits; commits[2].Base != weak || commits[3].Base != weak {
		t.Errorf("got %+v", commits)
	}

	other := filepath.Join(out, "other")
	mustSpar(t, "tournament", "--variant", "chess", "--engine", "git=HEAD", "--engine", "git=HEAD~1", "--each", "option.Hash=1",
		"--movetime", "10s", "--games", "2", "--random-plies", "4", "--out", other)
	mustSpar(t, slices.Concat([]string{"report", "--out", "page.html"}, dirs, []string{other})...)
	page := readFileText(t, "page.html")
	for _, want := range []string{"Strength fell from", "Search &lt;1&gt; nodes", "other had other openings"} {
		if !strings.Contains(page, want) || strings.Contains(page, out) {
			t.Errorf("the page lacks %q, or tells its folder", want)
		}
	}

	commitSearcher(t, git, 4, "Claim more\n\nBench: 43")
	claim := spar(t, "tournament", "--variant", "chess", "--engine", "git=HEAD", "--engine", "tuned", "--check-bench")
	wantFailure(t, claim, "counts 42 nodes, and commit")
}
