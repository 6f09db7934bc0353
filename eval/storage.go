package eval

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

// The usual endings of paths to weights. [Load] goes by the content.
const (
	LinearExtension  = ".toml"
	NetworkExtension = ".net"
)

// Extension returns the usual ending of a path to such weights.
func (w *Weights) Extension() string {
	if w.Network != nil {
		return NetworkExtension
	}
	return LinearExtension
}

// Load reads the linear weights or the network at path. A term that is left out
// is zero. An error names the path, the line and the cause.
func Load(path string) (*Weights, error) {
	data, err := readBounded(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return Parse(path, data)
}

// readBounded reads just enough to tell that something is too large to be weights.
func readBounded(path string) ([]byte, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return io.ReadAll(io.LimitReader(source, maxStoredBytes+1))
}

// Parse is [Load] for bytes. Errors call them name.
func Parse(name string, data []byte) (*Weights, error) {
	if isNetwork(data) {
		w, err := parseNetwork(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return w, nil
	}
	w, err := parseTOML(name, data)
	if err != nil && bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%w; if it is a network of the bullet trainer, convert it with spar weights import", err)
	}
	return w, err
}

// Save writes the weights to path. What was there is replaced only once they are complete.
func (w *Weights) Save(path string) error { return safefile.WriteFile(path, w.Marshal()) }

// Marshal returns the weights as they are stored: binary for a network, and otherwise
// TOML without the groups that are all zero. Equal weights give equal bytes.
func (w *Weights) Marshal() []byte {
	definition := w.Variant.Definition().Rules
	if w.Network != nil {
		return w.marshalNetwork(cmp.Or(definition, w.Variant.String()))
	}
	return w.marshalTOML(definition, w.tableWidth())
}

// Hash returns a SHA-256 that identifies the variant and the values. The note
// changes no game, nor does a title in the rules, so they are left out.
func (w *Weights) Hash() string {
	bare := Weights{Variant: w.Variant, Values: w.Values, Network: w.Network}
	rulesHash := w.Variant.Definition().RulesHash
	if w.Network != nil {
		return fmt.Sprintf("%x", sha256.Sum256(bare.marshalNetwork(cmp.Or(rulesHash, w.Variant.String()))))
	}
	return fmt.Sprintf("%x", sha256.Sum256(bare.marshalTOML(rulesHash, max(w.Variant.Files(), rules.NarrowFiles))))
}
