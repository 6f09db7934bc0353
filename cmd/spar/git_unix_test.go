//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/tournament"
)

// inNewRepository moves to a new repository, with a home and a cache of its own, and returns a way to run git.
func inNewRepository(t *testing.T) (git func(...string) string, home string) {
	program, home := testenv.Program(t, "git"), t.TempDir()
	testenv.Program(t, "make")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	putFile(t, filepath.Join(home, ".gitconfig"),
		"[user]\nname = t\nemail = t@example.com\n[uploadpack]\nallowFilter = true\n[protocol]\nallow = always\n")
	t.Chdir(t.TempDir())
	git = func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	git("init", "-b", "main")
	return git, home
}

// commitEngine commits a Makefile that joins engine.sh from whatever parts the checkout has.
func commitEngine(t *testing.T, git func(...string) string, part, text string) {
	putFile(t, "Makefile", "all:\n\tcat $(wildcard *.part */*.part) $(EVALFILE) > $(EXE)\n\techo '# $(CFLAGS)' >> $(EXE)\n"+
		"\tgit describe --always\n\tchmod +x $(EXE)\n")
	putFile(t, part, text)
	git("add", ".")
	git("commit", "-m", "Change "+part)
}

// playCommit has a commit play one game, and fails unless that is played out.
func playCommit(t *testing.T, spec string, more ...string) outcome {
	return spar(t, append(fromTheStart("selfplay", "--games", "1", "--engine", spec, "--out", t.TempDir()), more...)...)
}

func TestTheWholeCommitIsBuiltOrTheCauseIsNamed(t *testing.T) {
	testenv.Slow(t)
	git, _ := inNewRepository(t)
	origin, _ := os.Getwd()
	commitEngine(t, git, "a.part", knightEngine(":"))
	git("tag", "-am", "The first", "v1")
	git("branch", "old")
	commitEngine(t, git, "a.part", "exit 1\n")
	wantPlays := func(t *testing.T, spec string) {
		t.Helper()
		if got := playCommit(t, spec); got.code != exitDone || !strings.Contains(got.stderr, "Building") {
			t.Errorf("%s: got %+v", spec, got)
		}
	}
	clone := func(t *testing.T, flags ...string) {
		t.Setenv("CFLAGS", t.Name()) // which keeps their builds apart
		t.Chdir(t.TempDir())
		git(append([]string{"clone", "file://" + origin, "."}, flags...)...)
	}

	t.Run("partial", func(t *testing.T) {
		clone(t, "--filter=blob:none", "--sparse")
		git("remote", "set-url", "origin", origin+"-gone")
		wantFailure(t, playCommit(t, "git=HEAD~1"), "partial clone")
		git("remote", "set-url", "origin", "file://"+origin)
		wantPlays(t, "git=HEAD~1")
	})
	t.Run("shallow", func(t *testing.T) {
		clone(t, "--depth=1")
		wantFailure(t, playCommit(t, "git=HEAD~1"), "fetch depth")
		git("fetch", "--depth=1", "origin", "old:refs/remotes/origin/old")
		wantFailure(t, playCommit(t, "git=old"), "git=origin/old")
		wantPlays(t, "git=origin/old")
	})
	t.Run("another owner", func(t *testing.T) {
		clone(t)
		top := git("rev-parse", "--show-toplevel")
		const nobody = 65534
		if errors.Join(os.Chown(".", nobody, nobody), os.Chown(".git", nobody, nobody)) != nil {
			t.Skip("only root can give a folder away")
		}
		wantFailure(t, playCommit(t, "git=v1"), "safe.directory")
		git("config", "--global", "--add", "safe.directory", top)
		wantPlays(t, "git=v1")
	})
	t.Run("submodule", func(t *testing.T) {
		t.Chdir(t.TempDir())
		git("init")
		git("submodule", "add", "-b", "old", origin, "lib")
		commitEngine(t, git, "README", "")
		wantPlays(t, "git=HEAD")
		git("submodule", "deinit", "--all")
		wantFailure(t, playCommit(t, "git=HEAD,build=make"), "git submodule update --init")
	})
	t.Run("lfs", func(t *testing.T) {
		testenv.Program(t, "git-lfs")
		git("lfs", "install", "--local")
		git("lfs", "track", "*.part")
		commitEngine(t, git, "a.part", knightEngine("true"))
		wantPlays(t, "git=HEAD")
		t.Setenv("GIT_LFS_SKIP_SMUDGE", "1")
		wantFailure(t, playCommit(t, "git=HEAD,build=make"), "a.part is only a Git LFS pointer")
	})
}

