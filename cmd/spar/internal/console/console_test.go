package console

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
)

func TestProgressInALogIsOccasionalAndIgnoresResumedWork(t *testing.T) {
	var log strings.Builder
	p := (&Console{Stderr: &log}).Start("Playing", "games")
	defer p.con.EndProgress()
	p.Describe("Elo +12")
	start := time.Now()
	for second := range int64(15) {
		p.advance(5000+20*second, 6000, start.Add(time.Duration(second)*time.Second))
	}
	if want := "Playing: 5,200/6,000 games, 20.0/s, 40s left, Elo +12\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}

func TestAResultIsJSONOrTextAndWarningsGoApart(t *testing.T) {
	for asJSON, want := range map[bool]string{true: `{"name":"<a>"}` + "\n", false: "text"} {
		var out, log bytes.Buffer
		c := &Console{Stdout: &out, Stderr: &log, JSON: asJSON}
		c.Warn("it said \x1b[2J")
		err := c.Print(map[string]string{"name": "<a>"}, func(w io.Writer) { fmt.Fprint(w, "text") })
		if err != nil || out.String() != want {
			t.Errorf("got %q, %v", &out, err)
		}
		if !strings.HasPrefix(log.String(), "warning: it said") || strings.Contains(log.String(), "\x1b") || len(c.Caveats()) != 1 {
			t.Errorf("the log is %q, and the caveats %q", &log, c.Caveats())
		}
	}
}
