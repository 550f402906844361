package vectors

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
)

func TestExtendedVectorsKeepWhatTheHistoryCannotTeach(t *testing.T) {
	// The file holds pairs of synonyms, which the history has only alone.
	corpus := topical(40, 200)
	var vec strings.Builder
	for i, word := range []string{"car", "auto", "lift", "elevator", "flat", "apartment", "tin", "can"} {
		corpus.Documents = append(corpus.Documents, Document{IDs: []int32{int32(len(corpus.Vocabulary))}})
		corpus.Vocabulary = append(corpus.Vocabulary, word)
		fmt.Fprintf(&vec, "%s%s 1%s\n", word, strings.Repeat(" 0.01", i/2), strings.Repeat(" 0", 30-i/2))
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(vec.String()))
	_ = writer.Close()
	path := filepath.Join(t.TempDir(), "words.vec.gz")
	if err := os.WriteFile(path, packed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"word2vec", "fasttext"} {
		table, _ := train(t, corpus, learn.Options{Vectors: name, Extend: path})
		for id := 40; id < table.rows(); id++ {
			if got := nearest(table, table.row(id), id); got != id^1 {
				t.Errorf("%s: %s is nearest to %s", name, corpus.Vocabulary[id], corpus.Vocabulary[got])
			}
		}
	}
}

func TestVecFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	for _, vec := range []string{
		"3 2\nother 1 1\nvpn 3 4\nmail 0 -2\n",
		"vpn 3 4\nmail 0 -2",
		"\ufeff3 2\r\n\r\nVPN 3.0 4e0 \r\nvpn 9 1\r\nmail\t0\t-2\r\n",
	} {
		ids, found, err := readVec(t.Context(), strings.NewReader(vec), []string{"mail", "vpn", "absent"})
		if err != nil || !slices.Equal(ids, []int{1, 0}) || f32.EuclideanDistance(found.values, []float32{0.6, 0.8, 0, -1}) > 1e-6 {
			t.Errorf("%q gives %v, %v, %v", vec, ids, found, err)
		}
	}
}

func TestBadVecFilesNameTheLineAndCause(t *testing.T) {
	for vec, want := range map[string]string{
		"other 1 2\nvpn 1":          "line 2: this word has 1 numbers, and the first had 2",
		"1 2\nvpn \x00\x01\x80\x3f": "line 2: \"\\x00\\x01\\x80?\" is not a number",
		"vpn 1 NaN":                 `line 1: "NaN" is not a number`,
		"vpn,1,2":                   "line 1: a word needs from 1 to 4096 numbers",
		"other 1 2":                 "none of the history's words",
		"":                          "none of the history's words",
	} {
		if _, _, err := readVec(t.Context(), strings.NewReader(vec), []string{"vpn"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", vec, err, want)
		}
	}
}

func FuzzVecFilesGiveWholeRowsOrAnError(f *testing.F) {
	f.Add("2 2\nvpn 1 2\nmail 0 0\n")
	f.Fuzz(func(t *testing.T, vec string) {
		ids, found, err := readVec(t.Context(), strings.NewReader(vec), []string{"vpn", "mail"})
		if err == nil && (len(ids) != found.rows() || !(f32.SumOfSquares(found.values) < 2.1)) {
			t.Fatal(ids, found)
		}
	})
}
