// Package phrase finds words in text the way a person who searches expects: whatever their letter
// case, their accents and the punctuation between them. Rules, search and forgetting all use it.
package phrase

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a folded word, and the bytes of the text that it came from.
type Word struct {
	Text       string
	Start, End int
}

// All yields the runs of letters and digits. In scripts without spaces, each character is a word.
func All(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		start, unspaced := -1, false
		for i, r := range text {
			mark := r >= utf8.RuneSelf && unicode.IsMark(r)
			inWord := mark && start >= 0 || unicode.IsLetter(r) || unicode.IsDigit(r)
			alone := inWord && !mark && r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			if start >= 0 && !mark && (!inWord || alone || unspaced) {
				if !yield(Word{fold(text[start:i]), start, i}) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start, unspaced = i, alone
			}
		}
		if start >= 0 {
			yield(Word{fold(text[start:]), start, len(text)})
		}
	}
}

// Words lists the folded words of a text.
func Words(text string) []string {
	var words []string
	for word := range All(text) {
		words = append(words, word.Text)
	}
	return words
}

func fold(word string) string {
	word = strings.ToLower(word)
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' { // the combining accents
			return -1
		}
		return r
	}, norm.NFD.String(word))
}
