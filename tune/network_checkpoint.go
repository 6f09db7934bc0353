package tune

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/tune/internal/neural"
)

// A checkpoint is a network's training between two epochs. Its file is a SHA-256
// and then its gob. It is scratch: one that does not fit costs only time.
type checkpoint struct {
	Training string // the recipe, the data and the start that it belongs to
	State    neural.State
	History  []Pass
	Spent    time.Duration
}

func (c *checkpoint) save(path string) error {
	if path == "" {
		return nil
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(c); err != nil {
		return err
	}
	sum := sha256.Sum256(body.Bytes())
	return safefile.WriteFile(path, append(sum[:], body.Bytes()...))
}

// resume takes over the checkpoint at path, if that is of the same training.
func (c *checkpoint) resume(path string, warn func(string)) {
	data, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return
	}
	saved, whole := decodeCheckpoint(data)
	switch {
	case !whole:
		warn(path + " is damaged, so training starts again")
	case saved.Training != c.Training:
		warn(path + " was made from other data or settings, so training starts again")
	default:
		*c = saved
	}
}

func decodeCheckpoint(data []byte) (c checkpoint, whole bool) {
	if len(data) < sha256.Size {
		return c, false
	}
	sum, body := [sha256.Size]byte(data), data[sha256.Size:]
	if sha256.Sum256(body) != sum {
		return c, false
	}
	err := gob.NewDecoder(bytes.NewReader(body)).Decode(&c)
	return c, err == nil
}
