package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparchess/spar/datasets"
)

// This file holds the checks that keep an --out from replacing what it should not.

// isSameFile reports whether two paths lead to one file, or would once it is written.
func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return os.SameFile(first, second)
	}
	a, errFirst = filepath.Abs(a)
	b, errSecond = filepath.Abs(b)
	return errFirst == nil && errSecond == nil && a == b
}

// spareDatasets refuses a path that a dataset uses for a shard or for its records.
func spareDatasets(out string) error {
	dir, name := filepath.Split(out)
	if !strings.HasPrefix(name, "_") && filepath.Ext(name) != ".parquet" {
		return nil
	}
	if _, err := datasets.ReadManifest(filepath.Clean(dir)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return usagef("%s is part of a dataset; write to another file", out)
}
