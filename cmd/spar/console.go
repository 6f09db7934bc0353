package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/term"

	"github.com/sparchess/spar/internal/textin"
)

// A console is where a command talks to its user: the result goes to stdout,
// and everything else to stderr. Notes, warnings and progress may come from any
// goroutine.
type console struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	json   bool // --json
	began  bool // the command line was sound, so an error is the command's own

	mu      sync.Mutex // guards stderr, running and warned
	running *progress
	warned  []string
}

// print writes a command's result: as one JSON object under --json, and
// otherwise by calling text, whose write errors it reports.
func (c *console) print(result any, text func(w io.Writer)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	if c.json {
		return writeJSON(c.stdout, result)
	}
	w := bufio.NewWriter(c.stdout)
	text(w)
	return w.Flush()
}

// Write writes to stdout, above any progress bar, for a result that is a stream.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	return c.stdout.Write(p)
}

// note writes a line to stderr, above any progress bar.
func (c *console) note(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	fmt.Fprintln(c.stderr, line)
}

// warn writes a warning to stderr. It fits the jobs' warning callbacks.
func (c *console) warn(message string) {
	c.note("warning: " + message)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.warned) < mostCaveats {
		c.warned = append(c.warned, message)
	}
}

// mostCaveats bounds the memory of a command that warns for weeks, as a server may.
const mostCaveats = 100

// caveats returns the warnings given so far, for a job that is about to start to keep with its own.
func (c *console) caveats() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.warned)
}

// isTerminal reports whether a standard stream is an interactive terminal
// that acts on escape codes.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && takesEscapes(file)
}

// terminalWidth returns the columns of the terminal behind a standard stream.
func terminalWidth(stream any) int {
	const usual = 80
	if file, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return usual
}

// useColor reports whether a standard stream may be painted: it is a terminal,
// and the user has not set NO_COLOR.
func useColor(stream any) bool {
	return isTerminal(stream) && os.Getenv("NO_COLOR") == ""
}

// readText calls use with the text of a file, or of stdin for "-".
func (c *console) readText(path string, use func(*textin.Text) error) error {
	if path == "-" {
		return textin.ReadFrom("stdin", c.stdin, use)
	}
	return textin.Read(path, use)
}
