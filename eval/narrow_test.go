package eval

import (
	"bytes"
	"os"
	"testing"
)

func TestTablesAreAsWideAsTheBoard(t *testing.T) {
	const storedHash = "baf7082cabf3be499089565169d9406603dcdf9cc13594b954a9017aed5fc930"
	narrow, err := os.ReadFile("testdata/five-files.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"testdata/five-files-in-eight-columns.toml", "testdata/five-files.toml"} {
		w, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if w.Hash() != storedHash || !bytes.Equal(w.Marshal(), narrow) {
			t.Errorf("%s has the hash %s, and is written as\n%s", path, w.Hash(), w.Marshal())
		}
	}
}
