package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/parquet-go/parquet-go"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ordered"
)

// Verification is what [Verify] found sound.
type Verification struct {
	Variant   string `json:"variant"`
	Games     int64  `json:"games"`
	Positions int64  `json:"positions"`
	Shards    int    `json:"shards"`
	// Complete is false if a dataset has games that are still to be played.
	Complete bool `json:"complete"`
	// GamesUnknown is as in [Stats].
	GamesUnknown bool `json:"games_unknown"`
}

// Verify checks every shard of a dataset against its hash, the schema and the
// manifest, and replays its games by the rules. Its error names the first fault's
// shard and game, and the other shards at fault. Of any other input it checks
// that every position, move and label is valid. Labels for the wrong player are a fault of either.
func Verify(ctx context.Context, src *Source, options JobOptions) (Verification, error) {
	v := &verifier{Verification: Verification{Variant: src.variant.String(), Complete: true}}
	for _, in := range src.inputs {
		v.Complete = v.Complete && (in.manifest == nil || in.manifest.IsComplete())
		if in.manifest != nil {
			if err := src.warnOfMixedBuilds(in.name, in.manifest); err != nil {
				return Verification{}, err
			}
		}
	}
	src.gatherGames(ctx)
	tally := src.newTally(false)
	progress, done := options.scan(src).Progress, int64(0)
	err := ordered.Run(ctx, options.Workers, src.batches(ctx), src.verifyBatch, func(found finding) error {
		if found.falseIndex {
			src.warn("%s has shards whose page index makes Spark's filters miss rows; "+
				"spar dataset import rewrites them into a new folder", src.inputs[found.job.input].name)
		}
		v.add(found)
		done += found.job.size().Positions
		progress(done)
		if v.firstFault != nil {
			return nil
		}
		return tally.add(found.decoder, found.job.size())
	})
	if err == nil && v.firstFault == nil {
		err = tally.finish()
		v.GamesUnknown = src.UnknownGames() != ""
	}
	if len(v.otherFaults) > 0 {
		v.firstFault = fmt.Errorf("%w (also at fault: %s)", v.firstFault, listSome(v.otherFaults))
	}
	return v.Verification, cmp.Or(err, v.firstFault)
}

// warnOfMixedBuilds also asks the shards, since the first release kept no other record.
func (s *Source) warnOfMixedBuilds(dir string, manifest *store.Manifest) error {
	signatures := map[string]bool{}
	for _, shard := range manifest.Shards {
		signatures[path.Base(shard.Engine)] = true
	}
	builds, err := jobfolder.Builds(dir)
	if n := max(len(builds), len(signatures)); n > 1 {
		s.warn("%s mixes the work of %d builds that play differently; its _builds.json and manifest name them", dir, n)
	}
	return err
}

// finding is the verdict on one batch.
type finding struct {
	job              job
	decoder          *decoder
	games, positions int64
	// firstGame and lastGame show when a game spans batches.
	firstGame, lastGame uint64
	// fault is that of a shard, after which the other shards are still checked.
	fault error
	// falseIndex marks a shard of the first release.
	falseIndex bool
}

func (s *Source) verifyBatch(job job) (finding, error) {
	d := s.newDecoder(job.input)
	d.details = true
	found := finding{job: job, decoder: d}
	if shard, ok := job.batch.(*shardBatch); ok {
		found.games, found.positions = shard.size().Games, shard.shard.Positions
		file, err := shard.open()
		if err == nil {
			found.falseIndex = file.HasPageIndex()
			err = shard.verify(file, d)
		}
		found.fault = err
		return found, nil
	}
	d.yield = func(row *Row) bool {
		key := row.GameKey()
		if found.positions == 0 {
			found.firstGame = key
		}
		if found.positions == 0 || key != found.lastGame {
			found.games++
		}
		found.positions, found.lastGame = found.positions+1, key
		return true
	}
	err := job.decode(d)
	return found, cmp.Or(err, d.firstSkipped)
}

func (b *shardBatch) verify(file *table.File, d *decoder) error {
	for _, want := range store.Schema.Fields() {
		got, found := file.Schema().Lookup(want.Name())
		if !found || !parquet.EqualNodes(got.Node, want) {
			return fmt.Errorf("%s: column %q is missing, or is not the %s of format %d",
				b.path(), want.Name(), want.Type(), store.Format)
		}
	}
	referee := referee{
		imported: b.manifest.Imported, outside: b.manifest.Weights == "",
		forfeits: b.shard.Forfeits, nextGame: b.shard.First,
	}
	var fault error
	d.yield = func(row *Row) bool {
		fault = referee.see(row)
		return fault == nil
	}
	if err := b.decodeFile(file, d); err != nil && !errors.Is(err, errStop) {
		return err
	}
	if fault == nil {
		fault = referee.endGame()
	}
	games := referee.nextGame + referee.forfeits - b.shard.First
	if fault == nil && (games != b.shard.Count || referee.rows != b.shard.Positions) {
		fault = fmt.Errorf("it has %d games in %d rows, and the manifest says %d in %d",
			games, referee.rows, b.shard.Count, b.shard.Positions)
	}
	if fault != nil {
		return fmt.Errorf("%s: %w", b.path(), fault)
	}
	return nil
}

type verifier struct {
	Verification
	lastGame    uint64
	firstFault  error
	otherFaults []string // the paths of their shards
}

func (v *verifier) add(found finding) {
	shard, isShard := found.job.batch.(*shardBatch)
	switch {
	case found.fault != nil && v.firstFault == nil:
		v.firstFault = found.fault
		return
	case found.fault != nil:
		v.otherFaults = append(v.otherFaults, shard.path())
		return
	case isShard:
		v.Shards++
	case v.Positions > 0 && found.positions > 0 && found.firstGame == v.lastGame:
		found.games--
	}
	v.Games += found.games
	v.Positions += found.positions
	v.lastGame = found.lastGame
}
