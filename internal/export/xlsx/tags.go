package xlsx

import (
	"bytes"
	"html"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// tag is an XML tag with the text that follows it.
type tag struct {
	name, attributes []byte // the name has no namespace
	opens, closes    bool   // both are set for <a/>
	text             []byte
}

// tags scans the plain XML of sheets. It is many times faster than encoding/xml,
// and takes the control characters that exporters let through. Each tag overwrites the last.
func tags(xml []byte) iter.Seq[*tag] {
	return func(yield func(*tag) bool) {
		var t tag
		for at := find(xml, 0, '<'); at < len(xml); {
			at++
			if t.opens = at == len(xml) || xml[at] != '/'; !t.opens {
				at++
			}
			name := at
			for ; at < len(xml) && xml[at] > ' ' && xml[at] != '/' && xml[at] != '>'; at++ {
				if xml[at] == ':' {
					name = at + 1
				}
			}
			end := find(xml, at, '>')
			t.name, t.attributes, t.closes = xml[name:at], xml[at:end], !t.opens || xml[end-1] == '/'
			text := min(end+1, len(xml))
			at = find(xml, text, '<')
			if t.text = xml[text:at]; at == text && at+1 < len(xml) && xml[at+1] == '!' {
				if data, found := bytes.CutPrefix(xml[at:], []byte("<![CDATA[")); found {
					data, after, _ := bytes.Cut(data, []byte("]]>"))
					t.text, at = bytes.ReplaceAll(data, []byte("&"), []byte("&amp;")), find(xml, len(xml)-len(after), '<')
				}
			}
			if !yield(&t) {
				return
			}
		}
	}
}

// find gives the length for a byte that does not come. In a sheet it mostly comes at once.
func find(xml []byte, at int, c byte) int {
	if at < len(xml) && xml[at] == c {
		return at
	}
	if i := bytes.IndexByte(xml[at:], c); i >= 0 {
		return at + i
	}
	return len(xml)
}

// attribute gives the value of an attribute whose name is one letter.
func (t *tag) attribute(name byte) []byte {
	a := t.attributes
	for i := 1; i+2 < len(a); i++ {
		if a[i] == name && a[i-1] <= ' ' && a[i+1] == '=' {
			return a[i+3 : find(a, i+3, a[i+2])]
		}
	}
	return nil
}

// unescape undoes XML's entities, and the _x000D_ by which Excel writes control characters.
func unescape(raw []byte) string {
	text := html.UnescapeString(string(raw))
	if !utf8.ValidString(text) { // which is many times faster to find out
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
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
