package store

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/rules"
)

// Game is a finished game of self-play.
type Game struct {
	// Start is the first position that the engine searched, and FirstPly the
	// number of opening plies that led to it.
	Start    rules.Position
	FirstPly int
	// Turns are the engine's moves, at least one.
	Turns   []Turn
	Outcome rules.Outcome
	// Unscored, unless it is nil, says of each turn whether the engine gave no score.
	Unscored []bool
	// Forfeited leaves the game out: it keeps its index, and has no rows.
	Forfeited bool
}

// Turn is a move and the score of the search that chose it, for the first player.
type Turn struct {
	Move  rules.Move
	Score eval.Score
}

// Range is a run of game indices.
type Range struct {
	First int64 `json:"first_game"`
	Count int64 `json:"games"`
}

// End is the index after the last.
func (r Range) End() int64 { return r.First + r.Count }

// ShardInfo is what a manifest says of a shard.
type ShardInfo struct {
	// File is the shard's name in its folder; a [Writer] chooses it.
	File string `json:"file"`
	Range
	Positions int64 `json:"rows"`
	// Forfeits counts the games of the range that were left out.
	Forfeits int64 `json:"forfeits,omitempty"`
	// Source is a hash of the rows from which a rescored shard was made.
	Source string `json:"source,omitempty"`
	// Nodes and Engine are the search's effort and build; self-play sets them.
	Nodes  int64  `json:"nodes,omitempty"`
	Engine string `json:"engine,omitempty"`
	SHA256 string `json:"sha256"`
}

// Shard is a Parquet file of whole games, not yet in a folder.
type Shard struct {
	ShardInfo
	Data []byte
}

// EncodeShard encodes games whose indices run on from first. It trusts their
// moves to be legal. The same games give the same bytes.
func EncodeShard(first int64, games []Game) (*Shard, error) {
	if len(games) == 0 {
		return nil, errors.New("a shard needs at least one game")
	}
	encoder := newShardEncoder(first, tightCodec)
	for i, game := range games {
		index := first + int64(i)
		if game.Forfeited {
			encoder.info.Forfeits++
			continue
		}
		if len(game.Turns) == 0 || game.Outcome.Result == rules.InPlay {
			return nil, fmt.Errorf("game %d needs a searched move and a result", index)
		}
		row := labelled.Row{
			Game: index, Ply: game.FirstPly, Position: game.Start,
			Result: float32(game.Outcome.Result.Score()), Termination: game.Outcome.Termination,
		}
		for ply, turn := range game.Turns {
			row.Move, row.Score = turn.Move, turn.Score
			row.HasScore = ply >= len(game.Unscored) || !game.Unscored[ply]
			row.Quiet = labelled.LooksQuiet(&row)
			encoder.add(&row)
			row.Position.Play(turn.Move)
			row.Ply++
		}
	}
	encoder.info.Count = int64(len(games))
	encoder.writer.SetKeyValueMetadata(fingerprintsKey, encodeFingerprints(games))
	return encoder.finish()
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
