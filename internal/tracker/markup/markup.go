// Package markup turns the HTML, wiki markup and document trees of tickets into plain text.
package markup

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// Tidy gives one spelling to accents, spaces and line ends, and trims the text.
func Tidy(text string) string {
	text = norm.NFC.String(text)
	for _, swap := range [...][2]string{
		{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u200b", ""}, {"\ufeff", ""}, {"\x00", ""},
	} {
		if strings.Contains(text, swap[0]) {
			text = strings.ReplaceAll(text, swap[0], swap[1])
		}
	}
	return strings.TrimSpace(text)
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
