package pgn_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/sparchess/spar/rules/pgn"
)

func Example() {
	const text = `[White "new"] [Black "old"] 1. f3 e5 2. g4?? (2. e4) Qh4# {Fool's mate} 0-1`
	game, err := pgn.NewReader("games.pgn", strings.NewReader(text), pgn.Options{}).Read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Tags.Get("Black"), "won with", game.Moves[3].Move)

	game.Tags.Set("Event", "A short game")
	if err := pgn.Write(os.Stdout, game); err != nil {
		log.Fatal(err)
	}
	// Output:
	// old won with d8h4
	// [Event "A short game"]
	// [Site "?"]
	// [Date "????.??.??"]
	// [Round "?"]
	// [White "new"]
	// [Black "old"]
	// [Result "0-1"]
	//
	// 1. f3 e5 2. g4 $4 (2. e4) 2... Qh4# {Fool's mate} 0-1
}
