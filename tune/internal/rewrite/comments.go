package rewrite

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A language is as much as must be known of one: where its comments and strings are.
type language struct{ comment, quoted *regexp.Regexp }

const (
	slashComments = `//.*|/\*(?s:.*?)\*/`
	// A directive other than #define holds no weights, even inside a table.
	directives   = `#[ \t]*(?:if|el|end|undef|include|pragma|error|warning|region|line).*`
	hashComments = `#.*`

	doubleQuotes = `"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"`
	singleQuotes = `'''(?s:.*?)'''|'(?:\\.|[^'\\\n])*'`
	backQuotes   = "`[^`]*`"
	// Where single quotes hold one character, a lone one may be a lifetime or a prime.
	characters = `'(?:\\.|[^'\\\n])'`
)

// languageOf goes by a file's ending. One that it does not know may have comments after // and #.
func languageOf(path string) language {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	isAmong := func(endings string) bool { return slices.Contains(strings.Fields(endings), ending) }
	switch {
	case isAmong("c h cc hh cpp hpp cxx hxx inc inl cu cs java kt scala swift rs zig d odin v"):
		return newLanguage(slashComments+"|"+directives, characters)
	case isAmong("go js mjs cjs ts dart"):
		return newLanguage(slashComments, singleQuotes+"|"+backQuotes)
	case isAmong("py pyx rb cr pl ex exs r toml yaml yml"):
		return newLanguage(hashComments, singleQuotes)
	case isAmong("nim jl"):
		return newLanguage(`#\[(?s:.*?)\]#|#=(?s:.*?)=#|`+hashComments, characters)
	case isAmong("lua"):
		return newLanguage(`--\[\[(?s:.*?)\]\]|--.*`, singleQuotes)
	case isAmong("hs elm adb ads"):
		return newLanguage(`\{-(?s:.*?)-\}|--.*`, characters)
	case isAmong("pas pp dpr lpr"):
		return newLanguage(`//.*|\{[^}]*\}|\(\*(?s:.*?)\*\)`, singleQuotes)
	case isAmong("ml fs"):
		return newLanguage(`//.*|\(\*(?s:.*?)\*\)`, characters)
	case isAmong("f90 f95 f03"):
		return newLanguage(`!.*`, singleQuotes)
	case isAmong("vb bas"):
		return newLanguage(`'.*`, characters)
	case isAmong("ini"):
		return newLanguage(`[;#].*`, characters)
	}
	return newLanguage(slashComments+"|"+hashComments, characters)
}

func newLanguage(comments, otherQuotes string) language {
	return language{
		comment: regexp.MustCompile(`^(?:` + comments + `)`),
		quoted:  regexp.MustCompile(`^(?:` + doubleQuotes + `|` + otherQuotes + `)`),
	}
}
