// Package sniff tells the format of a file by its first bytes, or by its name.
// One table holds every format that Spar reads, and those that it refuses by name.
package sniff

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Format is the name of a file format. It is empty for a file that shows none.
type Format string

// The formats that Spar reads.
const (
	Gzip  Format = "gzip"
	Zstd  Format = "zstd"
	Bzip2 Format = "bzip2"
	Zip   Format = "zip"

	Parquet Format = "parquet"
	Binpack Format = "binpack"
	Viri    Format = "viri"
	Bullet  Format = "bullet"

	PGN   Format = "pgn"
	EPD   Format = "epd"
	Text  Format = "text"
	Lines Format = "lines"
	CSV   Format = "csv"
	TSV   Format = "tsv"
	Plain Format = "plain"
)

type entry struct {
	format  Format
	endings []string
	// A file is of the format if it begins with one of magics, or if matches says so.
	magics  []string
	matches func(head []byte, ending string) bool
	// refusal is for someone who gives such a file where text is wanted.
	refusal string
}

const unpackFirst = "; unpack it first, as only gzip, zstd, bzip2 and zip are read directly"

// OfficeRefusal is also for the documents that are zip archives.
const OfficeRefusal = "is a spreadsheet or document; save it as CSV or text"

// formats is tried in order, and never modified.
var formats = []entry{
	{format: Gzip, endings: []string{".gz"}, magics: []string{"\x1f\x8b"}},
	{format: Zstd, endings: []string{".zst"}, magics: []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}}, // and pzstd
	{format: Bzip2, endings: []string{".bz2"}, magics: []string{"BZh"}},
	{format: Zip, endings: []string{".zip"}, magics: []string{"PK\x03\x04", "PK\x05\x06"}},

	{format: Parquet, endings: []string{".parquet"}, magics: []string{"PAR1"}},
	{
		format: Binpack, endings: []string{".binpack"}, magics: []string{"BINP"},
		refusal: "is a Stockfish binpack; spar dataset export writes it as PGN or EPD",
	},
	{format: Viri, endings: []string{".vf"}, matches: isNamedBinpack},
	{format: Bullet, endings: []string{".bullet"}},

	{format: "xz", magics: []string{"\xfd7zXZ"}, refusal: "is packed with xz" + unpackFirst},
	{format: "7z", magics: []string{"7z\xbc\xaf"}, refusal: "is a 7z archive" + unpackFirst},
	{format: "rar", magics: []string{"Rar!\x1a"}, refusal: "is a RAR archive" + unpackFirst},
	{format: "lz4", magics: []string{"\x04\x22\x4d\x18", "LZ4Block"}, refusal: "is packed with lz4" + unpackFirst},
	{format: "arrow", magics: []string{"ARROW1"}, refusal: "is an Arrow or Feather file; save it as Parquet or CSV"},
	{format: "sqlite", magics: []string{"SQLite format 3"}, refusal: "is an SQLite database; save its table as CSV"},
	{format: "numpy", magics: []string{"\x93NUMPY"}, refusal: "is a NumPy array; save it as CSV"},
	{format: "office", magics: []string{"\xd0\xcf\x11\xe0"}, refusal: OfficeRefusal},
	{
		format: "json", matches: isJSON,
		refusal: "is JSON or JSON Lines; write its positions as CSV with a header, " +
			"as DuckDB's read_json or jq's @csv can",
	},
	{
		format: "puzzles", matches: isPuzzles,
		refusal: "is a list of Lichess puzzles, which have no results and whose FEN comes one move early; " +
			"play each row's first move, and write that position as EPD with the second move as its bm",
	},
	{
		format: "binary", matches: isNamedBinary,
		refusal: "is binary; for a Polyglot book use the PGN that it was made from, " +
			"import bulletformat with --format bullet, and convert Stockfish's .bin to .binpack",
	},

	{format: PGN, endings: []string{".pgn"}, matches: isPGN},
	{format: EPD, endings: []string{".epd"}},
	{format: Text, endings: []string{".txt"}},
	{format: Lines, endings: []string{".fen", ".fens", ".book", ".text"}},
	{format: CSV, endings: []string{".csv"}},
	{format: TSV, endings: []string{".tsv"}},
	{format: Plain, endings: []string{".plain"}},
}

