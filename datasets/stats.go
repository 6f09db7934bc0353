package datasets

import (
	"context"
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/rules"
)

// lengthBinPlies is the width of a bin of game lengths.
const lengthBinPlies = 20

// Stats describes the games and positions of a source.
type Stats struct {
	Variant   string `json:"variant"`
	Games     int64  `json:"games"`
	Positions int64  `json:"positions"`
	// Skipped counts the invalid lines, rows or games that were left out.
	Skipped int64 `json:"skipped"`
	// MissingScores counts the positions that have no score.
	MissingScores int64 `json:"missing_scores"`
	// GamesUnknown says that the source does not show which positions share a game.
	// The figures about games are then of the stretches that it does show, and Lengths is nil.
	GamesUnknown bool `json:"games_unknown"`
	// FirstPlayerScore is the mean result of the games. A game whose label lies
	// between two results counts here, and as no win or draw.
	FirstPlayerScore float64                     `json:"first_player_score"`
	FirstWins        int64                       `json:"first_wins"`
	Draws            int64                       `json:"draws"`
	SecondWins       int64                       `json:"second_wins"`
	Terminations     map[rules.Termination]int64 `json:"terminations"`
	// Lengths is nil if no game has moves.
	Lengths    *Lengths `json:"lengths"`
	QuietShare float64  `json:"quiet_share"`
	// DuplicateShare is the share of rows whose position is an earlier row's.
	// Beyond a million distinct positions it is estimated, to about 0.002.
	DuplicateShare float64 `json:"duplicate_share"`
	// Bytes is the size of the shards or files, and nil for a pipe.
	Bytes            *int64   `json:"bytes"`
	BytesPerPosition *float64 `json:"bytes_per_position"`
}

// Lengths describes how many plies games lasted, openings included.
type Lengths struct {
	Min    int     `json:"min"`
	Median int     `json:"median"`
	Mean   float64 `json:"mean"`
	Max    int     `json:"max"`
	// Bins lists the ranges that hold a game, in order: so many Games of From to To plies.
	Bins []lengthBin `json:"bins"`
}

// lengthBin counts the games of From to To plies, both included.
type lengthBin struct {
	From  int   `json:"from"`
	To    int   `json:"to"`
	Games int64 `json:"games"`
}

// Summarize reads a whole source in bounded memory.
func Summarize(ctx context.Context, src *Source, options JobOptions) (*Stats, error) {
	s := &summarizer{
		Stats:   Stats{Variant: src.variant.String(), Terminations: map[rules.Termination]int64{}},
		lengths: map[int]int64{},
	}
	src.gatherGames(ctx)
	scan := options.scan(src)
	scan.AnyScores = true
	skipped, err := Scan(ctx, src, scan, digestRows, s.add)
	if err != nil {
		return nil, err
	}
	for _, fault := range src.last.tolerated {
		src.warn("%v", fault)
	}
	if s.Positions == 0 {
		return nil, errors.New("there is no valid position to describe")
	}
	s.endGame()
	positions := float64(s.Positions)
	s.Skipped, s.GamesUnknown = skipped, src.UnknownGames() != ""
	if !s.GamesUnknown {
		s.Lengths = describeLengths(s.lengths)
	}
	s.FirstPlayerScore /= float64(s.Games)
	s.QuietShare = float64(s.quiet) / positions
	s.DuplicateShare = max(0, 1-float64(s.distinct.Count())/positions)
	if bytes, known := src.bytes(); known {
		s.Bytes, s.BytesPerPosition = &bytes, new(float64(bytes)/positions)
	}
	return &s.Stats, nil
}

// digest is what the statistics need of one batch.
type digest struct {
	games           []gameDigest
	positions       []rules.Hash
	quiet, unscored int64
}

type gameDigest struct {
	key         uint64
	label       float32
	termination rules.Termination
	plies       int // 0 if unknown
}

func digestRows(rows iter.Seq[*Row]) (d digest, _ error) {
	for row := range rows {
		if key := row.GameKey(); len(d.games) == 0 || d.games[len(d.games)-1].key != key {
			// The column's own spelling holds on to no page of the file.
			termination := record.ParseTermination(string(row.Termination), row.Position.Variant())
			d.games = append(d.games, gameDigest{key: key, label: row.Result, termination: termination})
		}
		if row.Move != rules.NoMove {
			d.games[len(d.games)-1].plies = row.Ply + 1
		}
		if row.Quiet {
			d.quiet++
		}
		if !row.HasScore {
			d.unscored++
		}
		d.positions = append(d.positions, row.Position.Hash())
	}
	return d, nil
}

type summarizer struct {
	Stats
	open     *gameDigest // the latest game, which may go on in the next batch
	quiet    int64
	lengths  map[int]int64
	distinct distinct.Counter
}

func (s *summarizer) add(d digest) error {
	s.Positions += int64(len(d.positions))
	s.quiet += d.quiet
	s.MissingScores += d.unscored
	for _, position := range d.positions {
		s.distinct.Add(uint64(position))
	}
	for i, game := range d.games {
		if s.open != nil && s.open.key == game.key {
			s.open.plies = max(s.open.plies, game.plies)
			continue
		}
		s.endGame()
		s.open = &d.games[i]
	}
	return nil
}

func (s *summarizer) endGame() {
	game := s.open
	if game == nil {
		return
	}
	s.Games++
	s.FirstPlayerScore += float64(game.label)
	s.Terminations[game.termination]++
	switch game.label {
	case 1:
		s.FirstWins++
	case 0.5:
		s.Draws++
	case 0:
		s.SecondWins++
	}
	if game.plies > 0 {
		s.lengths[game.plies]++
	}
}

func describeLengths(gamesByPlies map[int]int64) *Lengths {
	if len(gamesByPlies) == 0 {
		return nil
	}
	var games, plies, shorter int64
	for length, count := range gamesByPlies {
		games += count
		plies += count * int64(length)
	}
	sorted := slices.Sorted(maps.Keys(gamesByPlies))
	lengths := &Lengths{Min: sorted[0], Max: sorted[len(sorted)-1], Mean: float64(plies) / float64(games)}
	for _, length := range sorted {
		if 2*shorter < games {
			lengths.Median = length
		}
		shorter += gamesByPlies[length]
		if n := len(lengths.Bins); n == 0 || lengths.Bins[n-1].To < length {
			from := length - length%lengthBinPlies
			lengths.Bins = append(lengths.Bins, lengthBin{From: from, To: from + lengthBinPlies - 1})
		}
		lengths.Bins[len(lengths.Bins)-1].Games += gamesByPlies[length]
	}
	return lengths
}

// bytes is the size on disk, unless an input is a pipe.
func (s *Source) bytes() (total int64, known bool) {
	for _, in := range s.files() {
		switch {
		case in.stream != nil:
			return 0, false
		case in.manifest == nil:
			total += in.info.Size()
			continue
		}
		for _, shard := range in.manifest.Shards {
			info, err := os.Stat(filepath.Join(in.name, shard.File))
			if err != nil {
				return 0, false
			}
			total += info.Size()
		}
	}
	return total, true
}
