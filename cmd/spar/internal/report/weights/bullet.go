package weights

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// The simple example of the bullet trainer stores a chess network's parameters in
// Spar's own order and scales, padded to a multiple of bulletAlignment bytes.
const (
	bulletAlignment = 64
	maxBulletBytes  = 8 << 20 // twice the size of the largest network
)

func bulletPadding(size int) int { return -size & (bulletAlignment - 1) }

// marshalBullet returns a chess network in the layout of bullet's simple example.
func marshalBullet(w *eval.Weights) ([]byte, error) {
	if w.Network == nil {
		return nil, errors.New("bullet's layout holds a network, and these weights are linear")
	}
	if w.Variant.Base().String() != "chess" {
		return nil, fmt.Errorf("bullet's layout is for chess, and this network is for %s", w.Variant)
	}
	data, err := binary.Append(nil, binary.LittleEndian, w.Network.Parameters())
	return append(data, make([]byte, bulletPadding(len(data)))...), err
}

// LoadBullet reads a chess network in the layout of bullet's simple example,
// padded or not. Its size tells that of the hidden layer.
func LoadBullet(path string) (*eval.Weights, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, maxBulletBytes))
	if err != nil {
		return nil, err
	}
	w, err := parseBullet(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

func parseBullet(data []byte) (*eval.Weights, error) {
	if own, err := eval.Parse("", data); err == nil && own.Network != nil {
		return nil, errors.New("it is a Spar network already, and needs no import")
	}
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		return nil, err
	}
	inputs := nnue.InputsOf(chess)
	for hidden := nnue.Lanes; hidden <= nnue.MaxHidden; hidden += nnue.Lanes {
		size := 2 * inputs.Parameters(hidden)
		if len(data) != size && len(data) != size+bulletPadding(size) {
			continue
		}
		network, err := nnue.New(chess, hidden, nnue.DecodeParameters(data[:size]))
		if err != nil {
			return nil, err
		}
		return &eval.Weights{Variant: chess, Network: network}, nil
	}
	return nil, fmt.Errorf("its size fits no network of bullet's simple layout, "+
		"(768→H)×2→1 with H a multiple of %d up to %d; it is cut short, or has buckets or more layers",
		nnue.Lanes, nnue.MaxHidden)
}
