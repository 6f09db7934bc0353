package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Identity is what a folder remembers of a player, so that a resumed run is not
// finished by another.
type Identity struct {
	Name string `json:"name"`
	// Weights and Program are the first digits of SHA-256 hashes of what the
	// files held. A program that other machines run has neither, and no Command.
	Weights string            `json:"weights,omitempty"`
	Program string            `json:"program,omitempty"`
	Command []string          `json:"command,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Limit   Limit             `json:"limit"`
}

// digestLength is enough of a hash to tell files apart, and short enough to read.
const digestLength = 16

// Identify returns the identity of a player on this machine, under the conditions.
func Identify(spec Spec, conditions Conditions) Identity {
	identity := IdentifyRemote(spec, conditions)
	if len(spec.Command) == 0 {
		return identity
	}
	identity.Command = spec.Command
	if path, err := exec.LookPath(spec.Command[0]); err == nil {
		identity.Program = fileDigest(path)
	}
	for name, value := range spec.Options {
		if strings.EqualFold(name, weightsOption) {
			identity.Weights = fileDigest(value)
		}
	}
	return identity
}

// IdentifyRemote is Identify for a player on a cluster. Workers run their own
// program of that name, so this machine's files say nothing about it.
func IdentifyRemote(spec Spec, conditions Conditions) Identity {
	identity := Identity{Name: spec.Label(), Options: spec.Options, Limit: spec.limit(conditions)}
	if len(spec.Command) == 0 && spec.Weights != nil {
		identity.Weights = spec.Weights.Hash()[:digestLength]
	}
	return identity
}

// fileDigest hashes a regular file, or returns "" if path names none that can be read.
func fileDigest(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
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
