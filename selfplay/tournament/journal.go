package tournament

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
)

// A mark vouches for the first bytes of a file.
type mark struct {
	Bytes int64  `json:"bytes"`
	CRC   uint32 `json:"crc32"`
}

// read passes the marked bytes of a file to use, and then reports whether they
// were as the mark says.
func (m mark) read(ctx context.Context, path string, use func(io.Reader) error) error {
	if m.Bytes == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	sum, rest := crc32.NewIEEE(), &io.LimitedReader{R: file, N: m.Bytes}
	err = use(bufio.NewReader(io.TeeReader(rest, sum)))
	// Use may stop short, and damage is the cause of whatever it then failed on.
	if _, readErr := io.Copy(sum, rest); readErr != nil {
		return cmp.Or(ctx.Err(), readErr)
	}
	if rest.N > 0 || sum.Sum32() != m.CRC {
		return fmt.Errorf("%s is %w: it was cut or edited after %s counted its games; "+
			"restore it, or choose another folder",
			path, safefile.ErrDamaged, jobfolder.Tournament.State)
	}
	return cmp.Or(ctx.Err(), err)
}

// A journal is a file that only grows, by whole batches.
type journal struct {
	file    *os.File
	saved   mark
	pending bytes.Buffer
}

// openJournal takes a file that has been read, and drops what follows the mark: games
// that a killed run wrote and never counted, and that will be played again.
// The caller closes the journal even after an error.
func openJournal(path string, saved mark) (*journal, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file, saved: saved}
	return j, j.rollBack()
}

// write puts the pending bytes on disk, and returns the mark that includes them.
func (j *journal) write() (mark, error) {
	batch := j.pending.Next(j.pending.Len())
	if _, err := j.file.WriteAt(batch, j.saved.Bytes); err != nil {
		return mark{}, err
	}
	return mark{j.saved.Bytes + int64(len(batch)), crc32.Update(j.saved.CRC, crc32.IEEETable, batch)}, j.file.Sync()
}

func (j *journal) rollBack() error { return j.file.Truncate(j.saved.Bytes) }

// close may be called on a nil journal.
func (j *journal) close() error {
	if j == nil {
		return nil
	}
	return j.file.Close()
}
