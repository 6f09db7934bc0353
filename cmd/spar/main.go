// Spar teaches an engine a game by self-play: it plays games, stores their
// positions in Parquet, tunes the evaluation on them and proves the gain in a
// tournament. Run "spar help" for the commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/sparchess/spar/cmd/spar/internal/console"
)

// The exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitUnmet       = 3 // a verdict other than the one required
	exitInterrupted = 130
)

func main() {
	ctx := context.Background()
	// A closing terminal may hang up twice, and neither may leave engines behind.
	// Under nohup the signal stays ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly stop; a second one kills as usual.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], &console.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, con *console.Console) int {
	defer con.EndProgress()
	if len(args) == 0 && isPiped(con.Stdin) {
		args = []string{"uci"} // Some launchers of engines can pass no argument.
	}
	root := newRootCommand(con)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	cmd, err := root.ExecuteContextC(ctx)

	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		con.Note("spar: interrupted")
		return exitInterrupted
	case errors.As(err, new(unmetError)):
		con.Note("spar: " + oneLine(err))
		return exitUnmet
	case errors.As(err, new(runError)) && !errors.As(err, new(usageError)):
		con.Note("spar: " + oneLine(err))
		return exitFailed
	default:
		con.Note(fmt.Sprintf("spar: %s (see '%s --help')", oneLine(err), cmd.CommandPath()))
		return exitUsage
	}
}

// isPiped reports whether input comes from a program or a file, and not from a terminal or the null device.
func isPiped(input io.Reader) bool {
	file, ok := input.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// usageError marks a fault that a command found in its flags or arguments.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// runError marks the error of a command whose command line was sound.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

// unmetError marks a command that ran to its end, but not to the one required.
type unmetError struct{ error }

// usagef returns an error that ends the program with the wrong-usage code.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// oneLine joins the lines of an error, as those of errors.Join, into one.
func oneLine(err error) string {
	var parts []string
	for line := range strings.Lines(err.Error()) {
		line = strings.TrimSpace(line)
		if line != "" {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, "; ")
}
