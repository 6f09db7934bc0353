package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// compilers are looked up on the PATH, since a build seldom names the one that it uses.
var compilers = strings.Fields("cc c++ gcc g++ clang clang++ go rustc zig dotnet javac")

// toolVariable matches the variables that compilers and build tools read by themselves.
var toolVariable = regexp.MustCompile(`^(CC|CXX|CPP|AS|AR|LD|LDLIBS|\w*FLAGS|\w*_INCLUDE_PATH|CPATH|LIBRARY_PATH|` +
	`GO(OS|ARCH|AMD64|ARM64|ARM|EXPERIMENT|TOOLCHAIN|ROOT)|` +
	`(CGO|CMAKE|RUSTC|RUSTUP_TOOLCHAIN|CARGO_(BUILD|PROFILE|TARGET))\w*)$`)

// sessionVariable matches those that differ between two shells, and change no program.
var sessionVariable = regexp.MustCompile(`^(_|PATH|HOME|USER|SHELL|SHLVL|PWD|OLDPWD|TERM|TMP|TEMP|TMPDIR|EXE|` +
	`LINES|COLUMNS|(SSH|XDG|GITHUB|RUNNER|CI)_\w*)$`)

// buildFiles are the files of a commit that may read other variables.
var buildFiles = []string{
	":(top,icase)*makefile*", ":/*.mk", ":/*CMakeLists.txt", ":/*.cmake", ":/*build.*", ":/*.sh", ":/*config.toml",
}

// recipe hashes all that decides what a build makes, beside its commit: its command,
// the variables that it can be seen to read, the files outside the commit that those
// or its build files name, and the compilers. The whole environment would make each new shell build again.
func (b build) recipe(ctx context.Context) string {
	outside := outsideFiles(ctx, b.command)
	instructions := strings.Join(b.command, " ")
	const mostScriptBytes = 1 << 16
	for _, each := range outside {
		if each.info.Size() <= mostScriptBytes {
			script, _ := os.ReadFile(each.path)
			instructions += "\n" + string(script)
		}
	}
	// The commit may have no such file, which git reports as a failure.
	everyLine := []string{"grep", "-hI", "-e", ".", b.hash, "--"}
	committed, _ := b.git(ctx, slices.Concat(everyLine, buildFiles, b.scripts())...)
	instructions += "\n" + committed
	variables := variablesFor(instructions)
	maps.Copy(outside, outsideFiles(ctx, slices.Concat(variables, compilers)))
	for _, match := range absolutePath.FindAllStringSubmatch(instructions, -1) {
		outside.add(ctx, "", match[1])
	}

	text := fmt.Appendf(nil, "%q %q %q %q %q", b.folder, b.command, b.engine[0], variables, outside.hashes())
	return fmt.Sprintf("%.6x", sha256.Sum256(text))
}

// scripts returns, as paths for git, the words of the command that may be files of the commit.
func (b build) scripts() (paths []string) {
	for _, word := range strings.Fields(strings.Join(b.command, " ")) {
		if filepath.IsLocal(word) && filepath.Clean(word) != "." {
			paths = append(paths, ":(top,literal)"+filepath.ToSlash(filepath.Join(b.folder, word)))
		}
	}
	return paths
}

// outsideFiles returns the files that words name by an absolute path or on the PATH.
// Any other name is looked for within the commit, for which its hash stands.
func outsideFiles(ctx context.Context, words []string) files {
	found := filesOfCommand(ctx, "", words)
	maps.DeleteFunc(found, func(name string, _ file) bool { return !filepath.IsAbs(name) })
	for _, word := range words {
		// As in CC=clang, or in a line for a shell.
		for _, name := range strings.FieldsFunc(word, func(r rune) bool { return r == '=' || r == ' ' }) {
			if filepath.Base(name) == name {
				found.keep(name, findProgram(ctx, "", name))
			}
		}
	}
	return found
}

// absolutePath matches one in a Makefile or a script, unless output goes to it.
var absolutePath = regexp.MustCompile(`(?m)(?:^|=|[^>\s]\s+)[\\"']*(/[^\s"'\\;)]+)`)

var variableName = regexp.MustCompile(`\w+`)

// variablesFor returns, as NAME=VALUE, the variables that tools read or that the text mentions.
func variablesFor(text string) (variables []string) {
	mentioned := map[string]bool{}
	for _, name := range variableName.FindAllString(text, -1) {
		mentioned[name] = true
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		// A make that runs Spar passes its own pipes in MAKEFLAGS.
		isJobServer := strings.Contains(entry, "--jobserver")
		if (mentioned[name] || toolVariable.MatchString(name)) && !sessionVariable.MatchString(name) && !isJobServer {
			variables = append(variables, entry)
		}
	}
	slices.Sort(variables)
	return variables
}
