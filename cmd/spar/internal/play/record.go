package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// What a saved game calls its event and its player.
const (
	eventName = "spar play"
	humanName = "Human"
)

// PGN's White is the first player, whatever the game calls that side.
var playerTags = [2]string{rules.First: "White", rules.Second: "Black"}

// Players holds each side's level, or 0 for a person.
type Players [2]int

// Against returns the players of a game between a person and the engine.
func Against(human rules.Side, level int) (players Players) {
	players[human.Other()] = level
	return players
}

// Sign names the levels that have played each side of a game, with 0 for a person.
// If any have, it gives the game its event and date too.
func Sign(record *pgn.Game, movers [2][]int) {
	for side, levels := range movers {
		for _, level := range levels {
			addPlayer(&record.Tags, playerTags[side], level)
		}
	}
	if len(movers[rules.First])+len(movers[rules.Second]) > 0 && isUnknown(record.Tags.Get("Event")) {
		record.Tags.Set("Event", eventName)
		record.Tags.Set("Date", time.Now().Format("2006.01.02"))
	}
}

// addPlayer puts a colon between the players of one side, as the standard does.
func addPlayer(tags *pgn.Tags, tag string, level int) {
	name := humanName
	if level > 0 {
		name = fmt.Sprintf("Spar level %d", level)
	}
	names := slices.DeleteFunc(strings.Split(tags.Get(tag), ":"), isUnknown)
	if !slices.Contains(names, name) {
		tags.Set(tag, strings.Join(append(names, name), ":"))
	}
}

func isUnknown(value string) bool { return value == "" || value == "?" }

// Conclude gives a record its outcome, if the game is over.
func Conclude(record *pgn.Game, outcome rules.Outcome) {
	if outcome.Result != rules.InPlay {
		record.Result = outcome.Result
		record.Tags.Set("Termination", string(outcome.Termination))
	}
}

// AddAnalysis hangs play from beyond the end of a line, which has a move, on that
// line. PGN has one way to say it: a variation that repeats the last move.
func AddAnalysis(line []pgn.Move, analysis pgn.Variation) {
	if len(analysis.Moves) == 0 {
		return
	}
	last := &line[len(line)-1]
	moves := append([]pgn.Move{{Move: last.Move, Comment: analysis.Comment}}, analysis.Moves...)
	last.Variations = append(slices.Clip(last.Variations), pgn.Variation{Moves: moves})
}

// CutAnalysis takes off a line what AddAnalysis has hung on it.
func CutAnalysis(line []pgn.Move) (rest, analysis []pgn.Move) {
	if len(line) == 0 || len(line[len(line)-1].Variations) == 0 {
		return line, nil
	}
	rest = slices.Clone(line)
	last := &rest[len(rest)-1]
	variation := last.Variations[len(last.Variations)-1]
	if len(variation.Moves) < 2 {
		return line, nil
	}
	again := variation.Moves[0]
	annotated := variation.Comment != "" || again.Comment != "" || len(again.NAGs)+len(again.Variations) > 0
	if again.Move != last.Move || annotated {
		return line, nil
	}
	last.Variations = last.Variations[:len(last.Variations)-1]
	return rest, variation.Moves[1:]
}

// record returns the game to save. A loaded game loses nothing. Unless it is
// unfinished, and either played on from its end or the player's own, it also keeps
// its main line and its tags, and the new moves are a variation.
func (s *session) record() (_ *pgn.Game, asVariation bool) {
	record := pgn.NewGame(s.Game.Start(), s.Game.Moves(), rules.InPlay)
	played, own := record.Moves, s.Record == nil || isOwn(s.Record)
	if s.Record != nil {
		*record = *s.Record
		record.Tags, record.Moves = slices.Clone(record.Tags), slices.Clone(record.Moves)
	}
	loaded, shared := record.Moves, 0
	for shared < min(len(loaded), len(played)) && loaded[shared].Move == played[shared].Move {
		shared++
	}
	unfinished := record.Result == rules.InPlay
	switch {
	case shared == len(loaded) && (unfinished || shared == 0):
		record.Moves = slices.Concat(loaded, played[shared:])
	case unfinished && own && len(played) > 0:
		record.Moves = slices.Concat(loaded[:shared], played[shared:])
		branch(record.Moves, shared, loaded[shared:])
	default:
		branch(loaded, shared, played[shared:])
		return record, shared < len(played)
	}
	if own {
		Sign(record, s.movers())
	}
	if unfinished && (own || shared < len(played) || s.resigned) {
		Conclude(record, s.outcome())
	}
	return record, false
}

// branch adds the moves that leave a line after so many plies.
func branch(line []pgn.Move, plies int, moves []pgn.Move) {
	switch {
	case len(moves) == 0:
	case plies == len(line):
		AddAnalysis(line, pgn.Variation{Moves: moves})
	default:
		line[plies].Variations = append(slices.Clip(line[plies].Variations), pgn.Variation{Moves: moves})
	}
}

// movers returns who has played each side in this session.
func (s *session) movers() (movers [2][]int) {
	movers[s.Human], movers[s.Human.Other()] = []int{0}, s.levels
	return movers
}

// isOwn reports whether a game was saved by spar play.
func isOwn(record *pgn.Game) bool { return record.Tags.Get("Event") == eventName }
