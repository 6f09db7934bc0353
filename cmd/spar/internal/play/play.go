// Package play holds a game between a person at a terminal and the engine.
package play

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// Settings describe a game.
type Settings struct {
	// Game is the start position and any moves made so far. Run plays on in it.
	Game *rules.Game
	// File is where Game was read from, if "save" may write over that.
	File string
	// Record is the game as it was read, with its annotations, or nil.
	Record *pgn.Game
	// Engine is an [Opponent].
	Engine engine.Spec
	Human  rules.Side
	Level  int // one that CheckLevel accepts
	Seed   uint64
	// Color paints the board, and Prompt asks for each line of input.
	Color, Prompt bool
}

type session struct {
	Settings
	out    io.Writer
	engine engine.Engine
	random *rand.Rand // chooses its errors
	board  words.Board

	levels   []int // those that have moved in this game
	resigned bool
}

// errQuit ends a session as the player asked.
var errQuit = errors.New("quit")

// Run takes moves and commands from in, a line at a time, until "quit" or the
// end of input. A line that cannot be carried out is answered and changes nothing.
// It returns how the last game stands.
func Run(ctx context.Context, settings Settings, in io.Reader, out io.Writer) (rules.Outcome, error) {
	opponent, err := new(engine.Pool).Borrow(ctx, settings.Engine.Weights.Variant, settings.Engine)
	if err != nil {
		return rules.Outcome{}, err
	}
	defer opponent.Close()
	s := &session{
		Settings: settings,
		out:      out,
		engine:   opponent,
		random:   rand.New(rand.NewPCG(settings.Seed, 0)),
		board:    words.Board{Color: settings.Color, Bottom: settings.Human},
	}
	err = s.converse(ctx, in)
	return s.outcome(), err
}

func (s *session) converse(ctx context.Context, in io.Reader) error {
	info := s.variant().Info()
	fmt.Fprintf(s.out, "%s. You are %s, against level %d of %d.\n", info.Title, info.Sides[s.Human], s.Level, MaxLevel)
	fmt.Fprintln(s.out, "Type a move, or: moves, hint, undo, resign, new, rules, save, help, quit.")
	if s.Record != nil && s.Record.Result != rules.InPlay && !s.isOver() {
		reason := rules.Termination(s.Record.Tags.Get("Termination"))
		recorded := rules.Outcome{Result: s.Record.Result, Termination: reason}
		fmt.Fprintf(s.out, "This game ended %s. %s\n", recorded.Result, words.RecordedEnding(s.variant(), recorded))
		fmt.Fprintln(s.out, "You can play on from its last position; save keeps that as a variation.")
	}
	if err := s.answer(ctx); err != nil {
		return err
	}

	input := bufio.NewScanner(in)
	for {
		if s.Prompt {
			fmt.Fprint(s.out, "> ")
		}
		more, err := scan(ctx, input)
		if !more {
			if s.Prompt {
				fmt.Fprintln(s.out)
			}
			return err
		}
		switch err := s.obey(ctx, input.Text()); {
		case errors.Is(err, errQuit):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Fprintln(s.out, words.Printable(err.Error()))
		}
	}
}

// CheckLevel refuses a strength level that does not exist.
func CheckLevel(level int) error {
	if level < MinLevel || level > MaxLevel {
		return fmt.Errorf("the level must be from %d to %d", MinLevel, MaxLevel)
	}
	return nil
}

// scan waits for a line, but not past the end of ctx: a read cannot be cancelled.
func scan(ctx context.Context, input *bufio.Scanner) (more bool, err error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- input.Scan() }()
	select {
	case more := <-scanned:
		return more, input.Err()
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (s *session) variant() *rules.Variant { return s.Game.Position().Variant() }

func (s *session) outcome() rules.Outcome {
	if s.resigned {
		return rules.Outcome{Result: rules.WinFor(s.Human.Other()), Termination: words.Resignation}
	}
	return s.Game.Outcome()
}

func (s *session) isOver() bool { return s.outcome().Result != rules.InPlay }

var errOver = errors.New("the game is over; type undo, new, save or quit")

// move makes the player's move and answers it.
func (s *session) move(ctx context.Context, text string) error {
	if s.isOver() {
		return errOver
	}
	move, err := ParseTyped(s.Game.Position(), text)
	if err != nil {
		return err
	}
	if err := s.play("You play", move); err != nil {
		return err
	}
	return s.answer(ctx)
}

// ParseTyped reads a move. People leave off the shift key, so "nf3" counts as "Nf3"
// where it means nothing else.
func ParseTyped(position *rules.Position, text string) (rules.Move, error) {
	move, err := position.ParseSAN(text)
	if err != nil {
		if shifted, shiftedErr := position.ParseSAN(words.Capitalize(text)); shiftedErr == nil {
			move, err = shifted, nil
		}
	}
	return move, err
}

// answer lets the engine move if it is its turn, and shows the position.
func (s *session) answer(ctx context.Context) error {
	if !s.isOver() && s.Game.Position().Turn() != s.Human {
		move, err := s.think(ctx, s.Level)
		if err != nil {
			return err
		}
		s.levels = append(s.levels, s.Level)
		if err := s.play("Spar plays", move); err != nil {
			return err
		}
	}
	s.show()
	return nil
}

// think chooses a move, and says so meanwhile. A terminal takes the words back afterwards.
func (s *session) think(ctx context.Context, level int) (rules.Move, error) {
	const notice, eraseLine = "Spar is thinking...", "\r\x1b[K"
	if s.Color {
		fmt.Fprint(s.out, notice)
		defer fmt.Fprint(s.out, eraseLine)
	} else {
		fmt.Fprintln(s.out, notice)
	}
	return Choose(ctx, s.engine, s.Game, level, s.random), ctx.Err()
}

func (s *session) play(who string, move rules.Move) error {
	position := s.Game.Position()
	fmt.Fprintf(s.out, "%s %s: %s\n", who, position.Line(move), words.Move(position, move))
	return s.Game.Play(move)
}

// show draws the board and says how the game stands.
func (s *session) show() {
	fmt.Fprintf(s.out, "\n%s\n%s\n", s.board.DrawGame(s.Game), s.status())
}

func (s *session) status() string {
	variant, position := s.variant(), s.Game.Position()
	if outcome := s.outcome(); outcome.Result != rules.InPlay {
		winner := words.Outcome(variant, rules.Outcome{Result: outcome.Result})
		return fmt.Sprintf("%s, %s. %s", winner, outcome.Result, words.Ending(position, outcome))
	}
	return words.Status(position)
}
