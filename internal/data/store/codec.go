package store

import (
	"sync"

	packer "github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

// A keptCodec writes the bytes of its Codec, but keeps one encoder for good.
// An encoder takes up to 50 MB to make, and the Codec's pool loses them at each
// collection, and at random under the race detector.
type keptCodec struct {
	zstd.Codec
	busy sync.Mutex
	kept *packer.Encoder
}

func (c *keptCodec) Encode(dst, src []byte) ([]byte, error) {
	if !c.busy.TryLock() {
		return c.Codec.Encode(dst, src)
	}
	defer c.busy.Unlock()
	if c.kept == nil {
		encoder, err := packer.NewWriter(nil, packer.WithEncoderLevel(c.Level), packer.WithEncoderConcurrency(1),
			packer.WithZeroFrames(true), packer.WithEncoderCRC(false))
		if err != nil {
			return nil, err
		}
		c.kept = encoder
	}
	return c.kept.EncodeAll(src, dst[:0]), nil
}