func TestAStaleBuildIsMadeAgainAndAResumeRefusesIt(t *testing.T) {
	testenv.Slow(t)
	git, home := inNewRepository(t)
	commitEngine(t, git, "a.part", knightEngine(":"))
	net, script := filepath.Join(home, "net"), filepath.Join(home, "build.sh")
	putFile(t, script, "#!/bin/sh\nmake \"$@\"\n")
	spec := "git=HEAD,build=" + script + " EVALFILE=" + putFile(t, net, "# 1\n")
	dir := t.TempDir()
	first := playCommit(t, spec, "--out", dir)
	wantText(t, first.stderr, "Building")
	t.Setenv("UNRELATED", "1")
	if got := playCommit(t, spec, "--out", dir); got.code != exitDone || strings.Contains(got.stderr, "Building") {
		t.Errorf("with nothing changed, got %+v", got)
	}

	tree := regexp.MustCompile(`Building .* in (.*)`).FindStringSubmatch(first.stderr)[1]
	putFile(t, filepath.Join(tree, "spar-engine"), "#!/bin/s")
	if got := playCommit(t, spec, "--out", dir); got.code != exitDone || !strings.Contains(got.stderr, "cut short") {
		t.Errorf("with a cut program, got %+v", got)
	}
	for _, change := range []func(){
		func() { putFile(t, net, "# 2\n") },
		func() { putFile(t, script, "#!/bin/sh\nmake \"$@\"; cat $MORE </dev/null >> $EXE\n") },
		func() { t.Setenv("CFLAGS", "-O0") },
		func() { t.Setenv("MORE", net) },
	} {
		change()
		got := playCommit(t, spec, "--out", dir)
		wantFailure(t, got, "another binary")
		wantText(t, got.stderr, "Building")
	}
}

func TestCommitsAreBuiltOnceAndTheWorkTreeIsLeftAlone(t *testing.T) {
	testenv.Slow(t)
	git, home := inNewRepository(t)
	builds := filepath.Join(home, "builds")
	putFile(t, "src/Makefile", "all:\n\tcp engine.sh $(EXE)\n\techo >> '"+builds+"'\n")
	putFile(t, "src/engine.sh", knightEngine("m=a1a1"))
	git("add", ".")
	git("commit", "-m", "Play badly")
	git("checkout", "-b", "patch")
	putFile(t, "src/engine.sh", knightEngine(reportsItsSearch))
	git("commit", "-am", "Play legally")
	putFile(t, "src/engine.sh", "exit 1\n")
	repository, _ := filepath.Abs(".git")
	t.Setenv("GIT_DIR", repository) // as in a hook

	match := fromTheStart("tournament", "--each", "dir=src", "--engine", "git=HEAD", "--engine", "git=main", "--games", "2", "--out", t.TempDir())
	wantText(t, spar(t, match...).stderr, "not committed", "Building main")
	got := sparJSON[tournament.Result](t, match...)
	if p := got.Pairings[0]; p.A != "HEAD" || p.Wins != 2 || got.Commits["HEAD"] != git("rev-parse", "HEAD") || got.Commits["main"] != git("rev-parse", "main") {
		t.Errorf("got %+v", got)
	}
	if count, _ := os.ReadFile(builds); len(count) != 2 || git("status", "--porcelain", "--branch") != "## patch\n M src/engine.sh" {
		t.Errorf("%d builds, leaving %s", len(count), git("status"))
	}

	for spec, want := range map[string]string{
		"build=cp engine.sh {exe}":                      "",
		`build=sh -c "cp engine.sh 'my engine'"`:        "",
		"build=true,cmd=sh,arg=engine.sh":               "",
		"build=true":                                    "name the program with cmd=",
		"build=true,cmd=cat":                            "made no program cat",
		"build=true,cmd=/bin/sh,arg=.":                  "would not play",
		"build=true,cmd=src/engine.sh":                  "made no program",
		"build=sh -c 'echo a.c:3: error: oops; exit 2'": `exit status 2, after "a.c:3: error: oops"`,
		"build=make && make":                            "without a shell",
	} {
		got := spar(t, fromTheStart("tournament", "--strict", "--games", "2", "--engine", "cmd="+knightScript(t, reportsItsSearch), "--engine", "git=patch,dir=src,"+spec)...)
		if (got.code == exitDone) != (want == "") || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v", spec, got)
		}
	}
	wantFailure(t, playCommit(t, "git=main"), "dir=src would build")
	wantText(t, spar(t, fromTheStart("tournament", "--engine", "git=--all", "--engine", "tuned")...).stderr, `no commit "--all"`)
	putFile(t, "src/engine.sh", knightEngine("true"))
	git("commit", "-am", "Move on")
	wantText(t, spar(t, match...).stderr, "was started with engines[1].")
}
