// Package store keeps a dataset's folder: Parquet shards of whole games, and the
// manifest that lists them.
//
// Self-play turns games into shards with [EncodeShard], anywhere, and commits them to
// a [Writer]. A folder is whole at every instant: a crash costs only the shards that
// were not yet committed, and the next Writer lists those.
package store

// Format is the newest dataset format that Spar reads, and the one that it writes.
const Format = 1

// RulesKey is where a shard's footer has the rules of a game from a file.
const RulesKey = "spar.rules"
