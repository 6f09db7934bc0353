package tournament

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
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

	opening, seats := plan.Schedule(record.Index)
	white, black := plan.Engines[seats[rules.First]], plan.Engines[seats[rules.Second]]
	for i, comment := range comments(record, [2]engine.Limit{white.Limit, black.Limit}) {
		text.Moves = append(text.Moves, pgn.Move{Move: record.Plies[i].Move, Comment: comment})
	}
	text.Tags.Set("Event", "Spar tournament")
	text.Tags.Set("Date", time.Now().Format("2006.01.02"))
	text.Tags.Set("Round", strconv.FormatInt(opening+1, 10))
	text.Tags.Set("White", white.Name)
	text.Tags.Set("Black", black.Name)
	text.Tags.Set(ledger.WhiteIdentityTag, identities[white.Name])
	text.Tags.Set(ledger.BlackIdentityTag, identities[black.Name])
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

// comments returns one for each ply, in the words of fastchess: {+0.35/12 0.123s, n=4000, nps=32520, tl=7.500s}.
func comments(record *game.Record, limits [2]engine.Limit) []string {
	texts := make([]string, len(record.Plies))
	for side, limit := range limits {
		for i, left := range timeLeft(record, rules.Side(side), limit) {
			texts[i] = searchComment(record.Plies[i])
			if limit.TC != "" {
				texts[i] += fmt.Sprintf(", tl=%.3fs", left.Seconds())
			}
		}
	}
	for _, lapse := range record.Lapses {
		texts[lapse.Ply] += ", fault=" + string(lapse.Cause)
	}
	return texts
}

func searchComment(ply engine.Ply) string {
	elapsed := max(ply.Elapsed, time.Nanosecond)
	text := fmt.Sprintf("%.3fs", elapsed.Seconds())
	if ply.Scored {
		text = pgn.Evaluation{Score: int32(ply.Score), Depth: ply.Depth, Elapsed: elapsed}.String()
	}
	if ply.Nodes > 0 {
		text += fmt.Sprintf(", n=%d, nps=%.0f", ply.Nodes, float64(ply.Nodes)/elapsed.Seconds())
	}
	return text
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
