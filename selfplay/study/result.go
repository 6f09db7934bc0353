package study

import (
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

// ResultFile is the name of the result in a finished study's folder.
const ResultFile = "study.json"

// format is the version of the files in a study's folder.
const format = 1

// Result is what a study found.
type Result struct {
	Setups []SetupResult `json:"setups"`
	// Differences compares each other set-up with the first.
	Differences []Difference `json:"differences"`
	// NoVerdict, unless empty, says why the figures support no verdict and no Differences.
	NoVerdict string `json:"no_verdict,omitempty"`
	// Neutral is false if an earlier release began the study, whose search was not [search.Neutral].
	Neutral bool `json:"neutral"`
	// Games counts those of every experiment, with repeats and without training.
	Games       int64  `json:"games"`
	RandomPlies int    `json:"random_plies"`
	Seed        uint64 `json:"seed"`
	// Seconds is the time of the last run alone, if the study was resumed.
	Seconds float64 `json:"seconds"`
}

// SetupResult is what a study found about one set-up.
type SetupResult struct {
	// Name tells it from the study's other set-ups.
	Name    string `json:"name"`
	Variant string `json:"variant"`
	rules.Definition
	FEN     string  `json:"fen"`
	Players Players `json:"players,omitzero"`
	// Budgets has the games at each search budget, smallest first.
	Budgets []Balance `json:"budgets"`
	// FirstMoves has every legal move, best first by its search score.
	FirstMoves []FirstMove `json:"first_moves"`
	// ForcedWins has a line for each first move after which a side can force a win
	// by the fourth ply.
	ForcedWins []ForcedWin `json:"forced_wins"`
	// Pieces has the values that OddsGames different games from unequal armies gave.
	// Unit names the piece that keeps its nominal value.
	Pieces    []PieceValue `json:"pieces"`
	Unit      string       `json:"unit,omitempty"`
	OddsGames int64        `json:"odds_games"`
	// Samples are the first few games at the largest budget.
	Samples  []Sample  `json:"samples"`
	Warnings []Warning `json:"warnings"`
}

// Players says what played a set-up. Each player plays itself.
type Players struct {
	Count  int      `json:"count"`
	Hashes []string `json:"hashes"` // of their weights
	// Source names weights that were given.
	Source string `json:"source,omitempty"`
	// Otherwise each was trained for the set-up, on so many games at so many nodes a move.
	TrainingGames int64 `json:"training_games,omitempty"`
	TrainingNodes int64 `json:"training_nodes,omitempty"`
}

// Estimate is a measurement and its 95% interval, which covers the chance of the
// games and of the players' training.
type Estimate struct {
	Value float64    `json:"value"`
	CI95  [2]float64 `json:"ci95"`
}

// Balance describes a set-up's games at one search budget.
type Balance struct {
	Nodes int64 `json:"nodes"`
	// Games counts repeats too. Every other figure counts each game once.
	Games         int64 `json:"games"`
	DistinctGames int64 `json:"distinct_games"`
	// Wins, Draws and Losses are the first player's.
	Wins             int64    `json:"wins"`
	Draws            int64    `json:"draws"`
	Losses           int64    `json:"losses"`
	FirstPlayerScore Estimate `json:"first_player_score"`
	DrawRate         Estimate `json:"draw_rate"`
	// Plies is the length of a game, opening included.
	Plies Estimate `json:"plies"`
	// Branching is a game's mean number of legal moves.
	Branching Estimate `json:"branching"`
	// Endings has the commonest first.
	Endings []Ending `json:"endings"`
}

// Ending is how often games ended in one way.
type Ending struct {
	Termination rules.Termination `json:"termination"`
	Games       int64             `json:"games"`
	Share       Estimate          `json:"share"`
}

// FirstMove is how one move from the set-up fares for the side that makes it.
type FirstMove struct {
	Move string `json:"move"`
	SAN  string `json:"san"`
	// Centipawns is the score of a long search, the median one if there are several players.
	Centipawns int `json:"centipawns"`
	// Score is the share of the points in Games different games that began with the move.
	// It is nil if none was played.
	Score *Estimate `json:"score"`
	Games int64     `json:"games"`
}

// ForcedWin is a line in which the loser holds out as long as it can after the first move.
type ForcedWin struct {
	Moves       []string          `json:"moves"` // in coordinates
	Line        string            `json:"line"`  // in SAN, with numbers
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
}

// PieceValue is a piece's worth against its set-up's Unit, such as a Pawn of 100.
type PieceValue struct {
	Piece string `json:"piece"`
	// Odds is nil if the games were too few to tell.
	Odds *Estimate `json:"odds"`
	// Middlegame and Endgame are its mean values in the weights that played.
	Middlegame float64 `json:"weights_middlegame"`
	Endgame    float64 `json:"weights_endgame"`
}

// Sample is one game from the set-up.
type Sample struct {
	// Moves are in coordinates, and begin with the random plies.
	Moves []string `json:"moves"`
	// Scores are the first player's, one for each move after the random plies.
	Scores      []int             `json:"scores"`
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
}

// Load reads the result of a finished study, given its folder or its ResultFile.
func Load(path string) (Result, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, ResultFile)
	}
	var result Result
	err := safefile.LoadState(path, format, &result)
	if err == nil && !result.Neutral {
		result.judgeEarlier()
	}
	return result, err
}
