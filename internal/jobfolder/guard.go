package jobfolder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Guard refuses an output file that would replace one of the inputs, a shard
// or a job's record, under any of their names. An input may be a folder of data.
// Planned, unless empty, is a folder in which a job is about to begin.
func Guard(out, planned string, inputs ...string) error {
	info, err := os.Stat(out)
	exists := err == nil
	if exists && !info.Mode().IsRegular() {
		return nil
	}
	for _, in := range inputs {
		if SameFile(out, in) {
			return fmt.Errorf("%s is also an input; write to another file", out)
		}
	}
	target := resolve(out)
	ending := strings.ToLower(filepath.Ext(target))
	mayBeData := exists && !slices.Contains([]string{".toml", ".json", ".html", ".htm"}, ending)
	for below, dir := target, filepath.Dir(target); dir != below; below, dir = dir, filepath.Dir(dir) {
		name, _ := filepath.Rel(dir, target) // Both are absolute.
		begins := planned != "" && SameFile(dir, planned)
		for _, kind := range kinds {
			switch in := kind.In(dir); {
			case !kind.writes(name):
				mayBeData = mayBeData && !in
			case in && kind == Dataset:
				return fmt.Errorf("%s is part of a dataset; write to another file", out)
			case in:
				return fmt.Errorf("%s is a %s's own record; write to another file", out, kind.name)
			case begins:
				return fmt.Errorf("%s is a name that jobs use in their folders; write to another file", out)
			}
		}
		if mayBeData && slices.ContainsFunc(inputs, func(in string) bool { return SameFile(dir, in) }) {
			return fmt.Errorf("%s is also an input, as part of %s; write to another file", out, dir)
		}
	}
	return nil
}

// SameFile reports whether two paths lead to one file, or would once it is written.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return os.SameFile(first, second)
	}
	return errFirst != nil && errSecond != nil && resolve(a) == resolve(b)
}

// resolve makes a path absolute, and follows the links in as much of it as exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if dir, name := filepath.Split(strings.TrimRight(path, "/")); name != "" {
		return filepath.Join(resolve(dir), name)
	}
	absolute, _ := filepath.Abs(path) // Without a working folder, nothing relative can be written.
	return absolute
}
