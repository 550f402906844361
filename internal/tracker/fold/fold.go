// Package fold gives one spelling to words that people write in many ways.
package fold

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Key keeps a text's letters, digits and "#", in lower case and without accents,
// so that "Créé le" and "CREE_LE" meet.
func Key(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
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
