package textin

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
)

// unreadable lists how the files begin that people take for text, and what to do with each.
var unreadable = []struct{ magic, advice string }{
	{"\xfd7zXZ", "is packed with xz; " + unpackAdvice},
	{"7z\xbc\xaf", "is a 7z archive; " + unpackAdvice},
	{"Rar!\x1a", "is a RAR archive; " + unpackAdvice},
	{"\x04\x22\x4d\x18", "is packed with lz4; " + unpackAdvice},
	{"LZ4Block", "is packed with lz4; " + unpackAdvice},
	{"BINP", "is a Stockfish binpack; convert it to .plain with the convert command of Stockfish's tools"},
	{"ARROW1", "is an Arrow or Feather file; save it as Parquet or CSV"},
	{"SQLite format 3", "is an SQLite database; save its table as CSV"},
	{"\x93NUMPY", "is a NumPy array; save it as CSV"},
	{"\xd0\xcf\x11\xe0", workbookAdvice},
}

const (
	unpackAdvice   = "unpack it first, as only gzip, zstd, bzip2 and zip are read directly"
	workbookAdvice = "is a spreadsheet or document; save it as CSV or text"
)

var jsonStart = regexp.MustCompile(`^\x{feff}?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)

var (
	// puzzlesStart matches the header of Lichess's puzzles, or a row where that was cut off.
	puzzlesStart = regexp.MustCompile(`(?im)^\W*puzzle_?id\W+fen\W+moves\b|^\w{5},\S+ [wb] [^,]+,([a-h1-8qrn]{4,5}[ ,]){2,}\d+,`)
	labelTitle   = regexp.MustCompile(`(?i)\b(result|score|eval|wdl)\b`)
)

// refusal names a format that is known and not read, by the start of its file.
func refusal(head []byte, ext string) string {
	for _, format := range unreadable {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return format.advice
		}
	}
	switch {
	case jsonStart.Match(head):
		return "is JSON or JSON Lines; write its positions as CSV with a header, as DuckDB's read_json or jq's @csv can"
	case puzzlesStart.Match(head) && !labelTitle.Match(head):
		return "is a list of Lichess puzzles, which have no results and whose FEN comes one move early; " +
			"play each row's first move, and write that position as EPD with the second move as its bm"
	case isPolyglot(head, ext):
		return "is a Polyglot book, which holds hashes and no positions; use the PGN that it was made from, or an EPD book"
	case (ext == ".bin" || ext == ".data") && bytes.IndexByte(head, 0) >= 0:
		return "is binary; import bulletformat with --format bullet, and convert Stockfish's .bin to .plain"
	}
	return ""
}

// isPolyglot looks for entries in order of hash, each with a move.
func isPolyglot(head []byte, ext string) bool {
	const entryBytes, hashBytes, lastMove = 16, 8, 0x4fff
	if len(head)%entryBytes != 0 || bytes.IndexByte(head, 0) < 0 || len(head) == entryBytes && ext != ".bin" {
		return false
	}
	var previous uint64
	for entry := range slices.Chunk(head, entryBytes) {
		hash := binary.BigEndian.Uint64(entry)
		if hash < previous || hash != 0 && binary.BigEndian.Uint16(entry[hashBytes:]) > lastMove {
			return false
		}
		previous = hash
	}
	return previous != 0
}
