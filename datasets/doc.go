// Package datasets reads labelled positions from Spar's folders of Parquet shards, and
// from the formats that other tools write.
//
// To read a dataset, or labelled text, CSV, PGN or anybody's Parquet, [Open] it and
// [Scan] its rows. [Import], [Export], [Verify], [Summarize] and [FindGame] are
// built on that. All of them stream, and give the same answer on any number of
// workers. A damaged shard is an error, never a wrong row.
//
// Scores and results are always the first player's.
package datasets

import "github.com/sparchess/spar/internal/data/labelled"

// Row is one labelled position: a Position, the Move played and the search's Score if they
// are known, and the Result of its game. Rows of one game share a [labelled.Row.GameKey].
type Row = labelled.Row
