package protocol

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/subprocess"
	"github.com/sparchess/spar/rules"
)

// The ways in which an engine fails. After any of them, or a cancelled call,
// its process is gone and the Engine is good only for Close.
var (
	ErrExited  = errors.New("exited")
	ErrSilent  = errors.New("gave no answer")
	ErrFlooded = errors.New("flooded its output")
)

// An engine may write this much in answer to one command, which is far more
// than the longest real search prints.
const (
	maxAnswerLines = 250_000
	maxAnswerBytes = 32 << 20
)

// Stream names one of an engine's standard streams.
type Stream string

// The streams, named as a log marks them.
const (
	Stdin  Stream = "<"
	Stdout Stream = ">"
	Stderr Stream = "!"
)

// Program says how to start an engine.
type Program struct {
	// Command is the program and its arguments. No shell reads it.
	Command []string
	// Dir, unless empty, is its working folder, where it is also looked for first.
	Dir string
	// Log, if not nil, is given each line of the dialogue, from any goroutine.
	Log func(stream Stream, line string)
	// FirstPlayerScores says that it scores for the first player, and not for the mover.
	FirstPlayerScores bool
}

// Engine is a running UCI program. It is for one goroutine at a time.
//
// Each call that waits takes a patience, after which the engine is killed and
// the call fails with ErrSilent; zero waits for ever.
type Engine struct {
	process *subprocess.Process
	output  *bufio.Scanner
	log     func(Stream, string)
	options []Option
	setup   []string      // the commands that have set options
	queued  []string      // commands that go out with the next that has an answer
	expired bool          // the engine was killed for lateness
	took    time.Duration // by the last answer
	// replay has the commands that would repeat this game's searches, and replayBytes their size.
	replay      []string
	replayBytes int

	firstPlayerScores bool
	overruns          overruns
}

