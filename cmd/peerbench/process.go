package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// onCores prepares a command that may use only the first few cores. Where there
// is no taskset, that limit binds Go programs alone.
func onCores(ctx context.Context, cores int, program string, args ...string) *exec.Cmd {
	if taskset, err := exec.LookPath("taskset"); err == nil {
		program, args = taskset, append([]string{"-c", fmt.Sprintf("0-%d", cores-1), program}, args...)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	return cmd
}

// usage is what a process took from start to exit.
type usage struct{ wallSeconds, peakBytes float64 }

// timed runs a command, and returns its output.
func timed(cmd *exec.Cmd) (_ []byte, used usage, err error) {
	var output, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &complaints
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, used, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for ticks := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-ticks:
			used.peakBytes = max(used.peakBytes, peakBytes(cmd.Process.Pid))
		case err := <-ended:
			used.wallSeconds = time.Since(began).Seconds()
			if err != nil {
				err = fmt.Errorf("%s: %w: %s", cmd, err, bytes.TrimSpace(complaints.Bytes()))
			}
			return output.Bytes(), used, err
		}
	}
}

// sparResult holds the keys that are read from any of Spar's commands.
type sparResult struct {
	Nodes       float64  `json:"nodes"`
	Games       float64  `json:"games"`
	Positions   float64  `json:"positions"`
	Seconds     float64  `json:"seconds"`
	PassSeconds float64  `json:"pass_seconds"`
	FENs        []string `json:"fens"`

	PositionsPerSecond float64 `json:"positions_per_second"`
	StreamedBytes      float64 `json:"streamed_bytes"`

	usage
}

func (b *bench) runSpar(ctx context.Context, cores int, args ...string) (sparResult, error) {
	return readSpar(onCores(ctx, cores, b.spar, append(args, "--json")...))
}

func readSpar(cmd *exec.Cmd) (result sparResult, err error) {
	output, used, err := timed(cmd)
	if err != nil {
		return result, err
	}
	result.usage = used
	return result, json.Unmarshal(output, &result)
}
