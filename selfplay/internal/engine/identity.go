package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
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

// digestLength is enough of a hash to tell files apart, and short enough to read.
const digestLength = 16

// Identify returns the player's identity under the conditions.
func Identify(spec Spec, conditions Conditions) Identity {
	identity := Identity{Name: spec.Label(), Command: spec.Command, Options: spec.Options, Limit: spec.limit(conditions)}
	if len(spec.Command) > 0 {
		identity.Program = programDigest(spec.Command[0])
	} else if spec.Weights != nil {
		identity.Weights = spec.Weights.Hash()[:digestLength]
	}
	return identity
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
	return hex.EncodeToString(hash.Sum(nil))[:digestLength]
}
