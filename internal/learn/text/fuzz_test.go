package text_test

import (
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/text"
)

func FuzzWords(f *testing.F) {
	f.Add("On Monday, Ana wrote:\n> the db-01 isn't up, quickly 12/3 无法打印\n-- \nAna")
	f.Fuzz(func(t *testing.T, s string) {
		words := text.Words(5, s, text.Truncate(s, len(s)/2))
		if len(words) > 5 || slices.Contains(slices.Concat(words, text.Keywords(text.Clean(s))), "") {
			t.Errorf("%q gives %q", s, words)
		}
	})
}
