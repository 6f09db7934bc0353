package engine

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"material":              {Source: "material"},
		"runs/lr=0.1/best.toml": {Source: "runs/lr=0.1/best.toml"},
		"tuned, Nodes=5,":       {Source: "tuned", Limit: Limit{Nodes: 5}},
		"name=a, b,tc=1+0.1":    {Name: "a, b", Limit: Limit{TC: "1+0.1"}},
		"depth=3,movetime=2ms":  {Limit: Limit{Depth: 3, MoveTime: Duration(2 * time.Millisecond)}},
		"search=p.toml":         {OptionsFile: "p.toml"},
		`arg=uci,cmd=C:\My Engines\$(x).exe,arg=--sizes=1,2,weights=w.toml,option.Move Overhead=5`: {
			Command: []string{`C:\My Engines\$(x).exe`, "uci", "--sizes=1,2"},
			Options: map[string]string{"Weights": "w.toml", "Move Overhead": "5"},
		},
	} {
		if got, err := ParseSpec(text, ""); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":                   "want a weights file",
		"node=5":             "the nearest is nodes",
		"cmd=x,Hash=16":      "option.Hash",
		"nodes=0":            "above 0",
		"nodes=1,nodes=2":    "twice",
		"tuned,weights=x":    "twice",
		"arg=uci":            "cmd must name a program",
		"name=":              "has no value",
		"movetime=100":       "with its unit",
		"movetime=10us":      "at least 1ms",
		"tc=fast":            "seconds+increment",
		"depth=999999999999": "between 1 and",
	} {
		if _, err := ParseSpec(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestParseTimeControl(t *testing.T) {
	for text, want := range map[string]TimeControl{
		"10+0.1":    {Base: 10 * time.Second, Increment: 100 * time.Millisecond},
		".5":        {Base: 500 * time.Millisecond},
		"0+0.07":    {Increment: 70 * time.Millisecond},
		"40/1:30+1": {Base: 90 * time.Second, Increment: time.Second, Moves: 40},
	} {
		if got, err := parseTimeControl(text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"0", "0+0", "-1", "10+", "+1", "0/60", "1e9", "NaN", "10+0,1", "0.0001"} {
		if got, err := parseTimeControl(text); err == nil {
			t.Errorf("%s was read as %+v", text, got)
		}
	}
}

func TestSharedPairsYieldToAnEnginesOwnAndApplyWhereTheyCan(t *testing.T) {
	const shared = "tc=8+0.08,option.Hash=8,dir=src,build=make 'A=b c'"
	clock, hash := Limit{TC: "8+0.08"}, map[string]string{"Hash": "8"}
	for text, want := range map[string]Spec{
		"material":                     {Source: "material", Limit: clock, Options: hash},
		"cmd=a,nodes=5,option.hash=16": {Command: []string{"a"}, Dir: "src", Limit: Limit{Nodes: 5}, Options: map[string]string{"hash": "16"}},
		"git=main,arg=uci,dir=.":       {Git: "main", Command: []string{"", "uci"}, Dir: ".", Build: []string{"make", "A=b c"}, Limit: clock, Options: hash},
	} {
		if got, err := ParseSpec(text, shared); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}
