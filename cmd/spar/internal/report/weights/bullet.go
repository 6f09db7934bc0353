package weights

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// bulletPadding returns what the bullet trainer writes after so many bytes of parameters. Its examples
// of one hidden layer store those of a chess network in Spar's own order and scales.
func bulletPadding(size int) []byte {
	const alignment = 64
	return bytes.Repeat([]byte("bullet"), alignment)[:-size&(alignment-1)]
}

// marshalBullet returns a chess network in bullet's layout.
func marshalBullet(w *eval.Weights) ([]byte, error) {
	if w.Network == nil {
		return nil, errors.New("bullet's layout holds a network, and these weights are linear")
	}
	if w.Variant.Base().String() != "chess" {
		return nil, fmt.Errorf("bullet's layout is for chess, and this network is for %s", w.Variant)
	}
	data, err := binary.Append(nil, binary.LittleEndian, w.Network.Parameters())
	return append(data, bulletPadding(len(data))...), err
}

// LoadBullet reads a chess network in bullet's layout, padded or not. The file does not state
// its shape, so the buckets are given, and its size tells that of the hidden layer.
func LoadBullet(path string, royalBuckets []int, outputBuckets int) (*eval.Weights, error) {
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		return nil, err
	}
	smallest, err := nnue.NewLayout(chess,
		nnue.Shape{Hidden: nnue.Lanes, RoyalBuckets: royalBuckets, OutputBuckets: outputBuckets})
	if err != nil {
		return nil, err
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, nnue.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	network, err := parseBullet(data, chess, smallest)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", path, err.Error()) // The fault is the file's, and no setting's.
	}
	return &eval.Weights{Variant: chess, Network: network}, nil
}

func parseBullet(data []byte, chess *rules.Variant, smallest nnue.Layout) (*nnue.Network, error) {
	if own, err := eval.Parse("", data); err == nil && own.Network != nil {
		return nil, errors.New("it is a Spar network already, and needs no import")
	}
	if d, fits := fitHidden(data, smallest.Dimensions); fits {
		shape := smallest.Shape
		shape.Hidden = d.Hidden
		return nnue.New(chess, shape, nnue.DecodeParameters(data[:2*d.Parameters()]))
	}
	if others := otherShapes(data, smallest.Dimensions); len(others) > 0 {
		return nil, fmt.Errorf("its size does not fit these buckets, but fits %s; "+
			"give --royal-buckets and --output-buckets as it was trained", strings.Join(others, ", or "))
	}
	return nil, fmt.Errorf("its size fits no network of bullet's layouts, (768×B→H)×2→N "+
		"with H a multiple of %d up to %d; it is cut short, or has more layers", nnue.Lanes, nnue.MaxHidden)
}

// fitHidden returns the dimensions with the hidden layer that makes them fill a file.
func fitHidden(data []byte, d nnue.Dimensions) (_ nnue.Dimensions, fits bool) {
	for d.Hidden = nnue.Lanes; d.Hidden <= nnue.MaxHidden && 2*d.Parameters() <= len(data); d.Hidden += nnue.Lanes {
		rest, padding := data[2*d.Parameters():], bulletPadding(2*d.Parameters())
		// Some files are padded with zeros.
		if len(rest) == 0 || bytes.Equal(rest, padding) || bytes.Equal(rest, make([]byte, len(padding))) {
			return d, true
		}
	}
	return d, false
}

// otherShapes describes the networks that would fill a file.
func otherShapes(data []byte, d nnue.Dimensions) (shapes []string) {
	const mostRoyalBuckets = 32
	for d.Buckets = 1; d.Buckets <= mostRoyalBuckets; d.Buckets++ {
		for d.Outputs = 1; d.Outputs <= nnue.MaxOutputBuckets; d.Outputs++ {
			found, fits := fitHidden(data, d)
			if !fits {
				continue
			}
			shape := nnue.Shape{Hidden: found.Hidden, OutputBuckets: d.Outputs}
			if d.Buckets > 1 {
				shape.RoyalBuckets = []int{d.Buckets - 1}
			}
			shapes = append(shapes, shape.String())
		}
	}
	return shapes
}
