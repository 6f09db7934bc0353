package safefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// The keys that a state file adds to those of its value.
const (
	formatKey   = "format"
	checksumKey = "checksum"
)

// ErrDamaged is the cause when a file is not as it was written.
var ErrDamaged = errors.New("damaged")

// SaveState replaces the file at path with [MarshalState] of state.
func SaveState(path string, format int, state any) error {
	data, err := MarshalState(format, state)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return WriteFile(path, data)
}

// LoadState reads a file that [SaveState] wrote into state. It refuses a format
// above newest. A missing file is an [os.ErrNotExist], and a file that has been
// cut or altered an [ErrDamaged].
func LoadState(path string, newest int, state any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return UnmarshalState(path, data, newest, state)
}

// MarshalState gives state, a struct, as an indented JSON object with two more
// keys: "format" and "checksum".
func MarshalState(format int, state any) ([]byte, error) {
	body, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	if len(fields) == 0 || fields[formatKey] != nil || fields[checksumKey] != nil {
		return nil, fmt.Errorf("a %T needs keys, other than %q and %q", state, formatKey, checksumKey)
	}
	fields[formatKey] = fmt.Append(nil, format)

	// Splicing keeps the struct's own order of keys, which a map would lose.
	object := fmt.Appendf(nil, "{%q:%d,%q:%q,%s\n", formatKey, format, checksumKey, checksum(fields), body[1:])
	var indented bytes.Buffer
	err = json.Indent(&indented, object, "", "  ")
	return indented.Bytes(), err
}

// UnmarshalState is [LoadState] for the contents of the named file.
func UnmarshalState(name string, data []byte, newest int, state any) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return fmt.Errorf("%s is %w: %w", name, ErrDamaged, err)
	}
	var format int
	if json.Unmarshal(fields[formatKey], &format) != nil {
		return fmt.Errorf("%s is %w: it has no format number", name, ErrDamaged)
	}
	if format > newest {
		return fmt.Errorf("%s has format %d, and this spar reads up to format %d; use a newer spar",
			name, format, newest)
	}
	stated := fields[checksumKey]
	delete(fields, checksumKey)
	if string(stated) != `"`+checksum(fields)+`"` {
		return fmt.Errorf("%s is %w: its contents do not match its checksum", name, ErrDamaged)
	}
	if err := json.Unmarshal(data, state); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// checksum hashes the compact, sorted form, so that a change of line endings or
// indentation is not damage.
func checksum(fields map[string]json.RawMessage) string {
	canonical, _ := json.Marshal(fields) // cannot fail: every value has been parsed
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}
