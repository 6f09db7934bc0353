package tournament

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// forfeitTags are the Termination tags that other runners give to forfeits.
var forfeitTags = map[engine.Cause]string{
	engine.TimeLoss:    "time forfeit",
	engine.IllegalMove: "illegal move",
	engine.Crash:       "abandoned",
	engine.Stall:       "stalled connection",
	engine.Flood:       "rules infraction",
	engine.OverNodes:   "rules infraction",
	engine.OverDepth:   "rules infraction",
}

// identityTags says, by name, what each engine is. Equal engines are numbered,
// since a tournament rates them apart.
func identityTags(engines []engine.Identity) map[string]string {
	tags, copies := map[string]string{}, map[string]int{}
	for _, e := range engines {
		tag := e.Player() + ", " + e.Limit.Describe()
		copies[tag]++
		if copies[tag] > 1 {
			tag += fmt.Sprintf(", copy %d", copies[tag])
		}
		tags[e.Name] = tag
	}
	return tags
}

// gameText returns a record as PGN. The two games of a pair share their Round.
func gameText(plan *job.Plan, identities map[string]string, record *game.Record) *pgn.Game {
	text := pgn.NewGame(record.Opening.Start, record.Opening.Moves, record.Outcome.Result)
	for i := range text.Moves {
		text.Moves[i].Comment = "book"
	}
	for _, ply := range record.Plies {
		text.Moves = append(text.Moves, pgn.Move{Move: ply.Move, Comment: comment(ply)})
	}

	opening, seats := plan.Schedule(record.Index)
	white, black := plan.Engines[seats[rules.First]], plan.Engines[seats[rules.Second]]
	text.Tags.Set("Event", "Spar tournament")
	text.Tags.Set("Date", time.Now().Format("2006.01.02"))
	text.Tags.Set("Round", strconv.FormatInt(opening+1, 10))
	text.Tags.Set("White", white.Name)
	text.Tags.Set("Black", black.Name)
	text.Tags.Set(rating.WhiteIdentityTag, identities[white.Name])
	text.Tags.Set(rating.BlackIdentityTag, identities[black.Name])
	text.Tags.Set("GameNumber", strconv.FormatInt(record.Index+1, 10))
	if white.Limit.Control() == black.Limit.Control() {
		text.Tags.Set("TimeControl", timeControlTag(white.Limit.Control()))
	} else {
		text.Tags.Set("WhiteTimeControl", timeControlTag(white.Limit.Control()))
		text.Tags.Set("BlackTimeControl", timeControlTag(black.Limit.Control()))
	}
	text.Tags.Set("PlyCount", strconv.Itoa(len(text.Moves)))
	text.Tags.Set("Termination", string(record.Outcome.Termination))
	if forfeit := record.Forfeit; forfeit != nil {
		text.Tags.Set("Termination", cmp.Or(forfeitTags[forfeit.Cause], "abandoned"))
		text.Tags.Set("Forfeit", fmt.Sprintf("%s: %.200s", forfeit.Cause, forfeit.Detail))
	}
	return text
}

func comment(ply engine.Ply) string {
	if !ply.Scored {
		return fmt.Sprintf("%.3fs", ply.Elapsed.Seconds())
	}
	return pgn.Evaluation{Score: int32(ply.Score), Depth: ply.Depth, Elapsed: max(ply.Elapsed, time.Nanosecond)}.String()
}

func timeControlTag(clock engine.TimeControl) string {
	if clock == (engine.TimeControl{}) {
		return "-"
	}
	seconds := func(d time.Duration) string { return strconv.FormatFloat(float64(d)/float64(time.Second), 'f', -1, 64) }
	tag := seconds(clock.Base)
	if clock.Moves > 0 {
		tag = strconv.Itoa(clock.Moves) + "/" + tag
	}
	if clock.Increment > 0 {
		tag += "+" + seconds(clock.Increment)
	}
	return tag
}
