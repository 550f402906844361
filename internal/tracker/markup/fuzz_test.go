package markup_test

import (
	"testing"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker/markup"
)

func FuzzADF(f *testing.F) {
	f.Add(`{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"a"},{"type":"hardBreak"},{"type":"mention","attrs":{"text":"github.com/firsthop/firsthopb"}}]}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		if got := markup.ADF(jsontree.Parse([]byte(document))); utf8.ValidString(document) && !utf8.ValidString(got) {
			t.Errorf("%q became %q, which is not UTF-8", document, got)
		}
	})
}
