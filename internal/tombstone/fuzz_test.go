package tombstone_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/internal/tombstone"
)

func FuzzScrub(f *testing.F) {
	f.Add("Zoë Li", "ask ZOE\nli, 王伟", ".")
	f.Fuzz(func(t *testing.T, name, before, after string) {
		spaced := func(text string) string { return " " + strings.Join(phrase.Words(text), " ") + " " }
		if len(phrase.Words(name)) == 0 || strings.Contains(spaced(name), spaced(tombstone.Mark)) {
			return
		}
		text := before + " " + name + " " + after
		got := tombstone.NewSet([]tombstone.Grave{{Stone: tombstone.New(name)}}).Scrub(text)
		if strings.Contains(spaced(got), spaced(name)) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