// MagicBytes is enough of a file to show its mark, if its format has one.
const MagicBytes = 16

// ByContent returns the format of a file that begins with head. Files come under many
// names, so its ending decides only where the content does not. Lists of positions
// have no format here: their readers take each line as it comes.
func ByContent(head []byte, ending string) Format {
	for _, e := range formats {
		marked := slices.ContainsFunc(e.magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
		if marked || e.matches != nil && e.matches(head, ending) {
			return e.format
		}
	}
	return ""
}

// ByEnding returns the format that an ending, such as ".pgn", stands for.
func ByEnding(ending string) Format {
	for _, e := range formats {
		if slices.Contains(e.endings, strings.ToLower(ending)) {
			return e.format
		}
	}
	return ""
}

// Ending returns the lower-case ending of a name, under any compression: ".pgn" for a.PGN.gz.
func Ending(name string) string {
	ending := filepath.Ext(name)
	if format := ByEnding(ending); format.IsPacked() && format != Zip {
		return Ending(strings.TrimSuffix(name, ending))
	}
	return strings.ToLower(ending)
}

// IsPacked reports whether the format holds other files.
func (f Format) IsPacked() bool { return f == Gzip || f == Zstd || f == Bzip2 || f == Zip }

// Refusal says, after a file's name, why it is no text and what to do. It is empty
// for most formats that Spar reads.
func (f Format) Refusal() string {
	for _, e := range formats {
		if e.format == f {
			return e.refusal
		}
	}
	return ""
}

// The users of bullet also call viriformat a binpack.
func isNamedBinpack(_ []byte, ending string) bool { return ending == ".binpack" }

func isNamedBinary(head []byte, ending string) bool {
	return (ending == ".bin" || ending == ".data") && bytes.IndexByte(head, 0) >= 0
}

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)
	// Lichess's puzzles have this header, or where that was cut off, such rows.
	puzzleHeader = regexp.MustCompile(`(?im)^\W*puzzle_?id\W+fen\W+moves\b`)
	puzzleRow    = regexp.MustCompile(`(?im)^\w{5},\S+ [wb] [^,]+,([a-h1-8qrn]{4,5}[ ,]){2,}\d+,`)
	labelTitle   = regexp.MustCompile(`(?i)\b(result|score|eval|wdl)\b`)

	tagLine      = regexp.MustCompile(`^\s*\[\s*\w+\s*"`)
	moveTextLine = regexp.MustCompile(`^\s*(\{|\d+\.+\s*(\+?[A-Z]?[a-l1-9x-]{2}|[A-Z]?@[a-l]|O-O))`)
	// A path can pass for a small board, so that needs its side to move.
	positionLine = regexp.MustCompile(`^\s*([^\s#%;/].*)?[\w~]((/[\w+~]+){6}|(/[\w+~]+){2}\S* [wb] )`)
)

func isJSON(head []byte, _ string) bool { return jsonStart.Match(head) }

func isPuzzles(head []byte, _ string) bool {
	const firstLinesBytes = 512
	head = head[:min(len(head), firstLinesBytes)]
	return (puzzleHeader.Match(head) || puzzleRow.Match(head)) && !labelTitle.Match(head)
}

func isPGN(head []byte, ending string) bool {
	named, hasMoves := ending == ".pgn", false
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch {
		case tagLine.Match(line):
			return true
		case moveTextLine.Match(line):
			hasMoves = true
		case positionLine.Match(line):
			return named && hasMoves
		}
	}
	return named || hasMoves
}
