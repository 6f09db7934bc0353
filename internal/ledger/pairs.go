package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/rules/pgn"
)

// Where a file does not mark its book moves, two games are taken to have one
// opening by the first plies that they share, within these bounds.
const leastSharedPlies, mostSharedPlies = 2, 16

// An opening is how a game began.
type opening struct {
	fen   string
	moves string // each followed by a space
	// unmarked is set if the book moves are not known. Then moves has the game's first ones.
	unmarked bool
}

func openingOf(game *pgn.Game) opening {
	o, plies := opening{fen: strings.Join(strings.Fields(game.Tags.Get("FEN")), " ")}, game.BookPlies
	if plies == 0 && o.fen == "" {
		o.unmarked, plies = true, min(len(game.Unchecked), mostSharedPlies)
	}
	o.moves = strings.Join(append(game.Unchecked[:plies:plies], ""), " ")
	return o
}

// upTo cuts an unmarked opening down to its first plies.
func (o opening) upTo(plies int) opening {
	for i := 0; o.unmarked && i < len(o.moves); i++ {
		if o.moves[i] == ' ' {
			plies--
			if plies == 0 {
				o.moves = o.moves[:i+1]
			}
		}
	}
	return o
}

// result is one game, for its record's player a.
type result struct {
	opening     opening
	round       string
	movedFirst  bool
	score       float64
	fingerprint fingerprint
}

// outcome is what a trial keeps of a result.
type outcome struct {
	fingerprint fingerprint
	score       float64
	movedFirst  bool
}

// A trial is a pair of games, or a game that has no return game.
type trial struct {
	games   []outcome
	opening uint64 // a hash, the same in every pairing that met it
}

// trials are those of two players.
type trials []trial

func (t *trials) add(from opening, games ...result) {
	next := trial{opening: hashOf(from.fen, from.moves)}
	for _, game := range games {
		next.games = append(next.games, outcome{game.fingerprint, game.score, game.movedFirst})
	}
	*t = append(*t, next)
}

// count adds one file's games, in pairs where it can.
func (t *trials) count(games []result) {
	rest := t.countPairs(games, true)
	if len(rest) < len(games) {
		// The file shares rounds, so only a named opening can outweigh them.
		rest = slices.DeleteFunc(rest, func(game result) bool {
			if game.opening.unmarked {
				t.add(game.opening, game)
			}
			return game.opening.unmarked
		})
	}
	sortByRound(rest)
	for _, game := range t.countPairs(rest, false) {
		t.add(game.opening, game)
	}
}

// countPairs adds the pairs among the games, and returns the rest.
// Games that share the most plies go first. Once most are paired, the book's length
// shows, and games that share under half of it have only lost their partners.
func (t *trials) countPairs(games []result, byRound bool) []result {
	all, least := len(games), leastSharedPlies
	for plies := mostSharedPlies; plies >= least && len(games) > 1; plies-- {
		games = t.countPairsUpTo(games, plies, byRound)
		if 2*len(games) <= all {
			least = max(least, plies/2)
		}
		if !slices.ContainsFunc(games, func(game result) bool { return game.opening.unmarked }) {
			break
		}
	}
	return games
}

func (t *trials) countPairsUpTo(games []result, plies int, byRound bool) (rest []result) {
	type key struct {
		opening opening
		round   string
	}
	waiting := map[key][]int{} // each list has the same side moving first
	paired := make([]bool, len(games))
	for i, game := range games {
		k := key{opening: game.opening.upTo(plies)}
		if byRound {
			k.round = game.round
		}
		if queue := waiting[k]; len(queue) > 0 && games[queue[0]].movedFirst != game.movedFirst {
			t.add(k.opening, games[queue[0]], game)
			paired[queue[0]], paired[i], waiting[k] = true, true, queue[1:]
		} else {
			waiting[k] = append(queue, i)
		}
	}
	for i, game := range games {
		if !paired[i] {
			rest = append(rest, game)
		}
	}
	return rest
}

var digits = regexp.MustCompile(`\d+`)

// sortByRound orders games by each number in their round, so 1.9 comes before 1.10.
func sortByRound(games []result) {
	if len(games) <= 2 {
		return
	}
	numbers := map[string][]int{}
	for _, game := range games {
		if numbers[game.round] != nil {
			continue
		}
		for _, text := range digits.FindAllString(game.round, -1) {
			number, _ := strconv.Atoi(text) // one too large sorts last
			numbers[game.round] = append(numbers[game.round], number)
		}
	}
	slices.SortStableFunc(games, func(a, b result) int {
		return cmp.Or(slices.Compare(numbers[a.round], numbers[b.round]), cmp.Compare(a.round, b.round))
	})
}
