package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/subprocess"
)

// repository is one of the user's, which is only read.
type repository struct {
	gitDir    string // of the work tree in use
	commonDir string // which has the objects
	top       string // the work tree, or empty if it is bare
}

// commit is a commit of a repository, and the folder within it that is built.
type commit struct {
	repository
	ref, hash string
	folder    string
}

// findRepository also returns the path of dir within it.
func findRepository(ctx context.Context, dir string) (_ repository, folder string, _ error) {
	out, err := git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-prefix")
	if err != nil {
		return repository{}, "", err
	}
	lines := append(strings.Split(out, "\n"), "", "")
	top, _ := git(ctx, dir, "rev-parse", "--show-toplevel")
	return repository{gitDir: lines[0], commonDir: lines[1], top: top}, lines[2], nil
}

func findCommit(ctx context.Context, dir, ref string, notice func(string)) (commit, error) {
	repo, folder, err := findRepository(ctx, dir)
	if err != nil {
		return commit{}, fmt.Errorf("git=%s needs a repository in dir=%s: %w", ref, dir, err)
	}
	hash, found := repo.resolve(ctx, ref)
	if !found {
		return commit{}, fmt.Errorf("the repository in dir=%s has no commit %q%s", dir, ref, repo.whyMissing(ctx, ref))
	}
	if head, _ := repo.resolve(ctx, "HEAD"); head == hash {
		edits, _ := git(ctx, dir, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
		if edits != "" {
			notice(fmt.Sprintf("The work tree has changes that are not committed, and git=%s plays without them", ref))
		}
	}
	return commit{repository: repo, ref: ref, hash: hash, folder: folder}, nil
}

func (r repository) resolve(ctx context.Context, ref string) (hash string, found bool) {
	hash, err := r.git(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	return hash, err == nil
}

func (r repository) whyMissing(ctx context.Context, ref string) string {
	if _, found := r.resolve(ctx, "origin/"+ref); found {
		return "; write git=origin/" + ref
	}
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "; it is a shallow clone, so fetch that commit, " +
			"or raise the fetch depth (fetch-depth: 0 in GitHub Actions)"
	}
	return ""
}

// checkOut puts all of a commit into a new folder, its submodules included.
func (r repository) checkOut(ctx context.Context, hash, tree string) error {
	if err := r.lendHistory(ctx, hash, tree); err != nil {
		return err
	}
	// The user's repository writes the files, since it alone knows how to fetch what
	// a partial clone lacks, and which filters, such as Git LFS, the files pass through.
	write := gitCommand(ctx, tree, "--git-dir", r.gitDir, "--work-tree", tree,
		"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"read-tree", "--no-recurse-submodules", "--reset", "-u", hash)
	write.Env = append(write.Env, "GIT_INDEX_FILE="+filepath.Join(tree, ".git", "index"))
	if _, err := outputOf(write); err != nil {
		return fmt.Errorf("%w; a partial clone or Git LFS must be able to fetch the files that it lacks", err)
	}
	index, err := git(ctx, tree, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(strings.TrimSuffix(index, "\x00"), "\x00") {
		const submoduleMode = "160000 "
		about, name, _ := strings.Cut(entry, "\t")
		if pinned, isSubmodule := strings.CutPrefix(about, submoduleMode); isSubmodule {
			err = r.checkOutSubmodule(ctx, name, strings.Fields(pinned)[0], tree)
		} else {
			err = checkWritten(tree, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lendHistory makes tree a repository at the commit, since builds ask git for their
// version. A clone would not do: git copies only the branches of a shallow
// repository, and holds its .git folder to a safe.directory of its own.
func (r repository) lendHistory(ctx context.Context, hash, tree string) error {
	format, err := r.git(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if _, err := git(ctx, ".", "init", "--quiet", "--object-format="+format, "--", tree); err != nil {
		return err
	}
	own, objects := filepath.Join(tree, ".git"), filepath.Join(r.commonDir, "objects")
	alternates := filepath.Join(own, "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(objects+"\n"), 0o666); err != nil {
		return err
	}
	if cut, err := os.ReadFile(filepath.Join(r.commonDir, "shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(own, "shallow"), cut, 0o666); err != nil {
			return err
		}
	}
	tags, err := r.git(ctx, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
	if err != nil {
		return err
	}
	update := gitCommand(ctx, tree, "update-ref", "--no-deref", "--stdin")
	update.Stdin = strings.NewReader(strings.TrimSpace("update HEAD "+hash+"\n"+tags) + "\n")
	_, err = outputOf(update)
	return err
}

func (r repository) checkOutSubmodule(ctx context.Context, name, hash, tree string) error {
	home := filepath.Join(r.top, name)
	if _, err := os.Stat(filepath.Join(home, ".git")); err != nil || r.top == "" {
		return fmt.Errorf("the submodule %s is not checked out; run git submodule update --init --recursive", name)
	}
	submodule, _, err := findRepository(ctx, home)
	if err != nil {
		return fmt.Errorf("the submodule %s: %w", name, err)
	}
	if _, found := submodule.resolve(ctx, hash); !found {
		return fmt.Errorf("the submodule %s lacks its commit; run git -C %s fetch origin %s", name, home, hash)
	}
	return submodule.checkOut(ctx, hash, filepath.Join(tree, name))
}

// checkWritten fails for a file that git left out, or wrote only a pointer to.
func checkWritten(tree, name string) error {
	const pointerStart, mostPointerBytes = "version https://git-lfs.github.com/spec/", 1024
	path := filepath.Join(tree, name)
	info, err := os.Lstat(path)
	if err != nil {
		return fmt.Errorf("git could not write %s; fetch the whole commit", name)
	}
	if !info.Mode().IsRegular() || info.Size() > mostPointerBytes {
		return nil
	}
	text, err := os.ReadFile(path)
	if err == nil && bytes.HasPrefix(text, []byte(pointerStart)) {
		return fmt.Errorf("%s is only a Git LFS pointer; run git lfs install and git lfs fetch --all, "+
			"and unset GIT_LFS_SKIP_SMUDGE", name)
	}
	return err
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	return git(ctx, cmp.Or(r.top, r.gitDir), args...)
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	return outputOf(gitCommand(ctx, dir, args...))
}

func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := subprocess.Command(ctx, "", append([]string{"git", "-C", dir}, args...)...)
	// It runs in the background, where asking for a password would stop it for good.
	cmd.Env = append(withoutRepository(cmd.Environ()), "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func outputOf(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		err = errors.New(strings.Join(strings.Fields(string(failed.Stderr)), " "))
	}
	return strings.TrimRight(string(out), "\r\n"), err
}

// withoutRepository drops the variables by which a hook or an alias would turn
// every git command, wherever it runs, on the user's own work tree.
func withoutRepository(environment []string) []string {
	steering := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}
	return slices.DeleteFunc(environment, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(steering, name)
	})
}
