package engine

import (
	"cmp"
	"context"
	"fmt"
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
	return history
}
