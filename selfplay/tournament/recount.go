package tournament

import (
	"context"
	"encoding/binary"
	"io"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/rules/pgn"
)

// recount adds to a new state the games that a checkpoint vouches for. It returns
// the numbers, from zero, of those that only repeat.
func (s *state) recount(ctx context.Context, dir string, saved checkpoint) (repeats []int64, err error) {
	fingerprints := make([]uint64, saved.Fingerprints.Bytes/fingerprintBytes)
	err = saved.Fingerprints.read(ctx, filepath.Join(dir, fingerprintsFile), func(r io.Reader) error {
		return binary.Read(r, binary.LittleEndian, fingerprints)
	})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, gamesFile)
	err = saved.Games.read(ctx, path, func(r io.Reader) error {
		reader := pgn.NewReader(path, r, pgn.Options{SkipMoves: true})
		for _, fingerprint := range fingerprints {
			game, err := reader.Read()
			if err != nil {
				return err
			}
			if repeated, _ := s.add(outcomeOf(game, fingerprint)); repeated {
				repeats = append(repeats, s.Played-2, s.Played-1)
			}
		}
		return nil
	})
	s.Seconds, s.Exhausted = saved.Tally.Seconds, saved.Tally.Exhausted
	copy(s.Logbooks, saved.Tally.Logbooks)
	return repeats, err
}

// outcomeOf reads a game as gameText wrote it.
func outcomeOf(game *pgn.Game, fingerprint uint64) outcome {
	o := outcome{fingerprint: fingerprint, result: game.Result, termination: game.Tags.Get("Termination")}
	if forfeit := game.Tags.Get("Forfeit"); forfeit != "" {
		cause, _, _ := strings.Cut(forfeit, ":")
		o.termination, o.forfeited = "forfeit-"+cause, true
	}
	return o
}
