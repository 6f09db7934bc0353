package protocol

import (
	"errors"
	"testing"

	"github.com/sparchess/spar/eval"
)

func TestOvershootingALimitIsNotIgnoringIt(t *testing.T) {
	nodes := func(counts ...int64) (replies []Reply) {
		for _, count := range counts {
			replies = append(replies, Reply{Depth: 7, Nodes: count})
		}
		return replies
	}
	thrice := func(reply Reply) []Reply { return []Reply{reply, reply, reply} }
	for name, c := range map[string]struct {
		request Request
		helpers int64
		replies []Reply
		want    error
	}{
		"a fixed depth":             {Request{Nodes: 100}, 0, nodes(4000, 2500, 8000), ErrOverNodes},
		"one endless search":        {Request{Nodes: 100}, 0, nodes(1e6), ErrOverNodes},
		"no depth told":             {Request{Nodes: 5000}, 0, thrice(Reply{Nodes: 50_000}), ErrOverNodes},
		"a count read now and then": {Request{Nodes: 1}, 0, nodes(1024, 1024, 1024, 1024), nil},
		"a soft limit":              {Request{Nodes: 5000}, 0, nodes(90_000, 7000, 30_000, 20_000, 6000, 9000, 40_000), nil},
		"helper threads":            {Request{Nodes: 100}, 3, nodes(14_000, 60_000, 5000), nil},
		"a wild first iteration":    {Request{Nodes: 1}, 0, thrice(Reply{Depth: 1, Nodes: 150_000}), nil},
		"too deep":                  {Request{Depth: 2}, 0, nodes(10, 10, 10), ErrOverDepth},
		"the next depth announced":  {Request{Depth: 6}, 0, nodes(10, 10, 10), nil},
		"a mate at any depth":       {Request{Depth: 2}, 0, thrice(Reply{Depth: 245, Score: eval.WinIn(3)}), nil},
		"a clock":                   {Request{MoveTime: 1}, 0, nodes(1e9, 1e9, 1e9), nil},
	} {
		o := overruns{helpers: c.helpers}
		var err error
		for i := 0; i < len(c.replies) && err == nil; i++ {
			_, err = o.judge(c.request, c.replies[i])
		}
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
