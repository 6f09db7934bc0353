package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// playGame types lines into spar play, and returns its result and all that it said.
func playGame(t *testing.T, typed string, args ...string) (playResult, string) {
	t.Helper()
	got := sparWithInput(t, typed, append([]string{"play", "--json", "--weights=material", "--seed=1"}, args...)...)
	var result playResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.code != exitDone {
		t.Fatalf("exit %d, %v: %s", got.code, err, got.stderr)
	}
	return result, got.stderr
}

func wantText(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("no %q in:\n%s", fragment, text)
		}
	}
}

const backRankMate = "--fen=6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"

func TestPlayToTheEndThroughAPipe(t *testing.T) {
	result, said := playGame(t, "\uFEFFhint\r\nra8\r\nKd1\r\n", "--variant=chess", backRankMate)
	if result.Result != "1-0" || result.Termination != "checkmate" {
		t.Errorf("got %+v", result)
	}
	wantText(t, said, "Try Ra8#", " 8 [R]", "White wins, 1-0. Checkmate: Black's king is in check, and no move saves it.", "the game is over")
	if strings.Contains(said, "\x1b") {
		t.Error("colour went into a pipe")
	}
}

func TestPlayUndoReturnsToThePlayersTurn(t *testing.T) {
	opening, _ := playGame(t, "", "--variant=princes", "--side=second", "--level=1")
	undone, said := playGame(t, "a7b6\nundo\nundo\n", "--variant=princes", "--side=second", "--level=1")
	if len(opening.Moves) != 1 || undone.FEN != opening.FEN {
		t.Errorf("got %s, want %s", undone.FEN, opening.FEN)
	}
	wantText(t, said, "You play 1... ab6", "river", "h  g  f")
}

func TestPlaySavesAndLoadsButOverwritesNoOtherFile(t *testing.T) {
	saved, other := filepath.Join(t.TempDir(), "my game.pgn"), filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(other, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	first, said := playGame(t, "save "+other+"\nsave "+saved+"\na7b6\nsave\n", "--variant=princes+sixpoint", "--side=black", "--level=1")
	wantText(t, said, "exists; save under another name")
	if content, _ := os.ReadFile(other); string(content) != "mine" {
		t.Errorf("the other file now holds %q", content)
	}

	again, said := playGame(t, "", "--load", saved)
	if len(again.Moves) != 3 || !slices.Equal(again.Moves, first.Moves) || again.Variant != "princes+sixpoint" {
		t.Errorf("saved %+v, loaded %+v", first, again)
	}
	wantText(t, said, "You are Black")
	spar(t, "play", "--load", saved, "--variant=chess").wantError(t, exitFailed, "is princes+sixpoint, not chess")
}

func TestPlayResignsAndStartsAgain(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "lost.pgn")
	lost, said := playGame(t, "c3d4\nresign\nb3c4\nsave "+saved+"\n", "--level=1")
	if lost.Result != "0-1" || lost.Termination != "resignation" || len(lost.Moves) != 2 {
		t.Errorf("got %+v", lost)
	}
	wantText(t, said, "Spar is thinking...\nSpar plays", "White wins, 0-1. Black has resigned.", "the game is over")
	wantText(t, readFileText(t, saved), `[Result "0-1"]`, `[Termination "resignation"]`)

	if kept, _ := playGame(t, "resign\nundo\n", "--load", saved); kept.Result != "*" || len(kept.Moves) != 2 {
		t.Errorf("undo after resign gave %+v", kept)
	}
	fresh, said := playGame(t, "resign\nnew\nsave "+saved+"\n", "--load", saved)
	if fresh.Result != "*" || len(fresh.Moves) != 0 {
		t.Errorf("new gave %+v", fresh)
	}
	wantText(t, said, "exists; save under another name")
}

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestPlayRefusesBadFlags(t *testing.T) {
	spar(t, "play", "--level=0").wantError(t, exitUsage, "--level")
	spar(t, "play", "--weights=material", "--side=red").wantError(t, exitUsage, "first (Black) or second (White)")
	spar(t, "play", "--weights=material", "--fen=8/8 w").wantError(t, exitUsage, "--fen")
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	process := sparProcess(t, "play", "--weights=material")
	_, stdinErr := process.StdinPipe()
	stdout, stdoutErr := process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, process.Start()); err != nil {
		t.Fatal(err)
	}
	// Once it has said anything, it is listening for signals.
	_, readErr := bufio.NewReader(stdout).ReadString('\n')
	if err := errors.Join(readErr, process.Process.Signal(os.Interrupt)); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); process.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("got %v, want exit status %d", err, exitInterrupted)
	}
}
