package uci

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/sparchess/spar/internal/protocol"
)

// overlongLine stands in for a line that was too long to keep.
const overlongLine = "(overlong-line)"

// readLines sends the lines of in until it or ctx ends, and then closes the channel.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(in, protocol.MaxLineBytes)
		for {
			text, more, err := reader.ReadLine()
			if err != nil {
				return
			}
			line := strings.TrimPrefix(string(text), "\ufeff")
			for more {
				line = overlongLine
				_, more, _ = reader.ReadLine() // An error comes again at the next read.
			}
			select {
			case lines <- line:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}
