package weights

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func TestBulletLayout(t *testing.T) {
	// One neuron sees an own knight on f3. Its weight is 1 for the mover and -1/2 for the other.
	const hidden, knightOnF3 = 16, 64 + 21
	data := make([]byte, 2*(771*hidden+32))
	for index, value := range map[int]int16{knightOnF3 * hidden: 255, 769 * hidden: 64, 770 * hidden: -32, 771 * hidden: 1632} {
		binary.LittleEndian.PutUint16(data[2*index:], uint16(value))
	}
	data = data[:(2*(771*hidden+1)+63)/64*64]
	path := filepath.Join(t.TempDir(), "net.bin")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	w, err := LoadBullet(path)
	if err != nil {
		t.Fatal(err)
	}
	for fen, want := range map[string]eval.Score{
		"4k3/8/8/8/8/5N2/8/4K3 w - -": 440, "4k3/8/8/8/8/5N2/8/4K3 b - -": -160,
		"4k3/8/5n2/8/8/8/8/4K3 b - -": 440, "4k3/8/2n5/8/8/8/8/4K3 b - -": 40,
	} {
		if p, _ := w.Variant.ParseFEN(fen); eval.NewEvaluator(w).Evaluate(&p) != want {
			t.Errorf("%s scores %d, want %d", fen, eval.NewEvaluator(w).Evaluate(&p), want)
		}
	}
	if again, err := marshalBullet(w); err != nil || !bytes.Equal(again, data) {
		t.Errorf("the export differs from the import: %v", err)
	}
	if _, err := parseBullet(data[:len(data)-100]); err == nil {
		t.Error("a cut file was imported")
	}
	if _, err := parseBullet(w.Marshal()); err == nil || !strings.Contains(err.Error(), "needs no import") {
		t.Errorf("a Spar network gave %v", err)
	}
	if _, err := eval.Parse("net.bin", data); err == nil || !strings.Contains(err.Error(), "spar weights import") {
		t.Errorf("loading it as weights gave %v", err)
	}
	if _, err := marshalBullet(&eval.Weights{Variant: rules.Variants()[0], Network: w.Network}); err == nil {
		t.Error("a network of another game was exported")
	}
}
