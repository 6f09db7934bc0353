package tomlfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// plainText turns a file as an editor saved it into UTF-8 with LF line ends.
func plainText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarkedEncoding(data).NewDecoder()), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("not a text file")
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
}

// unmarkedEncoding is the encoding of a file with no BOM. TOML starts with an
// ASCII character, which UTF-16 pairs with a zero byte. Decoding UTF-8 replaces
// the bytes of older code pages, so they do no harm in a comment.
func unmarkedEncoding(data []byte) encoding.Encoding {
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return unicode.UTF8
	}
}

// withPlainSpaces replaces the no-break spaces of text pasted from a web page.
// They may be meant inside a string, so it is only for text that does not parse.
func withPlainSpaces(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
}
