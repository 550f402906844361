// Package markup turns the HTML, wiki markup and document trees of tickets into plain text.
package markup

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// Tidy gives one spelling to accents, spaces and line ends, and trims the text.
func Tidy(text string) string {
	if isPlain(text) {
		return strings.TrimSpace(text)
	}
	if mayCompose(text) {
		text = norm.NFC.String(text)
	}
	for _, swap := range [...][2]string{
		{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u200b", ""}, {"\ufeff", ""}, {"\x00", ""},
	} {
		if strings.Contains(text, swap[0]) {
			text = strings.ReplaceAll(text, swap[0], swap[1])
		}
	}
	return strings.TrimSpace(text)
}

// mayCompose is false for text in Latin letters, Han characters and their punctuation,
// which NFC leaves alone, and takes several times as long to find that out.
func mayCompose(text string) bool {
	for _, r := range text {
		if r >= 0x300 && (r < 0x4E00 || r > 0x9FFF) && (r < 0x3000 || r > 0x3029) && (r < 0xFF00 || r > 0xFF5E) && (r < 0x2010 || r > 0x2027) {
			return true
		}
	}
	return false
}

// isPlain reports whether text is ASCII without a carriage return or a NUL, as most is. It tests eight bytes at a time.
func isPlain(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var odd uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		odd |= word | (word - ones) | ((word ^ ones*'\r') - ones)
	}
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || c == '\r' || c == 0 {
			return false
		}
	}
	return odd&highs == 0
}

// HTML returns the text of a value that an HTML editor wrote. Any other value is left alone,
// as a ticket may well quote tags.
func HTML(text string) string {
	if strings.HasPrefix(text, "&lt;p&gt;") || strings.HasPrefix(text, "&#60;p&#62;") { // GLPI escapes its HTML
		text = html.UnescapeString(text)
	}
	if !strings.HasPrefix(text, "<") || !strings.HasSuffix(text, ">") {
		return text
	}
	tokens := html.NewTokenizer(strings.NewReader(text))
	var out strings.Builder
	for first, hidden := true, false; ; first = false {
		kind := tokens.Next()
		name, _ := tokens.TagName()
		tag := atom.Lookup(name)
		switch {
		case first && kind != html.DoctypeToken && !breaksLine(tag) && tag != atom.Span:
			return text
		case kind == html.ErrorToken:
			return Tidy(out.String())
		case tag == atom.Style || tag == atom.Script:
			hidden = kind == html.StartTagToken
		case kind == html.TextToken && !hidden:
			out.Write(tokens.Text())
		case breaksLine(tag):
			breakLine(&out)
		}
	}
}

func breaksLine(tag atom.Atom) bool {
	switch tag {
	case atom.Html, atom.Body, atom.P, atom.Div, atom.Br, atom.Ul, atom.Ol, atom.Li, atom.Table, atom.Tr, atom.Td,
		atom.Th, atom.Pre, atom.Blockquote, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return false
	}
}

func breakLine(out *strings.Builder) {
	if !strings.HasSuffix(out.String(), "\n") {
		out.WriteByte('\n')
	}
}
