package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// History is what git says of a commit. A field is zero if it could not.
type History struct {
	Subject string    `json:"subject,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	// Number counts the commit and its ancestors.
	Number int `json:"number,omitempty"`
	// Ancestors has the short hashes of the latest of them, between spaces.
	Ancestors string `json:"ancestors,omitempty"`
}

const ancestorsKept = 100

func shortHash(hash string) string { return fmt.Sprintf("%.8s", hash) }

// Follows reports whether the commit descends from an earlier one. It is
// taken to if the earlier is too far back to tell, or if git gave no history.
func (h History) Follows(hash string, earlier History) bool {
	isRoot := h.Number == 1
	if h.Ancestors == "" && !isRoot || h.Number-earlier.Number > ancestorsKept {
		return true
	}
	return slices.Contains(strings.Fields(h.Ancestors), shortHash(hash))
}

// Compare orders commits by time. Those that a rebase or a script made within one second go by their ancestors.
func (h History) Compare(other History) int {
	return cmp.Or(h.Time.Compare(other.Time), cmp.Compare(h.Number, other.Number))
}

func (c commit) history(ctx context.Context) (history History) {
	line, _ := c.git(ctx, "log", "-1", "--no-show-signature", "--format=%ct %s", c.hash, "--")
	seconds, subject, _ := strings.Cut(line, " ")
	if since1970, err := strconv.ParseInt(seconds, 10, 64); err == nil {
		history.Time, history.Subject = time.Unix(since1970, 0).UTC(), fmt.Sprintf("%.200s", subject)
	}
	count, _ := c.git(ctx, "rev-list", "--count", c.hash, "--")
	history.Number, _ = strconv.Atoi(count)
	listed, _ := c.git(ctx, "rev-list", "--date-order", "--skip=1", "-n", strconv.Itoa(ancestorsKept), c.hash, "--")
	var ancestors []string
	for hash := range strings.FieldsSeq(listed) {
		ancestors = append(ancestors, shortHash(hash))
	}
	history.Ancestors = strings.Join(ancestors, " ")
	return history
}
