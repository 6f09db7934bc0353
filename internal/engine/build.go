package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/subprocess"
)

// exeName is what a build is asked to call its program, and exeWord stands for
// it in a build command.
const (
	exeName = "spar-engine"
	exeWord = "{exe}"
)

// defaultBuild is OpenBench's.
var defaultBuild = []string{"make", "EXE=" + exeWord}

// Ready returns the engine as it can be started. If it names a commit, that is
// built into a cache unless it is there already, and Commit, Dir and Command
// then name the result. Notice, which may be nil, is told what is being built.
func (s Spec) Ready(ctx context.Context, notice func(string)) (Spec, error) {
	if s.Git == "" || s.Commit != "" {
		return s, nil
	}
	if notice == nil {
		notice = func(string) {}
	}
	s.Name = s.Label()
	if err := s.build(ctx, notice); err != nil {
		return s, fmt.Errorf("engine %s: %w", s.Name, cmp.Or(ctx.Err(), err))
	}
	return s, nil
}

func (s *Spec) build(ctx context.Context, notice func(string)) error {
	source, err := findCommit(ctx, cmp.Or(s.Dir, "."), s.Git, notice)
	if err != nil {
		return err
	}
	b := build{commit: source, dir: s.Dir, command: s.Build, engine: slices.Clone(s.Command)}
	if len(b.command) == 0 {
		b.command = defaultBuild
	}
	if len(b.engine) == 0 {
		b.engine = []string{""}
	}
	dir, program, err := b.cached(ctx, notice)
	if err != nil {
		return err
	}
	b.engine[0] = program
	if !startsFrom(dir, b.engine) {
		return fmt.Errorf("the build made no program %s in %s, and no arg names a script there, "+
			"so commit %.12s would not play",
			program, dir, b.hash)
	}
	s.Dir, s.Command, s.Commit, s.history = dir, b.engine, b.hash, source.history(ctx)
	return nil
}

// build is a commit and how to make an engine of it.
type build struct {
	commit
	dir     string // as the user gave it
	command []string
	engine  []string // its command line, whose first word may be left to the build
}

// cached returns the folder in which the commit has been built, and its program.
func (b build) cached(ctx context.Context, notice func(string)) (dir, program string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", "", err
	}
	home := filepath.Join(cache, "spar", "engines", fmt.Sprintf("%.12s-%s", b.hash, b.recipe(ctx)))
	tree, marker := filepath.Join(home, "tree"), filepath.Join(home, "program")
	dir = filepath.Join(tree, b.folder)
	if err := os.MkdirAll(home, 0o777); err != nil {
		return "", "", err
	}
	// Another spar may be building the same commit.
	lock := flock.New(filepath.Join(home, safefile.LockName))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", "", err
	}
	defer lock.Close()
	if text, err := os.ReadFile(marker); err == nil {
		digest, program, _ := strings.Cut(string(text), " ")
		if isFolder(dir) && findProgram(ctx, dir, program).digest == digest {
			return dir, program, nil
		}
		if err := ctx.Err(); err != nil {
			return "", "", err
		}
		notice(fmt.Sprintf("The cached program %s in %s is cut short, changed or gone", program, dir))
	}

	notice(fmt.Sprintf("Building %s (%.12s) in %s", b.ref, b.hash, dir))
	for _, stale := range []string{marker, tree} {
		if err := os.RemoveAll(stale); err != nil {
			return "", "", err
		}
	}
	program, err = b.run(ctx, tree, filepath.Join(home, "build.log"))
	if err != nil {
		return "", "", err
	}
	return dir, program, safefile.WriteFile(marker, []byte(findProgram(ctx, dir, program).digest+" "+program))
}

// run checks the commit out into tree and builds it, and returns its program.
func (b build) run(ctx context.Context, tree, logPath string) (string, error) {
	if err := b.checkOut(ctx, b.hash, tree); err != nil {
		return "", fmt.Errorf("checking out %.12s: %w", b.hash, err)
	}
	dir := filepath.Join(tree, b.folder)
	if !isFolder(dir) {
		return "", fmt.Errorf("commit %.12s has no folder %s, which dir= or the current folder names", b.hash, b.folder)
	}
	words := make([]string, len(b.command))
	for i, word := range b.command {
		words[i] = strings.ReplaceAll(word, exeWord, exeName)
	}
	log, err := os.Create(logPath)
	if err != nil {
		return "", err
	}
	defer log.Close()
	cmd := subprocess.Command(ctx, dir, words...)
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, append(withoutRepository(cmd.Environ()), "EXE="+exeName)
	if err := cmd.Run(); err != nil {
		output, _ := os.ReadFile(logPath)
		return "", fmt.Errorf("building %.12s: %s: %w%s; its output is in %s, and %s",
			b.hash, strings.Join(words, " "), err, gist(output), logPath, b.advice(ctx, dir))
	}
	if b.engine[0] != "" {
		return b.engine[0], nil
	}
	return builtProgram(ctx, dir)
}

// advice says what to try after a build in dir has failed.
func (b build) advice(ctx context.Context, dir string) string {
	listed, _ := git(ctx, dir, "ls-files", "-z", "--", ":(glob,icase)**/makefile", ":(glob)**/GNUmakefile")
	makefiles := strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00")
	nearest := slices.MinFunc(makefiles, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if folder := path.Dir(nearest); folder != "." {
		return fmt.Sprintf("dir=%s would build where the Makefile is", filepath.Join(b.dir, folder))
	}
	return "build= names another command, and dir= another folder"
}

// gist quotes the first error in a build's output, or else its last line.
func gist(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error:") })
	if at < 0 {
		at = len(lines) - 1
	}
	if lines[at] == "" {
		return ""
	}
	return fmt.Sprintf(", after %.300q", lines[at])
}

// builtProgram returns the program that the build was asked for, or else the only one that it made.
func builtProgram(ctx context.Context, dir string) (string, error) {
	if isProgramIn(dir, exeName) {
		return "./" + exeName, nil
	}
	made, err := git(ctx, dir, "ls-files", "--others", "-z")
	if err != nil {
		return "", err
	}
	programs := slices.DeleteFunc(strings.Split(made, "\x00"), func(name string) bool {
		return !isProgramIn(dir, name)
	})
	if len(programs) != 1 {
		return "", fmt.Errorf("the build made no %s, but %d other programs in %s; "+
			"write %s for its name in build=, or name the program with cmd=", exeName, len(programs), dir, exeWord)
	}
	return "./" + programs[0], nil
}

// startsFrom reports whether a command runs what was built in dir. An installed
// program may only be the interpreter or the wrapper of something there.
func startsFrom(dir string, command []string) bool {
	if isProgramIn(dir, command[0]) {
		return true
	}
	// A relative path must not fall back on the work tree's own program.
	if !filepath.IsAbs(command[0]) && filepath.Base(command[0]) != command[0] {
		return false
	}
	return slices.ContainsFunc(strings.Fields(strings.Join(command[1:], " ")), func(word string) bool {
		_, err := os.Stat(filepath.Join(dir, word))
		return isProgramIn(dir, word) || err == nil && isScript(word)
	})
}

func isProgramIn(dir, name string) bool {
	_, err := exec.LookPath(filepath.Join(dir, name))
	return err == nil && !filepath.IsAbs(name)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
