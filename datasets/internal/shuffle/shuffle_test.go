package shuffle

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// disk is scratch space in memory, of which room is free.
type disk struct {
	data []byte
	room int
}

func (d *disk) Write(p []byte) (int, error) {
	if len(d.data)+len(p) > d.room {
		return 0, syscall.ENOSPC
	}
	d.data = append(d.data, p...)
	return len(p), nil
}

func (d *disk) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(d.data).ReadAt(p, offset)
}

func shuffled(items []string, seed uint64, memory, room int) (all []string, _ error) {
	s := New(seed, &disk{room: room}, memory)
	for _, item := range items {
		if err := s.Add([]byte(item)); err != nil {
			return nil, err
		}
	}
	err := s.Finish(func(item []byte) error {
		all = append(all, string(item))
		return nil
	})
	return all, err
}

func TestEveryItemComesOutOnce(t *testing.T) {
	items := []string{"", strings.Repeat("larger than memory", 1000)}
	for i := range 5000 {
		items = append(items, strconv.Itoa(i))
	}
	for _, memory := range []int{300, 5000, 1 << 20} {
		got, err := shuffled(items, 1, memory, 1<<20)
		again, _ := shuffled(items, 1, memory, 1<<20)
		other, _ := shuffled(items, 2, memory, 1<<20)
		if err != nil || !slices.Equal(got, again) || slices.Equal(got, other) {
			t.Errorf("in %d bytes the order does not follow the seed: %v", memory, err)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(items))) {
			t.Errorf("in %d bytes other items come out", memory)
		}
	}
}

// Five items in runs of two, two and one have 120 orders.
func TestControlEveryOrderIsAsLikely(t *testing.T) {
	const orders, each, twoItems = 120, 20, 8
	counts := map[string]float64{}
	for seed := range uint64(orders * each) {
		s := New(seed, &disk{room: 100}, twoItems)
		for _, item := range []byte("abcde") {
			_ = s.Add([]byte{item}) // there is room
		}
		var order []byte
		err := s.Finish(func(item []byte) error {
			order = append(order, item...)
			return nil
		})
		if err != nil || len(s.runs) != 3 {
			t.Fatalf("%d runs, %v", len(s.runs), err)
		}
		counts[string(order)]++
	}
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += (count - each) * (count - each) / each
	}
	const exceededOnceInAThousand = 172.4 // at 119 degrees of freedom
	if len(counts) != orders || chiSquared > exceededOnceInAThousand {
		t.Errorf("%d orders, with a chi-squared of %.0f", len(counts), chiSquared)
	}
}

func TestAFullDiskIsAnError(t *testing.T) {
	items := slices.Repeat([]string{"item"}, 100)
	for _, room := range []int{0, 200, 499} {
		if _, err := shuffled(items, 1, 64, room); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}
