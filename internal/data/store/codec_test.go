package store

import (
	"bytes"
	"testing"
)

// Which encoder packs a page depends on timing, and a shard's bytes may not.
func TestTheKeptEncoderWritesThePooledOnesBytes(t *testing.T) {
	for _, codec := range []*keptCodec{tightCodec, quickCodec} {
		for _, page := range [][]byte{nil, bytes.Repeat([]byte("8/8/4k3/8 w - -"), 20_000), []byte("e2e4")} {
			kept, err := codec.Encode(nil, page)
			pooled, _ := codec.Codec.Encode(nil, page)
			if err != nil || !bytes.Equal(kept, pooled) {
				t.Errorf("level %v, %d bytes: got %x (%v), want %x", codec.Level, len(page), kept, err, pooled)
			}
		}
	}
}
