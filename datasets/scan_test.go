package datasets

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
)

// manyLines spans several batches.
func manyLines(t *testing.T) (text string, lines int) {
	t.Helper()
	game := exported(t, ExportSettings{Format: Text}, newDataset(t, chess, 1))
	text = strings.Repeat(game, 3*batchRows/strings.Count(game, "\n"))
	return text, strings.Count(text, "\n")
}

func TestScanDoesNotDependOnWorkers(t *testing.T) {
	text, _ := manyLines(t)
	src := open(t, ReadOptions{}, newDataset(t, chess, 9), writeFile(t, "a.txt", text))
	all, _, err := scanAll(t, src, ScanOptions{Workers: 1})
	check(err)
	quiet, _, err := scanAll(t, src, ScanOptions{Workers: 8, Keep: func(row *Row) bool { return row.Quiet }})
	check(err)
	wantRows(t, quiet, slices.DeleteFunc(all, func(row Row) bool { return !row.Quiet }))
}

func TestFirstBadLineIsTheOneReported(t *testing.T) {
	text, _ := manyLines(t)
	lines := slices.Collect(strings.Lines(text))
	lines[batchRows-1], lines[batchRows] = "late in a batch\n", "early in the next\n"
	_, _, err := scanAll(t, open(t, ReadOptions{}, writeFile(t, "a.txt", strings.Join(lines, ""))), ScanOptions{Workers: 4})
	wantError(t, err, "a.txt:4096: ")
}

func TestPipeCanBeScannedAgainOnceCounted(t *testing.T) {
	text, lines := manyLines(t)
	counted := open(t, ReadOptions{Stdin: strings.NewReader(text)}, "-")
	if size := must(counted.Count(t.Context())); size != (Size{Positions: int64(lines)}) {
		t.Errorf("size is %+v, want %d positions", size, lines)
	}
	for range 2 {
		if rows, _, err := scanAll(t, counted, ScanOptions{}); len(rows) != lines || err != nil {
			t.Errorf("%d rows, %v; want %d", len(rows), err, lines)
		}
	}

	streamed := open(t, ReadOptions{Stdin: strings.NewReader(text)}, "-")
	_, _, err := scanAll(t, streamed, ScanOptions{})
	check(err)
	_, _, err = scanAll(t, streamed, ScanOptions{})
	wantError(t, err, "only once")
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	merged := 0
	_, err := Scan(ctx, open(t, ReadOptions{}, newDataset(t, chess, 8)), ScanOptions{},
		func(iter.Seq[*Row]) (int, error) { return 0, nil },
		func(int) error { merged++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || merged != 1 {
		t.Errorf("%v after %d batches", err, merged)
	}

	silent, writer := io.Pipe()
	defer writer.Close()
	if _, err := Open(ctx, []string{"-"}, ReadOptions{Stdin: silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("a silent pipe: %v", err)
	}
}
