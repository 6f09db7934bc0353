package engine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/subprocess"
)

var (
	// benchLine is a commit's claim, as in "Bench: 1,234,567".
	benchLine = regexp.MustCompile(`(?i)\bbench\s*[:=]?\s*(\d[\d,]*)\s*$`)
	// benchOutput is an engine's count: "123 nodes", "Nodes searched : 123" or "nodes 123".
	benchOutput = regexp.MustCompile(
		`(?i)(?:^|\s)(\d[\d,]*)\s+nodes(?:$|[^/\w])|\bnodes(?: searched)?\s*[:=]?\s*(\d[\d,]*)`,
	)
)

// benchPatience is far longer than any engine's bench takes.
const benchPatience = 10 * time.Minute

// CheckBench runs "bench" on an engine that has been built from git, as OpenBench does.
// That must count the nodes that the commit's message states, or else the last commit before it that states any.
func (s Spec) CheckBench(ctx context.Context) error {
	want, source, err := statedBench(ctx, s.Dir, s.Commit)
	if err != nil {
		return err
	}
	command := append(slices.Clone(s.Command), "bench")
	if isProgramIn(s.Dir, s.Command[0]) {
		command = []string{s.Command[0], "bench"} // Its arguments are for playing.
	}
	ctx, cancel := context.WithTimeoutCause(ctx, benchPatience, fmt.Errorf("it took over %v", benchPatience))
	defer cancel()
	output, err := subprocess.Command(ctx, s.Dir, command...).CombinedOutput()
	asked := strings.Join(command, " ")
	if err != nil {
		return fmt.Errorf("%s failed in %s: %w%s", asked, s.Dir, cmp.Or(context.Cause(ctx), err), gist(output))
	}
	nodes, counted := lastCount(benchOutput, string(output))
	if !counted {
		return fmt.Errorf("%s printed no count such as \"123456 nodes\"%s", asked, gist(output))
	}
	if nodes == want {
		return nil
	}
	cure := ""
	if source != s.Commit {
		const add = "; this commit states none, so add \"Bench: %d\" to its message if it changes the search"
		cure = fmt.Sprintf(add, nodes)
	}
	return fmt.Errorf("%s counts %d nodes, and commit %.12s states %d%s", asked, nodes, source, want, cure)
}

// statedBench also returns the commit that states the count. One that changes no search often states none.
func statedBench(ctx context.Context, dir, hash string) (nodes int64, source string, _ error) {
	const mostCommits = "1000"
	log, err := git(ctx, dir, "log", "--no-show-signature", "-z", "-n", mostCommits, "--format=%H%n%B", hash, "--")
	if err != nil {
		return 0, "", err
	}
	for entry := range strings.SplitSeq(log, "\x00") {
		source, message, _ := strings.Cut(entry, "\n")
		if nodes, stated := lastCount(benchLine, message); stated {
			return nodes, source, nil
		}
	}
	return 0, "", fmt.Errorf("neither commit %.12s nor one before it has a line such as \"Bench: 123456\"", hash)
}

// lastCount returns the number in the last line that the pattern matches.
func lastCount(pattern *regexp.Regexp, text string) (count int64, found bool) {
	for line := range strings.Lines(text) {
		if match := pattern.FindStringSubmatch(line); match != nil {
			digits := strings.ReplaceAll(strings.Join(match[1:], ""), ",", "")
			count, _ = strconv.ParseInt(digits, 10, 64) // One too large is no engine's.
			found = true
		}
	}
	return count, found
}
