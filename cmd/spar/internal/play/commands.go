package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
)

// Help lists what a player can type.
const Help = `  MOVE            play it, in SAN (Nf3) or coordinates (g1f3);
                  P@e4 is a drop, and c6c7+ promotes in shogi
  moves [SQUARE]  list the legal moves, or those of one piece or the "hand"
  hint            suggest a move
  undo            take back your last move and its answer
  resign, new     give up the game, or start it again
  rules           explain the game and its pieces
  save [FILE]     write the game as PGN (default game.pgn)
  level N         change the engine's strength
  board, flip     draw the board again, or from the other side
  fen             print the position
  quit            leave
`

// obey carries out one line of input.
func (s *session) obey(ctx context.Context, line string) error {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	command, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	switch strings.ToLower(command) {
	case "":
	case "moves":
		return s.listMoves(strings.ToLower(argument))
	case "hint":
		return s.hint(ctx)
	case "undo":
		return s.undo()
	case "resign":
		return s.resign()
	case "new":
		return s.restart(ctx)
	case "rules":
		words.NewRulebook(s.variant()).PrintBriefly(s.out)
	case "save":
		return s.save(argument)
	case "level":
		return s.setLevel(argument)
	case "flip":
		s.board.Bottom = s.board.Bottom.Other()
		s.show()
	case "board":
		s.show()
	case "fen":
		fmt.Fprintln(s.out, s.Game.Position().FEN())
	case "help", "?":
		fmt.Fprint(s.out, Help)
	case "quit", "exit", "q":
		return errQuit
	default:
		return s.move(ctx, strings.ReplaceAll(line, " ", ""))
	}
	return nil
}

// listMoves lists the legal moves by piece, or only those from one square or the hand.
func (s *session) listMoves(only string) error {
	if s.isOver() {
		return errOver
	}
	position := s.Game.Position()
	legal := position.LegalMoves()
	slices.SortStableFunc(legal, func(a, b rules.Move) int { return cmp.Compare(a.From(), b.From()) })
	var labels []string
	moves := map[string][]string{}
	for _, move := range legal {
		origin := "hand"
		if !move.IsDrop() {
			origin = move.From().String()
		}
		if only != "" && only != origin {
			continue
		}
		label := origin + " " + s.variant().Piece(position.Mover(move).Kind()).Name
		if moves[label] == nil {
			labels = append(labels, label)
		}
		moves[label] = append(moves[label], position.SAN(move))
	}
	if labels == nil {
		return fmt.Errorf("no piece can move from %q", only)
	}
	for _, label := range labels {
		slices.Sort(moves[label])
		words.Wrap(s.out, label, strings.Join(moves[label], " "))
	}
	return nil
}

func (s *session) hint(ctx context.Context) error {
	if s.isOver() {
		return errOver
	}
	move, err := s.think(ctx, HintLevel)
	if err != nil {
		return err
	}
	position := s.Game.Position()
	fmt.Fprintf(s.out, "Try %s: %s\n", position.SAN(move), words.Move(position, move))
	return nil
}

func (s *session) resign() error {
	if s.isOver() {
		return errOver
	}
	s.resigned = true
	fmt.Fprintln(s.out, s.status())
	return nil
}

// restart begins another game from the same start. The last game's file is not its own.
func (s *session) restart(ctx context.Context) error {
	*s.Game = *rules.NewGame(s.Game.Start())
	s.File, s.Record, s.levels, s.resigned = "", nil, nil, false
	fmt.Fprintln(s.out, "New game.")
	return s.answer(ctx)
}

// undo returns to the last position in which it was the player's turn.
func (s *session) undo() error {
	if s.resigned {
		s.resigned = false
		s.show()
		return nil
	}
	plies := 1
	if s.Game.Position().Turn() == s.Human {
		plies = 2
	}
	if len(s.Game.Moves()) < plies {
		return errors.New("you have made no move to take back")
	}
	for range plies {
		s.Game.Undo()
	}
	s.show()
	return nil
}

func (s *session) setLevel(text string) error {
	level, _ := strconv.Atoi(text) // what is not a number is out of range too
	if err := CheckLevel(level); err != nil {
		return err
	}
	s.Level = level
	fmt.Fprintf(s.out, "Level %d.\n", level)
	return nil
}
