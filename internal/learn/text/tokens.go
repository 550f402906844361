// Package text turns what people and monitors write into words: [Clean] removes what surrounds
// the message, [Tokens] cuts it up, and [Words] does both and drops the stop words.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxBytes is how much of a text is read. A ticket's subject shows long before that.
	MaxBytes = 32 << 10
	// maxWordBytes is above any name. Longer runs are encoded data.
	maxWordBytes = 80
)

// Token is one word of a text.
type Token struct {
	// Word is in lower case and Unicode's compatibility form.
	Word string
	// Spelling is the word as written.
	Spelling string
	// Start is where Spelling begins in the text, in bytes.
	Start int
	// First marks the first word of a sentence or line.
	First bool
	// Unspaced marks a character, or a pair of them, of a script written without spaces.
	Unspaced bool
}

// Tokens yields the words of s in order. A single "_", "-" or "." between letters or digits joins
// them, so Job_593, ORA-00600 and db-01.example.com pass whole. Scripts without spaces give each
// character, preceded by its pair with the one before. The strings may share memory with s.
func Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := Truncate(s, MaxBytes)
		first, pairFrom := true, -1
		var words folder
		for at := 0; at < len(s); {
			if s[at] == ' ' {
				at, pairFrom = at+1, -1
				continue
			}
			kind, size := classAt(s, at)
			end := at + size
			switch kind {
			case lower, upper, other:
				end, kind = wordEnd(s, at)
				if word := s[at:end]; len(word) <= maxWordBytes && !yield(Token{Word: words.fold(word, kind), Spelling: word, Start: at, First: first}) {
					return
				}
				first, pairFrom = false, -1
			case unspaced:
				end = marksEnd(s, end)
				if pairFrom >= 0 && !yield(unspacedToken(s, pairFrom, end, false)) || !yield(unspacedToken(s, at, end, first)) {
					return
				}
				first, pairFrom = false, at
			default:
				first, pairFrom = first || kind == stop, -1
			}
			at = end
		}
	}
}

// Fold gives the form in which words are compared.
func Fold(word string) string { return strings.ToLower(norm.NFKC.String(word)) }

// folder folds words with one allocation for many.
type folder struct{ room []byte }

// fold is [Fold] for a word whose highest class is known.
func (f *folder) fold(word string, highest class) string {
	switch {
	case highest == lower:
		return word
	case highest != upper:
		return Fold(word)
	case len(f.room) < len(word):
		f.room = make([]byte, 2*maxWordBytes)
	}
	folded := f.room[:len(word)]
	f.room = f.room[len(word):]
	for i := range folded {
		folded[i] = lowered[word[i]]
	}
	return unsafe.String(&folded[0], len(folded)) // nothing writes there again
}

var lowered = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = byte(unicode.ToLower(rune(c)))
	}
	return table
}()

// Truncate cuts s to at most size bytes, between characters.
func Truncate(s string, size int) string {
	if len(s) <= size {
		return s
	}
	for size > 0 && !utf8.RuneStart(s[size]) {
		size--
	}
	return s[:size]
}

func unspacedToken(s string, from, to int, first bool) Token {
	spelling := s[from:to]
	return Token{Word: norm.NFKC.String(spelling), Spelling: spelling, Start: from, First: first, Unspaced: true}
}

// wordEnd finds the end of the word that starts at from, and the highest class of its characters.
func wordEnd(s string, from int) (end int, highest class) {
	for end = from; end < len(s); {
		if kind := asciiClasses[s[end]]; kind >= lower {
			end, highest = end+1, max(highest, kind)
			continue
		}
		if s[end] == ' ' {
			break
		}
		kind, size := classAt(s, end)
		if kind == other || kind == mark {
			highest = other
		} else if !joins(s, end) {
			break
		}
		end += size
	}
	return end, highest
}

func joins(s string, at int) bool {
	if c := s[at]; c != '_' && c != '-' && c != '.' || at+1 == len(s) {
		return false
	}
	kind, _ := classAt(s, at+1)
	return kind == lower || kind == upper || kind == other
}

// marksEnd passes the combining marks that belong to the character before them.
func marksEnd(s string, at int) int {
	for limit := min(len(s), at+maxWordBytes/4); at < limit; {
		kind, size := classAt(s, at)
		if kind != mark {
			break
		}
		at += size
	}
	return at
}

type class uint8

const (
	gap      class = iota
	stop           // ends a sentence
	lower          // a to z, 0 to 9
	upper          // A to Z
	other          // any other letter or digit of a script with spaces
	mark           // combines with the character before it
	unspaced       // a letter of a script without spaces
)

var asciiClasses = func() (classes [256]class) {
	for kind, members := range []string{
		stop: ".!?\n", lower: "abcdefghijklmnopqrstuvwxyz0123456789", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	} {
		for _, c := range members {
			classes[c] = class(kind)
		}
	}
	return classes
}()

func classAt(s string, at int) (class, int) {
	if c := s[at]; c < utf8.RuneSelf {
		return asciiClasses[c], 1
	}
	return wideClass(s[at:])
}

func wideClass(s string) (class, int) {
	const firstUnspaced = 0x0E00 // Thai
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case unicode.IsLetter(r):
		if r >= firstUnspaced && (r == 'ー' || r == 'ｰ' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)) {
			return unspaced, size
		}
		return other, size
	case unicode.IsDigit(r):
		return other, size
	case unicode.IsMark(r):
		return mark, size
	case unicode.Is(unicode.Sentence_Terminal, r):
		return stop, size
	}
	return gap, size
}
