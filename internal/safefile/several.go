package safefile

import (
	"errors"
	"maps"
	"os"
	"slices"
)

// ReplaceAll gives existing files new contents, by path: all of them, or on an error none.
// Every new file is on disk before the first takes its place.
func ReplaceAll(contents map[string][]byte) error {
	var outputs []*output
	defer func() {
		for _, out := range outputs {
			out.discard()
		}
	}()
	old := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		old[path] = data
		out, err := begin(path)
		if err != nil {
			return err
		}
		outputs = append(outputs, out)
		if _, err := out.Write(contents[path]); err != nil {
			return err
		}
		if err := out.file.Sync(); err != nil {
			return out.explain(err)
		}
	}
	for i, out := range outputs {
		if err := out.commit(); err != nil {
			for _, done := range outputs[:i] {
				err = errors.Join(err, WriteFile(done.name, old[done.name]))
			}
			return err
		}
	}
	return nil
}