// Start runs the program and learns its options. The engine outlives ctx.
func Start(ctx context.Context, program Program, patience time.Duration) (*Engine, error) {
	if program.Log == nil {
		program.Log = func(Stream, string) {}
	}
	process, err := startProcess(program)
	if err != nil {
		return nil, err
	}
	e := &Engine{process: process, output: bufio.NewScanner(process.Stdout), log: program.Log}
	e.output.Buffer(nil, MaxLineBytes)
	e.firstPlayerScores = program.FirstPlayerScores
	if err := e.LearnOptions(ctx, patience); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// LearnOptions asks what options the engine offers, which setting one may have changed.
func (e *Engine) LearnOptions(ctx context.Context, patience time.Duration) error {
	e.options = nil
	return e.exchange(ctx, "uci", "uciok", patience, func(word, rest string) (progress bool) {
		if option, ok := parseOption(strings.Fields(rest)); ok && word == "option" {
			e.options = append(e.options, option)
			e.noteThreads(option.Name, option.Default)
		}
		return false
	})
}

func (e *Engine) noteThreads(name, value string) {
	if strings.EqualFold(name, "Threads") {
		e.overruns.helpers = max(parseCount(value), 1) - 1
	}
}

// Option returns the option of that name, in any letter case.
func (e *Engine) Option(name string) (Option, error) {
	return FindOption(e.options, name)
}

// SetOption checks a value against what the engine offers. The engine gets it
// with the next NewGame or Search.
func (e *Engine) SetOption(name, value string) error {
	option, err := e.Option(name)
	if err != nil {
		return err
	}
	value, err = option.Accept(value)
	if err != nil {
		return err
	}
	e.noteThreads(name, value)
	command := "setoption name " + option.Name
	if option.Type != Button {
		command += " value " + value
	}
	e.queued = append(e.queued, command)
	isEarlier := func(line string) bool { return strings.HasPrefix(line, "setoption name "+option.Name+" value ") }
	e.setup = append(slices.DeleteFunc(e.setup, isEarlier), command)
	return nil
}

// SetVariant chooses the game, or reports that the engine does not play it.
func (e *Engine) SetVariant(variant *rules.Variant) error {
	if variant.Info().Chess960 {
		if e.SetOption(Chess960Option, "true") != nil {
			return fmt.Errorf("does not play %s: it has no option %s", variant, Chess960Option)
		}
		// The protocol calls it chess, and a second option does the rest.
		if option, err := e.Option(VariantOption); err != nil || !slices.Contains(option.Choices, variant.String()) {
			variant = variant.Base()
		}
	}
	// Spar takes the rules themselves. Any other engine must know the game by its name.
	if _, err := e.Option(RulesOption); err == nil && !variant.Info().BuiltIn {
		return e.SetOption(RulesOption, strconv.Quote(variant.Definition().Rules))
	}
	name := variant.String()
	option, err := e.Option(VariantOption)
	switch {
	case err == nil && (option.Type == Text || slices.Contains(option.Choices, name)):
		return e.SetOption(VariantOption, name)
	case err != nil && name == "chess":
		return nil
	case !variant.Info().BuiltIn && err != nil:
		return fmt.Errorf("does not play %s: it has no option %s", name, VariantOption)
	case !variant.Info().BuiltIn:
		return fmt.Errorf("does not play %s: its option %s does not list it", name, VariantOption)
	case err != nil || slices.Contains(option.Choices, "chess"):
		return fmt.Errorf("does not play %s; for chess, pass --variant chess", name)
	}
	return fmt.Errorf("does not play %s", name)
}

// NewGame tells the engine to forget earlier games, and waits until it is
// ready. It fails if the engine complains of the options just set.
func (e *Engine) NewGame(ctx context.Context, patience time.Duration) error {
	var complaint error
	setsOptions := len(e.queued) > 0
	e.queued, e.replay = append(e.queued, "ucinewgame"), nil
	err := e.exchange(ctx, "isready", "readyok", patience, func(word, rest string) (progress bool) {
		complains := word == "info" && strings.HasPrefix(strings.ToLower(rest), "string error")
		if setsOptions && complaint == nil && complains {
			complaint = fmt.Errorf("refused its options: %.300q", strings.TrimPrefix(rest, "string "))
		}
		return false
	})
	if complaint != nil && ctx.Err() == nil {
		return complaint
	}
	return err
}

// Alive reports whether the engine has neither exited nor been killed.
func (e *Engine) Alive() bool { return e.process.Alive() }

// Close asks the engine to quit, kills it if it does not, and waits until it is gone.
func (e *Engine) Close() {
	const quitGrace = 500 * time.Millisecond
	defer time.AfterFunc(quitGrace, e.process.Kill).Stop()
	if e.Alive() {
		e.queued = nil
		e.send("quit")
	}
	_ = e.process.Stdin.Close()
	e.process.Wait()
	_ = e.process.Stdout.Close()
}

// exchange sends a command and hands each line of the answer to hear, up to the
// one that starts with last. Whatever blocks it is undone by killing the engine.
func (e *Engine) exchange(ctx context.Context, command, last string, patience time.Duration,
	hear func(word, rest string) (progress bool),
) error {
	defer context.AfterFunc(ctx, e.process.Kill)()
	watchdog := newWatchdog(patience, e.process.Kill)
	defer watchdog.stop()

	e.send(command)
	lines, bytes := 0, 0
	for lines <= maxAnswerLines && bytes <= maxAnswerBytes && e.output.Scan() {
		line := e.output.Text()
		lines, bytes = lines+1, bytes+len(line)
		e.log(Stdout, line)
		word, rest := CutWord(line)
		if hear(word, rest) {
			watchdog.restart()
		}
		if word == last {
			e.expired, e.took = watchdog.stop(), watchdog.clock.Stop()
			// A move outlasts its engine, but one that was killed is not ready.
			if e.expired && last != "bestmove" {
				break
			}
			return nil
		}
	}

	defer e.process.Kill()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case lines > maxAnswerLines || bytes > maxAnswerBytes || errors.Is(e.output.Err(), bufio.ErrTooLong):
		return fmt.Errorf("%w before %q", ErrFlooded, last)
	case watchdog.stop():
		return fmt.Errorf("%w: no %q within %v", ErrSilent, last, patience.Round(time.Millisecond))
	}
	return fmt.Errorf("%w before %q (%s)", ErrExited, last, epitaph(e.process))
}

// send writes the queued commands and this one at once. An engine that cannot
// take them will not answer either, which is how the failure comes to light.
func (e *Engine) send(command string) {
	e.queued = append(e.queued, command)
	for _, line := range e.queued {
		e.log(Stdin, line)
	}
	_, _ = io.WriteString(e.process.Stdin, strings.Join(e.queued, "\n")+"\n")
	e.queued = e.queued[:0]
}
