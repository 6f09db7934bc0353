package jobfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Compare holds the settings wanted now to those that a resumed job saved, by
// their JSON, and names one that differs. Keys in free, such as "games" or
// "openings.book", may differ.
func (f *Folder) Compare(saved, wanted any, free ...string) error {
	if !f.Resumed {
		return nil
	}
	was, now := leaves{}, leaves{}
	if err := cmp.Or(was.read(saved, free), now.read(wanted, free)); err != nil {
		return err
	}
	if err := f.fillInHashes(was, now); err != nil {
		return err
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(depth(a)-depth(b), strings.Compare(a, b)) })
	for _, key := range keys {
		if was[key] != now[key] {
			return fmt.Errorf("%s was started with %s = %s, not %s; %s, or choose another folder",
				f.Dir, key, cmp.Or(was[key], "(unset)"), cmp.Or(now[key], "(unset)"), remedy(key, was[key], now[key]))
		}
	}
	return nil
}

// The keys under which an engine's identity has the hashes of its program and its other files.
const (
	programKey = ".program"
	filesKey   = ".file_hashes"
)

func remedy(key, was, now string) string {
	_, file, isFile := strings.Cut(key, filesKey+".")
	switch {
	case isFile && was == "":
		return file + " was not there then: remove it"
	case isFile:
		return file + " has changed: restore it"
	case strings.HasSuffix(key, programKey) && was != "" && now != "":
		return "that is another binary: restore the first"
	}
	return "repeat its settings"
}

// fillInHashes completes the engines of a folder from an earlier release, which
// had no hash of a program built from git, and kept those of other files in
// buildsFile or not at all. What was never recorded is taken to be as it is now.
func (f *Folder) fillInHashes(was, now leaves) error {
	for key := range now {
		engine, isEngine := strings.CutSuffix(key, filesKey)
		if !isEngine || was[key] != "" || was[engine+".command[1]"] == "" {
			continue
		}
		builds, err := Builds(f.Dir)
		if err != nil {
			return err
		}
		was[key] = now[key]
		was[engine+programKey] = cmp.Or(was[engine+programKey], now[engine+programKey])
		for fileKey, hash := range now {
			if name, isFile := strings.CutPrefix(fileKey, key+"."); isFile {
				was[fileKey] = recordedHash(builds, name, hash)
			}
		}
	}
	return nil
}

// recordedHash returns the hash that the builds last recorded for a file of that
// name in any engine's folder, or else the present one. Hashes are quoted, as leaves are.
func recordedHash(builds []Build, name, present string) string {
	const separator = string(filepath.Separator)
	for _, build := range slices.Backward(builds) {
		var hashes []string
		for path, hash := range build.Files {
			if strings.HasSuffix(separator+path, filepath.Join(separator, name)) {
				hashes = append(hashes, strconv.Quote(hash))
			}
		}
		switch {
		case slices.Contains(hashes, present):
			return present
		case len(hashes) > 0:
			return slices.Min(hashes)
		}
	}
	return present
}

// depth orders keys so that a cause is named before its effects: another
// variant changes the weights too, and a limit changes each engine's.
func depth(key string) int {
	if strings.Contains(key, filesKey) {
		return math.MaxInt16
	}
	if strings.HasSuffix(key, "variant") {
		return -2
	}
	if strings.HasSuffix(key, "rules_hash") {
		return -1
	}
	return strings.Count(key, ".")
}

// leaves lists the values in some settings by their dotted keys.
type leaves map[string]string

func (l leaves) read(settings any, skip []string) error {
	data, err := json.Marshal(settings)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a float64 would merge neighbouring 64-bit seeds
	var tree any
	err = cmp.Or(err, decoder.Decode(&tree))
	l.add("", tree, skip)
	return err
}

func (l leaves) add(key string, node any, skip []string) {
	// The text of a game's rules is compared by its hash, which leaves out titles.
	isRules := strings.HasSuffix("."+key, ".rules") && !strings.Contains(key, filesKey)
	// What git says of a commit may change as a shallow clone deepens.
	isHistory := strings.HasSuffix(key, ".commit_history")
	if node == nil || slices.Contains(skip, key) || isRules || isHistory {
		return
	}
	switch node := node.(type) {
	case map[string]any:
		if strings.HasSuffix(key, filesKey) {
			l[key] = "recorded" // even if it is empty
		}
		for name, child := range node {
			l.add(strings.TrimPrefix(key+"."+name, "."), child, skip)
		}
	case []any:
		for i, child := range node {
			l.add(fmt.Sprintf("%s[%d]", key, i+1), child, skip)
		}
	case string:
		l[key] = strconv.Quote(node)
	default:
		l[key] = fmt.Sprint(node)
	}
}
