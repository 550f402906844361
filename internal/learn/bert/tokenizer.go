package bert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length above which a word is unknown as a whole.
const maxWordRunes = 100

// Vocabulary is a WordPiece vocabulary, with the way to prepare text for it.
type Vocabulary struct {
	Pieces                            []string // by id; those that continue a word start with ##
	Lowercase, StripAccents, SplitHan bool
}

// Piece is one token, and the bytes of the text that it covers.
type Piece struct {
	ID       int32
	From, To int
}

// tokenizer gives the same ids as Hugging Face's BertTokenizer.
type tokenizer struct {
	Vocabulary
	starts, continuations map[string]int32
	longest               int // bytes in a piece
	unknown, first, last  int32
}

func newTokenizer(v Vocabulary) (*tokenizer, error) {
	t := &tokenizer{Vocabulary: v, starts: make(map[string]int32, len(v.Pieces)), continuations: map[string]int32{}}
	for id, piece := range v.Pieces {
		t.longest = max(t.longest, len(piece))
		if rest, continues := strings.CutPrefix(piece, "##"); continues {
			t.continuations[rest] = int32(id)
		} else {
			t.starts[piece] = int32(id)
		}
	}
	for name, id := range map[string]*int32{"[UNK]": &t.unknown, "[CLS]": &t.first, "[SEP]": &t.last} {
		var known bool
		if *id, known = t.starts[name]; !known {
			return nil, fmt.Errorf("%w: its vocabulary lacks [UNK], [CLS] or [SEP]", ErrUnsupported)
		}
	}
	return t, nil
}

// split returns at most limit pieces, [CLS] and [SEP] included.
func (t *tokenizer) split(text string, limit int) []Piece {
	s := splitter{tokenizer: t, pieces: append(make([]Piece, 0, min(limit, len(text)/2+2)), Piece{ID: t.first})}
	for at := 0; at < len(text) && len(s.pieces) < limit; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if name, id := t.special(text[at:]); name != "" {
			size = len(name)
			s.endWord()
			s.pieces = append(s.pieces, Piece{id, at, at + size})
		} else {
			s.read(r, span{at, at + size})
		}
		at += size
	}
	s.endWord()
	return append(s.pieces[:min(len(s.pieces), limit-1)], Piece{ID: t.last})
}

// special finds the name of a special token at the start of text.
func (t *tokenizer) special(text string) (string, int32) {
	if text[0] != '[' {
		return "", 0
	}
	for _, name := range []string{"[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"} {
		if id, known := t.starts[name]; known && strings.HasPrefix(text, name) {
			return name, id
		}
	}
	return "", 0
}

type span struct{ from, to int }

// splitter gathers a text's characters into words, and cuts each into pieces.
type splitter struct {
	*tokenizer
	pieces  []Piece
	word    []byte
	sources []span // in the text, of each byte of word
}

func (s *splitter) read(r rune, source span) {
	switch {
	case r > ' ' && r < unicode.MaxASCII:
		s.add(r, source)
	case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
		s.endWord()
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
	case s.SplitHan && isHan(r):
		s.endWord()
		s.addBare(r, source)
		s.endWord()
	default:
		s.addBare(r, source)
	}
}

// addBare adds a character, without its accents if the vocabulary has none.
func (s *splitter) addBare(r rune, source span) {
	if !s.StripAccents {
		s.add(r, source)
		return
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.Is(unicode.Mn, part) {
			s.add(part, source)
		}
	}
}

func (s *splitter) add(r rune, source span) {
	alone := unicode.IsPunct(r) || r < unicode.MaxASCII && unicode.IsSymbol(r)
	if alone {
		s.endWord()
	}
	switch {
	case len(s.word) > maxWordRunes*utf8.UTFMax: // unknown already
		s.sources[len(s.sources)-1] = source
	case !s.Lowercase:
		s.word = utf8.AppendRune(s.word, r)
	case r == 'İ': // the one letter whose lower case is two characters
		s.word = append(s.word, "i\u0307"...)
	default:
		s.word = utf8.AppendRune(s.word, unicode.ToLower(r))
	}
	for len(s.sources) < len(s.word) {
		s.sources = append(s.sources, source)
	}
	if alone {
		s.endWord()
	}
}

func (s *splitter) endWord() {
	if before := len(s.pieces); len(s.word) > 0 && !s.cut() {
		s.pieces = append(s.pieces[:before], Piece{s.unknown, s.sources[0].from, s.sources[len(s.word)-1].to})
	}
	s.word, s.sources = s.word[:0], s.sources[:0]
}

// cut takes the longest piece that fits, again and again, and reports whether they covered the word.
func (s *splitter) cut() bool {
	if utf8.RuneCount(s.word) > maxWordRunes {
		return false
	}
	for from, among := 0, s.starts; from < len(s.word); among = s.continuations {
		to := min(len(s.word), from+s.longest)
		id, known := among[string(s.word[from:to])]
		for ; !known; id, known = among[string(s.word[from:to])] {
			if to--; to == from {
				return false
			}
		}
		s.pieces = append(s.pieces, Piece{id, s.sources[from].from, s.sources[to-1].to})
		from = to
	}
	return true
}

// isHan has the ranges that Hugging Face's tokenizer has, which are fewer than Unicode's.
func isHan(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x3400 && r <= 0x4DBF || r >= 0xF900 && r <= 0xFAFF ||
		r >= 0x20000 && r <= 0x2A6DF || r >= 0x2A700 && r <= 0x2B81F || r >= 0x2B920 && r <= 0x2CEAF || r >= 0x2F800 && r <= 0x2FA1F
}
