package safefile

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// RequireEmpty refuses to begin a job, named by kind, in a folder that holds
// something else. A missing folder will do, and so will hidden files.
func RequireEmpty(dir, kind string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !strings.ContainsAny(entry.Name()[:1], "._") {
			return fmt.Errorf("%s holds %s and no %s to resume; choose a new or empty folder", dir, entry.Name(), kind)
		}
	}
	return err
}
