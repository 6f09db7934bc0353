package spool

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
)

// ErrDisk marks a failure to write the scratch file.
var ErrDisk = errors.New("cannot write a scratch file")

// A Store holds the pages of some spools.
type Store struct {
	room int64 // what is left of it
	dir  string

	file    scratchFile // nil until a page needs it
	remove  string      // its path, if it could not be removed while open
	written int64
}

type scratchFile interface {
	io.WriteCloser
	io.ReaderAt
}

// A page is held in memory, or else is in the scratch file.
type page struct {
	length   int
	held     []byte
	offset   int64
	checksum uint32
}

// NewStore returns a store that holds up to room bytes in memory, and the rest in a file in dir.
func NewStore(room int64, dir string) *Store { return &Store{room: room, dir: dir} }

// DiskBytes returns the size of the scratch file.
func (s *Store) DiskBytes() int64 { return s.written }

// Close removes the scratch file.
func (s *Store) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
	if s.remove != "" {
		_ = os.Remove(s.remove)
	}
}

func (s *Store) put(data []byte) (page, error) {
	if int64(len(data)) <= s.room {
		s.room -= int64(len(data))
		return page{length: len(data), held: slices.Clone(data)}, nil
	}
	if err := s.write(data); err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return page{}, fmt.Errorf("%w in %s: %w", ErrDisk, s.dir, err)
	}
	p := page{length: len(data), offset: s.written, checksum: crc32.ChecksumIEEE(data)}
	s.written += int64(len(data))
	return p, nil
}

func (s *Store) write(data []byte) error {
	if s.file == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	_, err := s.file.Write(data)
	return err
}

// create removes the file's name at once, so that not even a killed process leaves it behind.
// Windows refuses that, and there the name is one that package safefile clears away.
func (s *Store) create() error {
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.dir, ".*.spar-tmp")
	if err != nil {
		return err
	}
	s.file = file
	if os.Remove(file.Name()) != nil {
		s.remove = file.Name()
	}
	return nil
}

func (s *Store) get(to []byte, p page) error {
	if p.held != nil {
		copy(to, p.held)
		return nil
	}
	if _, err := s.file.ReadAt(to, p.offset); err != nil {
		return fmt.Errorf("cannot read the scratch file in %s: %w", s.dir, err)
	}
	if crc32.ChecksumIEEE(to) != p.checksum {
		return fmt.Errorf("the scratch file in %s was damaged on its disk", s.dir)
	}
	return nil
}
