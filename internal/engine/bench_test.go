package engine

import "testing"

func TestBenchCountsAreReadAsEnginesAndAuthorsWriteThem(t *testing.T) {
	for text, want := range map[string]int64{
		"info depth 9 nodes 12 pv e2e4\nOVERALL:    1500 ms       4321 nodes    2880 nps\n": 4321,
		"Total time (ms) : 9\nNodes searched  : 4321\nNodes/second    : 480\n":              4321,
		"4,321 nodes 99 nps":              4321,
		"Nodes: 4321\nspeed 77 nodes/s\n": 4321,
		"unknown command bench\n":         0,
	} {
		if got, found := lastCount(benchOutput, text); got != want || found != (want > 0) {
			t.Errorf("%q counts %d, want %d", text, got, want)
		}
	}
	for text, want := range map[string]int64{
		"Add LMR\n\nElo | 5 +- 3\nBench: 1,234\n": 1234, "Fix it (bench 77)": 0, "Tune. bench 77\r\n": 77, "Speed up the bench by 5%": 0,
	} {
		if got, _ := lastCount(benchLine, text); got != want {
			t.Errorf("%q states %d, want %d", text, got, want)
		}
	}
}
