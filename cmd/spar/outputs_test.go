package main

import "testing"

func TestOutputsSpareInputsAndDatasets(t *testing.T) {
	t.Chdir(t.TempDir())
	mustSpar(t, "selfplay", "--games", "2", "--depth", "1", "--out", "d")
	mustSpar(t, "weights", "export", "material", "--out", "w.toml")
	spar(t, "tune", "d", "--out", "d/part-000000.parquet").wantError(t, exitUsage, "part of a dataset")
	spar(t, "tune", "d", "--out", "o.toml", "--errors", "./o.toml").wantError(t, exitUsage, "the same file")
	spar(t, "weights", "export", "material", "--out", "d/_manifest.json").wantError(t, exitUsage, "part of a dataset")
	spar(t, "weights", "export", "w.toml", "--format", "c", "--out", "./w.toml").wantError(t, exitUsage, "the weights to export")
	mustSpar(t, "dataset", "verify", "d")
	mustSpar(t, "weights", "show", "w.toml")
}
