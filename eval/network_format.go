package eval

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// A stored network is little-endian: a networkHeader, the name of a built-in variant or
// the rules of any other, the note, the parameters, and a CRC-32 of all that. In
// bucketFormat, a bucketHeader and a byte for each royal square come before the parameters.
type networkHeader struct {
	Magic                                   [len(networkMagic)]byte
	Format, Hidden, VariantBytes, NoteBytes uint32
}

type bucketHeader struct{ OutputBuckets, RoyalSquares uint32 }

const (
	networkMagic = "SPARNET\x00"
	// A network without buckets is always in plainFormat, so that its hash stays as it was released.
	plainFormat, bucketFormat = 1, 2
	// maxStoredBytes is the size of the largest network, with room for its rules and its note.
	maxStoredBytes = nnue.MaxBytes + 8<<20
)

func (w *Weights) marshalNetwork(variant string) []byte {
	note, shape := strings.ToValidUTF8(w.Note, "\uFFFD"), w.Network.Shape()
	header := networkHeader{[len(networkMagic)]byte([]byte(networkMagic)), plainFormat,
		uint32(shape.Hidden), uint32(len(variant)), uint32(len(note))}
	if shape.HasBuckets() {
		header.Format = bucketFormat
	}
	// No Append can fail, since each value has a fixed size.
	data, _ := binary.Append(nil, binary.LittleEndian, header)
	data = append(data, variant+note...)
	if shape.HasBuckets() {
		buckets := bucketHeader{uint32(max(shape.OutputBuckets, 1)), uint32(len(shape.RoyalBuckets))}
		data, _ = binary.Append(data, binary.LittleEndian, buckets)
		for _, bucket := range shape.RoyalBuckets {
			data = append(data, byte(bucket))
		}
	}
	data, _ = binary.Append(data, binary.LittleEndian, w.Network.Parameters())
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func isNetwork(data []byte) bool { return bytes.HasPrefix(data, []byte(networkMagic)) }

func parseNetwork(data []byte) (*Weights, error) {
	damaged := errors.New("the network does not match its checksum: the file is cut short or damaged")
	var header networkHeader
	start, err := binary.Decode(data, binary.LittleEndian, &header)
	end := len(data) - crc32.Size
	switch {
	case err != nil || end < start:
		return nil, damaged
	case header.Format > bucketFormat:
		return nil, fmt.Errorf("network format %d is newer than this Spar, which reads format %d; upgrade Spar",
			header.Format, bucketFormat)
	case len(data) > maxStoredBytes:
		return nil, fmt.Errorf("larger than %d MiB, which no network is", maxStoredBytes>>20)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]),
		int64(header.VariantBytes)+int64(header.NoteBytes) > int64(end-start):
		return nil, damaged
	}
	body := bytes.NewBuffer(data[start:end])
	name, saved := string(body.Next(int(header.VariantBytes))), rules.Definition{}
	if strings.Contains(name, "\n") {
		saved.Rules = name
	}
	variant, err := saved.Restore(name)
	if err != nil {
		return nil, err
	}
	note := string(body.Next(int(header.NoteBytes)))
	shape := nnue.Shape{Hidden: int(header.Hidden)}
	if header.Format == bucketFormat {
		var buckets bucketHeader
		if binary.Read(body, binary.LittleEndian, &buckets) != nil || buckets.RoyalSquares > rules.MaxSquares {
			return nil, damaged
		}
		shape.OutputBuckets = int(buckets.OutputBuckets)
		for _, bucket := range body.Next(int(buckets.RoyalSquares)) {
			shape.RoyalBuckets = append(shape.RoyalBuckets, int(bucket))
		}
	}
	network, err := nnue.New(variant, shape, nnue.DecodeParameters(body.Bytes()))
	if err != nil {
		return nil, err
	}
	return &Weights{Variant: variant, Note: note, Network: network}, nil
}
