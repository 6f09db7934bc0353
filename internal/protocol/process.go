package protocol

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sparchess/spar/internal/subprocess"
)

func startProcess(program Program) (*subprocess.Process, error) {
	if len(program.Command) == 0 {
		return nil, errors.New("no program to start")
	}
	p, err := subprocess.Start(context.Background(), program.Dir, program.Command, &stderrLog{log: program.Log})
	if err != nil {
		return nil, err
	}
	go func() {
		p.Wait()
		time.AfterFunc(subprocess.LingerGrace, func() { _ = p.Stdout.Close() })
	}()
	return p, nil
}

// epitaph says how an engine that has closed its output ended.
func epitaph(p *subprocess.Process) string {
	const quotedBytes = 200
	defer time.AfterFunc(subprocess.LingerGrace, p.Kill).Stop()
	state, stderr := p.Wait()
	if text := bytes.TrimSpace(stderr[max(len(stderr)-quotedBytes, 0):]); len(text) > 0 {
		return fmt.Sprintf("%s, after %q", state, text[bytes.LastIndexByte(text, '\n')+1:])
	}
	return state.String()
}

// stderrLog passes the first of an engine's stderr to log.
type stderrLog struct {
	log    func(Stream, string)
	logged int
}

func (t *stderrLog) Write(text []byte) (int, error) {
	const loggedBytes = 1 << 20
	if t.logged < loggedBytes {
		t.logged += len(text)
		for line := range bytes.Lines(text) {
			t.log(Stderr, string(bytes.TrimRight(line, "\r\n")))
		}
	}
	return len(text), nil
}
