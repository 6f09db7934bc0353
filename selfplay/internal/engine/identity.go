package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/sparchess/spar/eval"
)

// Identity is what a folder remembers of a player, so that a resumed run is not
// finished by another.
type Identity struct {
	Name string `json:"name"`
	// Weights and Program are the first digits of SHA-256 hashes of what the
	// files held. Program is empty if the program is on other machines only.
	Weights string            `json:"weights,omitempty"`
	Program string            `json:"program,omitempty"`
	Command []string          `json:"command,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Limit   Limit             `json:"limit"`
}

// digestBytes is enough of a hash to tell files apart, and short enough to read.
const digestBytes = 8

// Identify returns the player's identity under the conditions.
func Identify(spec Spec, conditions Conditions) Identity {
	identity := Identity{Name: spec.Label(), Command: spec.Command, Options: spec.Options, Limit: spec.limit(conditions)}
	if len(spec.Command) > 0 {
		identity.Program = programDigest(spec.Command[0])
	} else if spec.Weights != nil {
		identity.Weights = weightsDigest(spec.Weights)
	}
	return identity
}

// weightsDigest hashes the terms that are not zero, by name, so that it stays
// the same when a file's note changes or a later release adds terms.
func weightsDigest(weights *eval.Weights) string {
	var lines []string
	for i, term := range eval.Terms(weights.Variant) {
		if value := weights.Values[i]; value != (eval.Pair{}) {
			lines = append(lines, fmt.Sprintf("%s %s %d %d %d %d\n", term.Group, term.Name, term.Kind, term.Square, value.Middlegame, value.Endgame))
		}
	}
	slices.Sort(lines)
	hash := sha256.New()
	for _, line := range lines {
		hash.Write([]byte(line))
	}
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
}

// programDigest hashes a program's file, or returns "" if that cannot be read.
func programDigest(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
}
