package spool

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// records is enough for three windows.
const records = 160_000

func fill(store *Store) (*Spool, error) {
	s := New(store, 1)
	record := make([]byte, MaxRecord)
	for i := range records {
		binary.LittleEndian.PutUint32(record, uint32(i))
		if err := s.Add(record[:MaxRecord-i%50]); err != nil {
			return nil, err
		}
	}
	return s, s.Finish()
}

func read(t *testing.T, s *Spool, seed uint64) (numbers []int, windows int) {
	t.Helper()
	for w, err := range s.Windows(seed) {
		if err != nil {
			t.Fatal(err)
		}
		windows++
		for i := range w.Len() {
			record := w.Record(i)
			number := int(binary.LittleEndian.Uint32(record[:len(record)+Slack]))
			if len(record) != MaxRecord-number%50 {
				t.Fatalf("record %d has %d bytes", number, len(record))
			}
			numbers = append(numbers, number)
		}
	}
	return numbers, windows
}

func TestTheOrderIsTheSameInMemoryAndOnDisk(t *testing.T) {
	var want []int
	for _, room := range []int64{1 << 30, 10 << 20, 0} {
		dir := t.TempDir()
		store := NewStore(room, dir)
		s, err := fill(store)
		if err != nil {
			t.Fatal(err)
		}
		for range s.Windows(5) {
			break // An interrupted reading leaves no trace.
		}
		got, windows := read(t, s, 7)
		if want == nil {
			want = got
		}
		if !slices.Equal(got, want) || windows != 3 || (store.DiskBytes() == 0) != (room == 1<<30) {
			t.Errorf("with room for %d bytes: another order, %d windows or %d bytes on disk", room, windows, store.DiskBytes())
		}
		if other, _ := read(t, s, 8); slices.Equal(other, got) {
			t.Error("another seed gives the same order")
		}
		store.Close()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	}
	for i, number := range slices.Sorted(slices.Values(want)) {
		if number != i || len(want) != records {
			t.Fatalf("record %d is missing or repeated", i)
		}
	}
}

// badDisk is full after some bytes, and reads back zeros.
type badDisk struct{ free int }

func (d *badDisk) Write(p []byte) (int, error) {
	if d.free -= len(p); d.free < 0 {
		return 0, &fs.PathError{Op: "write", Path: "scratch", Err: syscall.ENOSPC}
	}
	return len(p), nil
}

func (*badDisk) ReadAt(p []byte, _ int64) (int, error) { clear(p); return len(p), nil }
func (*badDisk) Close() error                          { return nil }

func TestABadDiskIsNamed(t *testing.T) {
	_, err := fill(&Store{dir: "runs", file: &badDisk{1 << 20}})
	if !errors.Is(err, ErrDisk) || !strings.HasSuffix(err.Error(), "in runs: "+syscall.ENOSPC.Error()) {
		t.Errorf("a full disk gave %v", err)
	}
	s, _ := fill(&Store{dir: "runs", file: &badDisk{1 << 30}})
	for _, err := range s.Windows(1) {
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("a damaged file gave %v", err)
		}
	}
}
