package table

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// converter stores a value that is not null in an empty cell.
type converter func(*Cell, *parquet.Value)

// converterFor gives the converter of a column's numbers, or nil if it holds text.
func converterFor(column *parquet.Column) (converter, error) {
	if !column.Leaf() || column.Repeated() {
		return nil, errors.New("it is nested, want one value a row")
	}
	if logical := column.Type().LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DecimalType:
			scale := math.Pow10(int(logical.Scale))
			return func(c *Cell, v *parquet.Value) { c.setReal(unscaled(v) / scale) }, nil
		case *format.IntType:
			if !logical.IsSigned {
				return (*Cell).setUnsigned, nil
			}
		case *format.NullType:
			return func(*Cell, *parquet.Value) {}, nil
		}
	}
	switch column.Type().Kind() {
	case parquet.Int32:
		return func(c *Cell, v *parquet.Value) { c.Kind, c.Integer = Integer, int64(v.Int32()) }, nil
	case parquet.Boolean, parquet.Int64:
		return func(c *Cell, v *parquet.Value) { c.Kind, c.Integer = Integer, v.Int64() }, nil
	case parquet.Float:
		return func(c *Cell, v *parquet.Value) { c.setReal(float64(v.Float())) }, nil
	case parquet.Double:
		return func(c *Cell, v *parquet.Value) { c.setReal(v.Double()) }, nil
	case parquet.ByteArray:
		return nil, nil
	default:
		return nil, fmt.Errorf("its type is %s, want text or a number", column.Type())
	}
}

// setReal takes NaN as null, which is what it means to pandas.
func (c *Cell) setReal(x float64) {
	if !math.IsNaN(x) {
		c.Kind, c.Real = Real, x
	}
}

func (c *Cell) setUnsigned(v *parquet.Value) {
	switch {
	case v.Kind() == parquet.Int32:
		c.Kind, c.Integer = Integer, int64(v.Uint32())
	case v.Uint64() <= math.MaxInt64:
		c.Kind, c.Integer = Integer, v.Int64()
	default:
		c.setReal(float64(v.Uint64()))
	}
}

// unscaled reads the digits of a decimal: an integer, or a big-endian two's
// complement of any length.
func unscaled(v *parquet.Value) float64 {
	if v.Kind() == parquet.Int32 {
		return float64(v.Int32())
	}
	if v.Kind() == parquet.Int64 {
		return float64(v.Int64())
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	x, _ := n.Float64()
	return x
}
