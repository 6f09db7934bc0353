// Package console is where a command talks to its user: its result, warnings and progress.
package console

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/term"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/textin"
)

// A Console is where a command talks to its user: the result goes to stdout,
// and everything else to stderr. Notes, warnings and progress may come from any
// goroutine.
type Console struct {
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
	JSON   bool // the result is wanted as JSON

	mu      sync.Mutex // guards Stderr, running and warned
	running *Bar
	warned  []string
}

// Print writes a command's result: as one JSON object under --json, and
// otherwise by calling text, whose write errors it reports.
func (c *Console) Print(result any, text func(w io.Writer)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	if c.JSON {
		encoder := json.NewEncoder(c.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	w := bufio.NewWriter(c.Stdout)
	text(w)
	return w.Flush()
}

// Write writes to stdout, above any progress bar, for a result that is a stream.
func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	return c.Stdout.Write(p)
}

// Note writes a line to stderr, above any progress bar.
func (c *Console) Note(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running.hide()
	fmt.Fprintln(c.Stderr, line)
}

// Warn writes a warning to stderr. It may quote an outside program, and fits the jobs' warning callbacks.
func (c *Console) Warn(message string) {
	message = words.Printable(message)
	c.Note("warning: " + message)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.warned) < mostCaveats {
		c.warned = append(c.warned, message)
	}
}

// mostCaveats bounds the memory of a command that warns for weeks, as a server may.
const mostCaveats = 100

// Caveats returns the warnings given so far, for a job that is about to start to keep with its own.
func (c *Console) Caveats() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.warned)
}

// IsTerminal reports whether a standard stream is an interactive terminal
// that acts on escape codes.
func IsTerminal(stream any) bool {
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

// UseColor reports whether a standard stream may be painted: it is a terminal,
// and the user has not set NO_COLOR.
func UseColor(stream any) bool {
	return IsTerminal(stream) && os.Getenv("NO_COLOR") == ""
}

// ReadText calls use with the text of a file, or of stdin for "-".
func (c *Console) ReadText(path string, use func(*textin.Text) error) error {
	if path == "-" {
		return textin.ReadFrom("stdin", c.Stdin, use)
	}
	return textin.Read(path, use)
}
