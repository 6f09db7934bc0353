package datasets_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"os"
	"strings"

	"github.com/sparchess/spar/datasets"
)

// Average the labels of a file, on all cores.
func Example() {
	const lines = `rqbnkbqr/8/pppppppp/8/8/PPPPPPPP/8/RQBKNBQR w - - 0 1 | 12 | 1.0
rqbnkbqr/8/pppppppp/8/3P4/PP1PPPPP/8/RQBKNBQR b - - 0 1 c9 "1/2-1/2";`

	ctx := context.Background()
	src, err := datasets.Open(ctx, []string{"-"}, datasets.ReadOptions{Stdin: strings.NewReader(lines)})
	if err != nil {
		log.Fatal(err)
	}
	defer src.Close()

	type tally struct{ rows, points float32 }
	var total tally
	_, err = datasets.Scan(ctx, src, datasets.ScanOptions{},
		func(rows iter.Seq[*datasets.Row]) (batch tally, _ error) {
			for row := range rows {
				batch = tally{batch.rows + 1, batch.points + row.Result}
			}
			return batch, nil
		},
		func(batch tally) error {
			total = tally{total.rows + batch.rows, total.points + batch.points}
			return nil
		})
	fmt.Println(src.Variant(), total.points/total.rows, err)
	// Output: quangtrung 0.75 <nil>
}

// Turn a game of PGN into the text that NNUE trainers read.
func ExampleExport() {
	const game = `[Result "0-1"]

1. f3 {-0.40/9} e5 {+0.55/9} 2. g4 {-M2/3} Qh4# {+M1/1} 0-1`

	ctx := context.Background()
	src, err := datasets.Open(ctx, []string{"-"}, datasets.ReadOptions{Stdin: strings.NewReader(game)})
	if err != nil {
		log.Fatal(err)
	}
	defer src.Close()

	settings := datasets.ExportSettings{Format: datasets.Text, Quiet: true}
	if _, err := datasets.Export(ctx, src, os.Stdout, settings, datasets.JobOptions{}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 | -40 | 0.0
	// rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1 | -55 | 0.0
}
