package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// stream is an input that can be read only once, such as a pipe. What has been
// looked at ahead of time is kept in a temporary file, and replayed.
type stream struct {
	live  *io.PipeReader
	kept  *tempFile
	spent bool
}

// newStream reads on a goroutine of its own, since a read from a silent pipe
// cannot be interrupted.
func newStream(ctx context.Context, open func() (io.ReadCloser, error)) (*stream, error) {
	kept, err := newTempFile("")
	if err != nil {
		return nil, err
	}
	live, feed := io.Pipe()
	stop := context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		r, err := open()
		if err == nil {
			defer r.Close()
			_, err = io.Copy(feed, r)
		}
		feed.CloseWithError(err)
	}()
	return &stream{live: live, kept: kept}, nil
}

// reader reads the stream from its start, for the last time unless again is set.
func (s *stream) reader(again bool) (io.Reader, error) {
	if s.spent {
		return nil, errors.New("a pipe can be read only once; save it to a file")
	}
	replay := io.NewSectionReader(s.kept, 0, s.kept.size)
	if again {
		return io.MultiReader(replay, io.TeeReader(s.live, s.kept)), nil
	}
	return io.MultiReader(replay, readerFunc(s.readUnkept)), nil
}

func (s *stream) readUnkept(p []byte) (int, error) {
	n, err := s.live.Read(p)
	s.spent = s.spent || n > 0
	return n, err
}

func (s *stream) close() {
	_ = s.live.Close()
	s.kept.close()
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// tempFile is scratch space that is appended to and read at random.
type tempFile struct {
	file *os.File
	size int64
}

// newTempFile makes one in dir, or if that is empty in the system's folder for them.
func newTempFile(dir string) (*tempFile, error) {
	dir = cmp.Or(dir, os.TempDir())
	file, err := os.CreateTemp(dir, ".spar-")
	if err != nil {
		return nil, tempFault(dir, err)
	}
	// Where an open file can lose its name, not even a kill leaves it behind.
	_ = os.Remove(file.Name())
	return &tempFile{file: file}, nil
}

func (t *tempFile) Write(p []byte) (int, error) {
	n, err := t.file.WriteAt(p, t.size)
	t.size += int64(n)
	if err != nil {
		return n, tempFault(filepath.Dir(t.file.Name()), err)
	}
	return n, nil
}

// tempFault leaves out the file's name, which the user cannot see.
func tempFault(dir string, err error) error {
	return fmt.Errorf("cannot write a temporary file in %s: %w", dir, cmp.Or(errors.Unwrap(err), err))
}

func (t *tempFile) ReadAt(p []byte, offset int64) (int, error) { return t.file.ReadAt(p, offset) }

func (t *tempFile) close() {
	_ = t.file.Close()
	_ = os.Remove(t.file.Name())
}
