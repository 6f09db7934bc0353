// Package safefile keeps files whole through a crash or a full disk.
//
// A file is replaced only by a complete new one, a folder is worked in by one
// process at a time, and the state that lets a job resume carries a format
// number and a checksum.
package safefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const bufferBytes = 64 << 10

// WriteFile replaces the file at path with data, as [Write] does.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes, creating its folder
// if need be. The old file stays as it was until the new one is complete and
// on disk. The writer is buffered. A link is followed, and a device or a pipe
// is written in place.
func Write(path string, fill func(io.Writer) error) error {
	out, err := begin(path)
	if err != nil {
		return err
	}
	defer out.discard()

	buffer := bufio.NewWriterSize(out, bufferBytes)
	if err := fill(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	return out.commit()
}

// CheckWritable reports whether [Write] could start on path, so that a long
// job fails before its work and not after it. It also clears what killed
// writers have left in that folder.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && isStream(info) {
		return nil
	}
	out, err := begin(path)
	if err != nil {
		return err
	}
	out.discard()
	removeLeftovers(filepath.Dir(out.target))
	return nil
}

// output is a file being written. Its errors bear the name that the user gave.
type output struct {
	file    *os.File
	name    string
	target  string // what file is renamed to; empty for a stream, or once renamed
	release func() // ends the hold on an unfinished file
}

func begin(path string) (*output, error) {
	out := &output{name: path, target: path, release: func() {}}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		out.target = resolved
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		return out, out.createTemp(0o666)
	case old.IsDir():
		return nil, fmt.Errorf("cannot write %s: it is a folder", path)
	case isStream(old):
		out.target = ""
		out.file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return out, out.explain(err)
	}
	return out, out.createTemp(old.Mode().Perm())
}

func isStream(info fs.FileInfo) bool { return !info.IsDir() && !info.Mode().IsRegular() }

func (o *output) createTemp(mode fs.FileMode) error {
	dir := filepath.Dir(o.target)
	err := os.MkdirAll(dir, 0o777)
	for err == nil {
		temp := filepath.Join(dir, tempPrefix+rand.Text()+tempSuffix)
		o.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			break
		}
		// Until it is held, the file looks like a leftover. Where nothing can be
		// held, nothing is removed either.
		var lost error
		o.release, lost = hold(temp)
		if !errors.Is(lost, errTaken) {
			break
		}
		o.discard()
	}
	return o.explain(err)
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	return n, o.explain(err)
}

func (o *output) commit() error {
	if o.target == "" {
		return o.explain(o.file.Close())
	}
	if err := cmp.Or(o.file.Sync(), o.file.Close()); err != nil {
		return o.explain(err)
	}
	if err := retryWhileShared(runtime.GOOS, func() error { return os.Rename(o.file.Name(), o.target) }); err != nil {
		return o.explain(err)
	}
	syncDir(filepath.Dir(o.target))
	o.target = ""
	return nil
}

// retryWhileShared waits a little for a reader, a virus scanner or an indexer,
// any of which keeps Windows from replacing the file that it has open.
func retryWhileShared(system string, rename func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	err := rename()
	for wait := time.Millisecond; system == "windows" && wait < 2*time.Second; wait *= 2 {
		if !errors.Is(err, accessDenied) && !errors.Is(err, sharingViolation) {
			break
		}
		time.Sleep(wait)
		err = rename()
	}
	return err
}

// discard drops whatever commit has not made final.
func (o *output) discard() {
	defer o.release()
	_ = o.file.Close()
	if o.target != "" {
		_ = os.Remove(o.file.Name())
	}
}

func (o *output) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", o.name, err)
}

// syncDir makes the renames in dir survive a power cut, where it can: Windows
// and some network file systems do not sync folders.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
