package tournament

import (
	"fmt"
	"iter"
	"maps"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// Conduct is how one engine searched and behaved, over all its games. A figure is
// nil if the engine reported nothing to make it from.
type Conduct struct {
	Name           string   `json:"name"`
	Moves          int64    `json:"moves"`
	NodesPerMove   *float64 `json:"nodes_per_move"`
	Depth          *float64 `json:"depth"` // the mean
	NodesPerSecond *float64 `json:"nodes_per_second"`
	SecondsPerMove *float64 `json:"seconds_per_move"`
	// TimeUsed is the share that it took of all the time that it was given, and
	// LeastSecondsLeft the least that it had in hand after a move. Both need a limit on time.
	TimeUsed         *float64 `json:"time_used"`
	LeastSecondsLeft *float64 `json:"least_seconds_left"`
	// Faults counts them by kind, forfeits included. FirstFaults has the first of each kind.
	Faults      map[engine.Cause]int64 `json:"faults"`
	FirstFaults []incident             `json:"first_faults"`
}

// An incident is a fault and the game that it happened in.
type incident struct {
	Game      int64 `json:"game"` // from 1
	Forfeited bool  `json:"forfeited"`
	engine.Fault
}

func (i incident) describe(name string) string {
	verb := "has a fault"
	if i.Forfeited {
		verb = "forfeits"
	}
	return fmt.Sprintf("game %d: %s %s (%s): %s", i.Game, name, verb, i.Cause, i.Detail)
}

// A mean sums a quantity over the moves that have it.
type mean struct {
	Sum   float64 `json:"sum"`
	Count float64 `json:"count"`
}

func (m *mean) add(value, count float64) {
	m.Sum += value
	m.Count += count
}

func (m mean) value() *float64 {
	if m.Count == 0 {
		return nil
	}
	return new(m.Sum / m.Count)
}

// logbook is what the folder keeps of an engine's conduct.
type logbook struct {
	Nodes       mean                   `json:"nodes"`
	Depth       mean                   `json:"depth"`
	Speed       mean                   `json:"speed"`   // nodes over seconds
	Seconds     mean                   `json:"seconds"` // over moves
	TimeUsed    mean                   `json:"time_used"`
	LeastLeft   *float64               `json:"least_seconds_left,omitempty"`
	Faults      map[engine.Cause]int64 `json:"faults,omitempty"`
	FirstFaults []incident             `json:"first_faults,omitempty"`
}

// addGame takes in one side of a game, and returns the faults that are the first of their kind.
func (l *logbook) addGame(record *game.Record, side rules.Side, limit engine.Limit) (fresh []incident) {
	var used, left float64
	for i, inHand := range timeLeft(record, side, limit) {
		ply := record.Plies[i]
		l.addMove(ply)
		used, left = used+ply.Elapsed.Seconds(), inHand.Seconds()
		if limit.Timed() && (l.LeastLeft == nil || left < *l.LeastLeft) {
			l.LeastLeft = new(left)
		}
		if limit.TC == "" && limit.Timed() {
			l.TimeUsed.add(ply.Elapsed.Seconds(), time.Duration(limit.MoveTime).Seconds())
		}
	}
	if limit.TC != "" {
		l.TimeUsed.add(used, used+max(left, 0))
	}
	known := len(l.FirstFaults)
	for _, lapse := range record.Lapses {
		if record.Mover(lapse.Ply) == side {
			l.addFault(incident{Game: record.Index + 1, Fault: lapse.Fault})
		}
	}
	if forfeit := record.Forfeit; forfeit != nil && forfeit.Side == side {
		l.addFault(incident{Game: record.Index + 1, Forfeited: true, Fault: forfeit.Fault})
	}
	return l.FirstFaults[known:]
}

func (l *logbook) addMove(ply engine.Ply) {
	l.Seconds.add(ply.Elapsed.Seconds(), 1)
	if ply.Nodes > 0 {
		l.Nodes.add(float64(ply.Nodes), 1)
		l.Speed.add(float64(ply.Nodes), ply.Elapsed.Seconds())
	}
	// Some engines give a solved position any depth.
	if ply.Depth > 0 && !ply.Score.IsDecisive() {
		l.Depth.add(float64(ply.Depth), 1)
	}
}

func (l *logbook) addFault(fault incident) {
	if l.Faults == nil {
		l.Faults = map[engine.Cause]int64{}
	}
	l.Faults[fault.Cause]++
	if l.Faults[fault.Cause] == 1 {
		l.FirstFaults = append(l.FirstFaults, fault)
	}
}

func (l *logbook) conduct(name string) Conduct {
	conduct := Conduct{
		Name: name, Moves: int64(l.Seconds.Count),
		NodesPerMove: l.Nodes.value(), Depth: l.Depth.value(), NodesPerSecond: l.Speed.value(),
		SecondsPerMove: l.Seconds.value(), TimeUsed: l.TimeUsed.value(), LeastSecondsLeft: l.LeastLeft,
		Faults: map[engine.Cause]int64{}, FirstFaults: append([]incident{}, l.FirstFaults...),
	}
	maps.Copy(conduct.Faults, l.Faults)
	return conduct
}

// timeLeft yields the number of each of a side's plies, with the time that it had in
// hand after it, before any increment. That means something only under a limit on time.
func timeLeft(record *game.Record, side rules.Side, limit engine.Limit) iter.Seq2[int, time.Duration] {
	return func(yield func(int, time.Duration) bool) {
		control := limit.Control()
		clock := control.Start()
		for i, ply := range record.Plies {
			if record.Mover(i) != side {
				continue
			}
			had := time.Duration(limit.MoveTime)
			if limit.TC != "" {
				had = clock.Remaining
			}
			if !yield(i, had-ply.Elapsed) {
				return
			}
			control.Charge(&clock, ply.Elapsed)
		}
	}
}
