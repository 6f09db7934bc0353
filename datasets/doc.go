// Package datasets stores labelled positions as folders of Parquet shards, and
// reads them from there and from the formats that other tools write.
//
// To make a dataset, turn games into shards with [EncodeShard], anywhere, and
// commit them to a [Writer]. A folder is whole at every instant: a crash costs
// only the shards that were not yet committed, and the next Writer lists those.
//
// To read one, or labelled text, CSV, PGN or anybody's Parquet, [Open] it and
// [Scan] its rows. [Import], [Export], [Verify], [Summarize] and [FindGame] are
// built on that. All of them stream, and give the same answer on any number of
// workers. A damaged shard is an error, never a wrong row.
//
// Scores and results are always the first player's.
package datasets

// Format is the newest dataset format that this package reads, and the one that
// it writes.
const Format = 1
