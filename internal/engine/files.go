package engine

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/subprocess"
)

// digestLength is enough of a hash to tell files apart, and short enough to read.
const digestLength = 16

// pins are a program and the files that it is given, as they were when a job began.
type pins struct {
	dir, name string
	binary    file
	named     files
}

// Pin hashes a program and every file that its arguments and options name, and the
// programs that a script among them starts. From then on it fails to start if one of them has changed.
func (s *Spec) Pin(ctx context.Context) {
	if !s.Outside() {
		return
	}
	named := filesOfCommand(ctx, s.Dir, s.Command[1:])
	for option, value := range s.Options {
		if !namesLog(option) {
			named.add(ctx, s.Dir, value)
		}
	}
	binary := findProgram(ctx, s.Dir, s.Command[0])
	for _, script := range append(slices.Collect(maps.Values(named)), binary) {
		maps.Copy(named, startedBy(ctx, s.Dir, script))
	}
	s.pins = &pins{s.Dir, s.Command[0], binary, named}
}

func (p *pins) check(ctx context.Context) error {
	// The name is looked up again, since another program may now come first.
	path, _ := subprocess.Find(p.dir, p.name)
	if err := p.binary.check(ctx, p.name, path); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.named)) {
		if err := p.named[name].check(ctx, name, p.named[name].path); err != nil {
			return fmt.Errorf("%w; if the engine itself writes that file, end its name with .log", err)
		}
	}
	return nil
}

// file is a file as it was when it was hashed. The zero value is no file.
type file struct {
	path   string
	info   os.FileInfo
	digest string
}

// hashFile returns the zero file unless path is a regular one that can be read before ctx ends.
func hashFile(ctx context.Context, path string) file {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return file{}
	}
	in, err := os.Open(path)
	if err != nil {
		return file{}
	}
	defer in.Close()
	defer context.AfterFunc(ctx, func() { _ = in.Close() })()
	hash := sha256.New()
	if _, err := io.Copy(hash, in); err != nil {
		return file{}
	}
	return file{path, info, hex.EncodeToString(hash.Sum(nil))[:digestLength]}
}

func findProgram(ctx context.Context, dir, name string) file {
	path, err := subprocess.Find(dir, name)
	if err != nil {
		return file{}
	}
	return hashFile(ctx, path)
}

// check fails unless path holds what the file did.
func (f file) check(ctx context.Context, name, path string) error {
	if f.digest == "" || f.untouchedAt(path) {
		return nil
	}
	switch now := hashFile(ctx, path).digest; {
	case now == f.digest || ctx.Err() != nil:
		return ctx.Err()
	case now == "":
		return fmt.Errorf("%s has gone since the run began; restore it to go on", name)
	default:
		return fmt.Errorf("%s has changed since the run began (from %s to %s); restore it to go on",
			name, f.digest, now)
	}
}

// untouchedAt spares a large program or network from being read at every start.
func (f file) untouchedAt(path string) bool {
	const largeBytes = 1 << 20
	now, err := os.Stat(path)
	if err != nil || now.Size() < largeBytes {
		return false
	}
	return os.SameFile(f.info, now) && now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime())
}

// files are files by the names under which a command was given them.
type files map[string]file

// filesOfCommand finds the files among the words of a command that runs in dir.
// A word may also be a program that a wrapper such as nice will start, or a line for a shell.
func filesOfCommand(ctx context.Context, dir string, words []string) files {
	found, previous := files{}, ""
	for _, word := range words {
		key, value, paired := strings.Cut(word, "=")
		isLog := paired && namesLog(key) || strings.HasPrefix(previous, "-") && namesLog(previous)
		previous = word
		if paired {
			previous = ""
		}
		if isLog && !isScript(word) {
			continue
		}
		found.add(ctx, dir, word)
		// The file may follow a second sign, as in FLAGS=-DNET="/nets/a.bin".
		found.add(ctx, dir, value)
		found.add(ctx, dir, strings.Trim(value[strings.LastIndex(value, "=")+1:], `\"'`))
		if _, known := found[word]; !known {
			found.keep(word, findProgram(ctx, dir, word))
		}
		if inner, _ := subprocess.Split(word); len(inner) > 1 {
			maps.Copy(found, filesOfCommand(ctx, dir, withoutRedirections(inner)))
		}
	}
	return found
}

// withoutRedirections drops the files that a shell's line writes, as in "2> errors.txt".
func withoutRedirections(words []string) (kept []string) {
	for i, word := range words {
		if i == 0 || !strings.HasSuffix(words[i-1], ">") {
			kept = append(kept, word)
		}
	}
	return kept
}

// add takes the file that text names, or those that it lists as PATH does.
func (f files) add(ctx context.Context, dir, text string) {
	for _, name := range append(filepath.SplitList(text), text) {
		if _, known := f[name]; known || strings.EqualFold(filepath.Ext(name), ".log") {
			continue
		}
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		f.keep(name, hashFile(ctx, path))
	}
}

func (f files) keep(name string, found file) {
	if found.digest != "" {
		f[name] = found
	}
}

func (f files) hashes() map[string]string {
	hashes := map[string]string{}
	for name, each := range f {
		hashes[name] = each.digest
	}
	return hashes
}

// logName matches "Debug Log File", "WriteLog" and "--logfile", but neither "Catalog" nor "LogisticNet".
var logName = regexp.MustCompile(`((^|[^A-Za-z])(?i:(debug)?log)|Log)(s|ging|file|path|name)?($|[^a-z])`)

// namesLog reports whether an option or a flag is for a log, which changes with every game and changes none.
func namesLog(name string) bool { return logName.MatchString(name) }

// scriptEndings are those of the files that an interpreter or a virtual machine runs.
var scriptEndings = strings.Fields(".sh .bash .bat .ps1 .py .pyz .js .mjs .cjs .ts .rb .pl .lua .php .tcl .jl .r " +
	".exs .jar .java .go .dll .exe .wasm")

func isScript(name string) bool {
	return slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(name)))
}

var (
	scriptWord    = regexp.MustCompile(`[^\s"'=;,()\[\]]+`)
	scriptComment = regexp.MustCompile(`(?m)^\s*#.*`)
)

// startedBy finds the programs that a wrapper script names: by a path, or on the PATH after "exec".
func startedBy(ctx context.Context, dir string, script file) files {
	const mostScriptBytes = 1 << 16
	found := files{}
	if script.digest == "" || script.info.Size() > mostScriptBytes {
		return found
	}
	text, _ := os.ReadFile(script.path) // It has just been hashed.
	if !bytes.HasPrefix(text, []byte("#!")) && !isScript(script.path) {
		return found
	}
	words := scriptWord.FindAllString(scriptComment.ReplaceAllString(string(text), ""), -1)
	for i, word := range words {
		if !strings.Contains(word, "/") && (i == 0 || words[i-1] != "exec") {
			continue
		}
		program := findProgram(ctx, dir, word)
		if program.digest == "" { // as in "$(dirname "$0")/engine"
			word = "./" + filepath.Base(word)
			program = findProgram(ctx, filepath.Dir(script.path), word)
		}
		if program.digest != script.digest {
			found.keep(word, program)
		}
	}
	return found
}
