package uci

import (
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
)

func TestChess960RightsAreSentByTheirFiles(t *testing.T) {
	const pawns = "/pppppppp/8/8/8/8/PPPPPPPP/"
	for fen, want := range map[string]string{
		"rnbqkbnr" + pawns + "RNBQKBNR w KQkq": "HAha",
		"nrbkqbrn" + pawns + "1R3KR1 w KQkq":   "GBgb",
		"rr2k1rr" + pawns + "RR2K1RR w GQkb":   "GAhb",
		"4k3" + pawns + "4K3 w -":              "-",
	} {
		start, err := variant(t, "chess+960").ParseFEN(fen + " - 0 1")
		if err != nil {
			t.Fatal(err)
		}
		words := strings.Fields(protocol.PositionCommand(rules.NewGame(start)))
		again, err := parsePosition(words[1:], start.Variant())
		if err != nil || words[4] != want || again.Position().FEN() != start.FEN() {
			t.Errorf("%s is sent as %v: %v", fen, words, err)
		}
	}
}

func TestSearchMovesKeepsTheLegalOnes(t *testing.T) {
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	got, err := parseGo(strings.Fields("searchmoves e2e5 a2a3 depth 2"), new(chess.Start()))
	if len(got.moves) != 1 || got.moves[0].String() != "a2a3" || got.Depth != 2 || err == nil || !strings.Contains(err.Error(), "e5") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheClockKeepsAReserve(t *testing.T) {
	for remaining, want := range map[time.Duration]time.Duration{time.Second: 850 * time.Millisecond, 100 * time.Millisecond: 25 * time.Millisecond} {
		var command goCommand
		command.Clocks[rules.First].Remaining = remaining
		if got := command.limits(rules.First, defaultOverhead).Clock.Remaining; got != want {
			t.Errorf("of %v the search may use %v, want %v", remaining, got, want)
		}
	}
}

// FuzzParsers gives one line to every parser of either end.
func FuzzParsers(f *testing.F) {
	for _, line := range []string{
		"startpos moves e2e4 e7e5", "fen b1nkcn1b/1g4g1/pppppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B w - - 0 1 moves a3b4",
		"fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2 moves b7a8q", "wtime 10 btime -1 winc 3 movestogo 2 searchmoves e2e4 mate 3",
		"depth 3 multipv 1 score mate -3 nodes 9 pv a1a2", "name A b type combo default x var x var y z", "name Hash value 3",
	} {
		f.Add(line)
	}
	config := testConfig(f)
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Fields(line)
		for _, v := range []*rules.Variant{config.Variant, variant(t, "princes"), variant(t, "quangtrung")} {
			if game, err := parsePosition(words, v); err == nil {
				again, err := parsePosition(strings.Fields(protocol.PositionCommand(game))[1:], v)
				if err != nil || again.Position().FEN() != game.Position().FEN() {
					t.Errorf("%s does not read back: %v", protocol.PositionCommand(game), err)
				}
			}
		}

		start := config.Variant.Start()
		command, _ := parseGo(words, &start)
		if l := command.limits(rules.First, 0); min(l.MoveTime, l.Clock.Remaining, l.Clock.Increment) < 0 || l.Depth < 0 || l.HardNodes < 0 {
			t.Errorf("negative limit in %+v", l)
		}

		s := newSettings(config)
		if _ = s.set(line); s.multiPV < 1 || s.overhead < 0 {
			t.Errorf("impossible settings %+v", s)
		}
	})
}
