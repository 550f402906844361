package xlsx

import (
	"bytes"
	"html"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
)

// tag is an XML tag with the text that follows it.
type tag struct {
	name, attributes []byte // the name has no namespace
	opens, closes    bool   // both are set for <a/>
	text             []byte
}

// tags scans the plain XML of sheets. It is many times faster than encoding/xml,
// and takes the control characters that exporters let through.
func tags(xml []byte) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		_, rest, more := bytes.Cut(xml, []byte{'<'})
		for more {
			var t tag
			inside, after, _ := bytes.Cut(rest, []byte{'>'})
			if data, found := bytes.CutPrefix(after, []byte("<![CDATA[")); found {
				data, after, _ = bytes.Cut(data, []byte("]]>"))
				t.text = bytes.ReplaceAll(data, []byte("&"), []byte("&amp;"))
				_, rest, more = bytes.Cut(after, []byte{'<'})
			} else {
				t.text, rest, more = bytes.Cut(after, []byte{'<'})
			}
			inside, t.closes = bytes.CutPrefix(inside, []byte{'/'})
			t.opens, t.closes = !t.closes, t.closes || bytes.HasSuffix(inside, []byte{'/'})
			start, end := 0, 0
			for ; end < len(inside) && inside[end] > ' ' && inside[end] != '/'; end++ {
				if inside[end] == ':' {
					start = end + 1
				}
			}
			if t.name, t.attributes = inside[start:end], inside[end:]; !yield(t) {
				return
			}
		}
	}
}

// attribute gives the value of an attribute whose name is one letter.
func (t *tag) attribute(name byte) []byte {
	a := t.attributes
	for i := 1; i+2 < len(a); i++ {
		if a[i] == name && a[i-1] <= ' ' && a[i+1] == '=' {
			value, _, _ := bytes.Cut(a[i+3:], a[i+2:i+3])
			return value
		}
	}
	return nil
}

// unescape undoes XML's entities, and the _x000D_ by which Excel writes control characters.
func unescape(raw []byte) string {
	text := strings.ToValidUTF8(html.UnescapeString(string(raw)), "\uFFFD")
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for text != "" {
		var units []uint16
		for len(text) >= 7 && text[:2] == "_x" && text[6] == '_' {
			unit, err := strconv.ParseUint(text[2:6], 16, 16)
			if err != nil {
				break
			}
			units, text = append(units, uint16(unit)), text[7:]
		}
		out.WriteString(string(utf16.Decode(units)))
		plain := len(text)
		if next := strings.Index(text[min(1, plain):], "_x"); next >= 0 {
			plain = next + 1
		}
		out.WriteString(text[:plain])
		text = text[plain:]
	}
	return out.String()
}
