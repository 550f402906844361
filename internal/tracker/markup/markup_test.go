package markup

import (
	"testing"

	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/firsthop/firsthop/internal/jsontree"
)

func TestPlainText(t *testing.T) {
	adf := func(text string) string { return ADF(jsontree.Parse([]byte(text))) }
	for _, c := range []struct {
		read       func(string) string
		text, want string
	}{
		{Tidy, " cafe\u0301\u00a0au\r\nlait\u200b ", "café au\nlait"},
		{Tidy, "a long line of ASCII\rand another", "a long line of ASCII\nand another"},
		{HTML, "<div>VPN &amp; <b>mail</b><br>down<style>p{}</style></div>", "VPN & mail\ndown"},
		{HTML, "&lt;p&gt;No toner&lt;/p&gt;", "No toner"},
		{HTML, "<input> loses focus in a <div>", "<input> loses focus in a <div>"},
		{Wiki, "h2. Steps\n*Open* {color:red}the{color} [page|https://x.example] !shot.png|width=3!", "Steps\nOpen the page https://x.example"},
		{Wiki, "{code:go}a[0] = b * c * d{code} [~kim][~accountid:5b:1] {{ls *.go}}", "a[0] = b * c * d  @kim ls *.go"},
		{Wiki, "help! it broke! if (a || b) {x}", "help! it broke! if (a || b) {x}"},
		{adf, `{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"Ask "},
			{"type":"mention","attrs":{"text":"@Kim"}},{"type":"hardBreak"},{"type":"inlineCard","attrs":{"url":"https://x.example"}}]},
			{"type":"paragraph","content":[{"type":"text","text":"Thanks"}]}]}`, "Ask @Kim\nhttps://x.example\nThanks"},
	} {
		if got := c.read(c.text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add("h1. *a* {code}[b|http://c]{code} !d.png! ||e|| <p>f</p>")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Wiki(HTML(Tidy(text))); utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q became %q, which is not UTF-8", text, got)
		}
	})
}

func TestTextThatSkipsNFCHasNoUseForIt(t *testing.T) {
	for r := range rune(0x10000) {
		if text := string(r); !mayCompose(text) && (!norm.NFC.IsNormalString(text) || !norm.NFC.PropertiesString(text).BoundaryBefore()) {
			t.Errorf("%U may change or join the character before it", r)
		}
	}
}
