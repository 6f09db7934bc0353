package engine

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Identity is what a player is. A job stores it among its settings, so a resumed
// run is not finished by another player, and its hashes are checked again
// whenever the program is started.
type Identity struct {
	Name string `json:"name"`
	// Weights and Program are the first digits of SHA-256 hashes of what the
	// files held. A program that other machines run has neither, and no Command.
	Weights string `json:"weights,omitempty"`
	Program string `json:"program,omitempty"`
	// Commit is set if the program was built from git, by Build.
	Commit  string            `json:"commit,omitempty"`
	Build   []string          `json:"build,omitempty"`
	Command []string          `json:"command,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	// Files has the hash of each file that an argument or an option names, by that
	// name. Every local program has the map, but in the folders of earlier releases.
	Files   map[string]string `json:"file_hashes,omitzero"`
	Scores  View              `json:"scores,omitempty"`
	Restart bool              `json:"restart,omitempty"`
	Limit   Limit             `json:"limit"`
	// History places Commit among others. It is no part of what plays.
	History History `json:"commit_history,omitzero"`
}

// Identity returns what the player is. A program has its hashes only after [Spec.Pin].
func (s Spec) Identity() Identity {
	identity := Identity{Name: s.Label(), Options: s.Options, Scores: s.Scores, Restart: s.Restart, Limit: s.Limit}
	switch {
	case !s.Outside() && s.Weights != nil:
		identity.Weights = s.Weights.Hash()[:digestLength]
	case s.pins != nil:
		identity.Command, identity.Commit, identity.Build = s.Command, s.Commit, s.Build
		identity.History = s.history
		identity.Program, identity.Files = s.pins.binary.digest, s.pins.named.hashes()
		for name, value := range s.Options {
			if strings.EqualFold(name, weightsOption) {
				identity.Weights = identity.Files[value]
			}
		}
	}
	return identity
}

// Player says in a line what plays, as in "commit 0a1b2c3d4e5f, program 0123456789abcdef, hash=16".
// It is the same for the same program, files, weights, arguments and options,
// whatever the player's name or limit and wherever its files are.
func (i Identity) Player() string {
	var parts []string
	if i.Commit != "" {
		parts = append(parts, fmt.Sprintf("commit %.12s", i.Commit))
	}
	switch {
	case i.Program != "":
		parts = append(parts, "program "+i.Program)
	case len(i.Command) == 0 && i.Weights != "":
		parts = append(parts, "spar")
	case i.Commit == "":
		parts = append(parts, "program listed as "+i.Name)
	}
	if i.Weights != "" {
		parts = append(parts, "weights "+i.Weights)
	}
	const longest = 120 // which keeps the whole within a PGN tag
	switch setup := i.setup(); {
	case len(setup) > longest:
		parts = append(parts, fmt.Sprintf("settings %.8x", sha256.Sum256([]byte(setup))))
	case setup != "":
		parts = append(parts, setup)
	}
	return strings.Join(parts, ", ")
}

// setup lists the arguments and options, with hashes in place of the names of files.
func (i Identity) setup() string {
	// A replacer tries its pairs in order, so a name must precede its own beginnings.
	var pairs []string
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(i.Files))) {
		pairs = append(pairs, name, "file:"+i.Files[name])
	}
	byHash := strings.NewReplacer(pairs...)

	var parts []string
	for name, value := range i.Options {
		if !namesLog(name) && (i.Weights == "" || !strings.EqualFold(name, weightsOption)) {
			parts = append(parts, strings.ToLower(name)+"="+byHash.Replace(value))
		}
	}
	named := strings.Join(slices.AppendSeq(slices.Clone(i.Command), maps.Values(i.Options)), " ")
	for name, hash := range i.Files {
		if !strings.Contains(named, name) {
			parts = append(parts, "starts file:"+hash)
		}
	}
	slices.Sort(parts)
	if len(i.Command) > 1 {
		parts = slices.Insert(parts, 0, "args "+byHash.Replace(strings.Join(i.Command[1:], " ")))
	}
	return strings.Join(parts, ", ")
}
