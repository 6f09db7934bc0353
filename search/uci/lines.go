package uci

import (
	"bufio"
	"context"
	"io"
	"strings"
	"unicode"
)

// maxLineBytes is the longest line that either end takes: a game of some
// 200,000 plies.
const maxLineBytes = 1 << 20

// overlongLine stands in for a line that was too long to keep.
const overlongLine = "(overlong-line)"

// readLines sends the lines of in until it or ctx ends, and then closes the channel.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(in, maxLineBytes)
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

// cutWord splits text after its first word, and trims the space around both parts.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}
