package board

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
)

func TestTheBoardNeedsNeitherParquetNorGonum(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(listed), "spar/rules\n") {
		t.Fatalf("go list gave %q, %v", listed, err)
	}
	for path := range strings.FieldsSeq(string(listed)) {
		if strings.Contains(path, "parquet") || strings.Contains(path, "gonum") {
			t.Errorf("the board imports %s", path)
		}
	}
}
