package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/firsthop/firsthop/ticket"
)

// LineWriter returns a function that writes tickets in firsthop's own format, a batch at a time.
// They are written by hand, as a JSON library would take longer than reading and mapping them does.
func LineWriter(w io.Writer) func([]ticket.Ticket) error {
	var out object
	return func(tickets []ticket.Ticket) error {
		for i := range tickets {
			if out = out.ticket(&tickets[i]); len(out) > blockSize || i == len(tickets)-1 {
				if _, err := w.Write(out); err != nil {
					return err
				}
				out = out[:0]
			}
		}
		return nil
	}
}

// object is JSON text that ends inside an open object.
type object []byte

func (o object) ticket(t *ticket.Ticket) object {
	o = append(o, '{').text("id", t.ID).time("created", t.Created).time("resolved", t.Resolved)
	o = o.text("title", t.Title).text("description", t.Description).text("type", t.Type).text("reporter", t.Reporter)
	if len(t.Fields) > 0 {
		names := make([]string, 0, 16)
		for name := range t.Fields {
			names = append(names, name)
		}
		slices.Sort(names)
		o = append(o.key("fields"), '{')
		for _, name := range names {
			o = append(o.quoted(name), ':').quoted(t.Fields[name])
			o = append(o, ',')
		}
		o[len(o)-1] = '}'
	}
	if o = o.text("status", string(t.Status)); len(t.Route) > 0 {
		o = append(o.key("route"), '[')
		for _, hop := range t.Route {
			o = append(o, '{').key("expert").quoted(hop.Expert).time("at", hop.At).text("note", hop.Note).time("note_at", hop.NoteAt)
			o = append(o, "},"...)
		}
		o[len(o)-1] = ']'
	}
	return append(o.text("resolver", t.Resolver).text("resolution", t.Resolution), "}\n"...)
}

func (o object) key(name string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(append(append(o, '"'), name...), `":`...)
}

func (o object) text(name, value string) object {
	if value == "" {
		return o
	}
	return o.key(name).quoted(value)
}

func (o object) time(name string, value time.Time) object {
	if value.IsZero() {
		return o
	}
	return append(value.AppendFormat(append(o.key(name), '"'), time.RFC3339Nano), '"')
}

// AppendQuoted appends text as a JSON string that is safe to show on a terminal.
func AppendQuoted(json []byte, text string) []byte { return object(json).quoted(text) }

// quoted also escapes the control characters that JSON allows raw, as a terminal would obey them.
func (o object) quoted(text string) object {
	o = append(o, '"')
	for {
		plain := plainPrefix(text)
		if o, text = append(o, text[:plain]...), text[plain:]; text == "" {
			return append(o, '"')
		}
		if run := eastAsianPrefix(text); run > 0 {
			o, text = append(o, text[:run]...), text[run:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		switch text = text[size:]; {
		case r == '\n':
			o = append(o, `\n`...)
		case r == '\t':
			o = append(o, `\t`...)
		case r == '"' || r == '\\':
			o = append(o, '\\', byte(r))
		case unicode.IsControl(r) || r >= 0x61c && r <= 0x2069 && unicode.Is(unicode.Bidi_Control, r):
			o = fmt.Appendf(o, `\u%04x`, r)
		default:
			o = utf8.AppendRune(o, r)
		}
	}
}

// eastAsianPrefix counts the leading bytes that spell U+3000 to U+CFFF, where there is no control character.
func eastAsianPrefix(text string) (size int) {
	for size+2 < len(text) && text[size] >= 0xE3 && text[size] <= 0xEC && text[size+1]&0xC0 == 0x80 && text[size+2]&0xC0 == 0x80 {
		size += 3
	}
	return size
}

// plainPrefix counts the leading bytes that are printable ASCII and need no escape. It tests eight at a time.
func plainPrefix(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
		special := (word - ones*' ') | (word + ones) | word | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)
		if special &= highs; special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] <= '~' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}
