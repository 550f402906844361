// Package fold gives one spelling to words that people write in many ways.
package fold

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Key keeps a text's letters, digits and "#", in lower case and without accents,
// so that "Créé le" and "CREE_LE" meet.
func Key(text string) string { return string(appendKey(make([]byte, 0, 64), text)) }

// Lookup is table[Key(text)], without allocating for a short text.
func Lookup[V any](table map[string]V, text string) V {
	return table[string(appendKey(make([]byte, 0, 64), text))]
}

func appendKey(key []byte, text string) []byte {
	start := len(key)
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '#':
			key = append(key, c)
		case c >= 'A' && c <= 'Z':
			key = append(key, c-'A'+'a')
		case c >= utf8.RuneSelf:
			return append(key[:start], strings.Map(keep, norm.NFKD.String(text))...)
		}
	}
	return key
}

func keep(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
		return unicode.ToLower(r)
	}
	return -1
}

// Table reads lines of the form "meaning: word, word", and yields each word's key with its meaning.
// An indented line continues the one before, and "//" starts a comment line.
func Table(text string) iter.Seq2[string, string] {
	return func(yield func(key, meaning string) bool) {
		var meaning string
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "//") || strings.TrimSpace(line) == "" {
				continue
			}
			if line[0] != ' ' {
				meaning, line, _ = strings.Cut(line, ":")
			}
			for word := range strings.SplitSeq(line, ",") {
				if key := Key(word); key != "" && !yield(key, meaning) {
					return
				}
			}
		}
	}
}
