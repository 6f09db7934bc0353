package foreign

import (
	"fmt"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

// Parquet reads anybody's Parquet. Its row groups may be of any size, so it
// is cut by rows.
func (s *Splitter) Parquet(name string, file *table.File) error {
	if file.Rows() == 0 {
		return nil
	}
	// Once they are read, the rows can name them by their ID.
	if text, ok := file.Lookup(store.RulesKey); ok {
		if _, err := rules.ParseRules(name+": its rules", []byte(text)); err != nil {
			return err
		}
	}
	titles := file.Columns()
	header, constants, err := s.parseHeader(titles)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	names := make([]string, record.Width)
	for column := range record.Column(record.Width) {
		showsPly := column == record.Ply || column == record.FEN && header[record.Ply] < 0
		wanted := !s.OrderOnly || column == record.Game || showsPly
		if place := header[column]; place >= 0 && wanted {
			names[column] = titles[place]
		}
	}
	reader, err := file.NewReader(names)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer reader.Close()

	cutter := tableCutter{splitter: s}
	cells := make([]table.Cell, min(BatchRows, file.Rows())*int64(record.Width))
	for done := int64(0); done < file.Rows(); {
		rows := int(min(BatchRows, file.Rows()-done))
		for i := range rows {
			*record.At(cells, i) = constants
		}
		if _, err := reader.Read(cells[:rows*record.Width]); err != nil {
			return cutter.fail(fmt.Errorf("%s: %w", name, err))
		}
		for i := range rows {
			done++
			if err := cutter.add(record.At(cells, i), place{file: name, number: done}, nil); err != nil {
				return err
			}
		}
	}
	return cutter.flush()
}
