package dates

import (
	_ "embed"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/tracker/fold"
)

//go:embed months.txt
var wordTable string

var words = sync.OnceValue(func() map[string]string { return maps.Collect(fold.Table(wordTable)) })

const maxLength = 80

// parts is a time's numbers, before it is known which is the day.
type parts struct {
	date, clock   [3]int
	dates, clocks int
	monthAt       int // counted from 1; 0 if the month has no name
	longYearFirst bool
	dotted        bool
	nanos         int
	half          string // "am" or "pm"
	offset        time.Duration
}

func split(text string) (p parts, ok bool) {
	if len(text) > maxLength {
		return p, false
	}
	var before rune
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isDigit(r):
			if size, ok = p.readNumber(text, before); !ok {
				return p, false
			}
		case unicode.IsLetter(r):
			if size, ok = p.readWord(text); !ok {
				return p, false
			}
		}
		before, text = r, text[size:]
	}
	return p, p.dates == 3
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// leadingNumber returns the number that text starts with, and how many digits it has.
func leadingNumber(text string) (n, size int) {
	for size < len(text) && isDigit(rune(text[size])) {
		n = 10*n + int(text[size]-'0')
		size++
	}
	return n, size
}

func (p *parts) readNumber(text string, before rune) (size int, ok bool) {
	n, size := leadingNumber(text)
	colon := strings.HasPrefix(text[size:], ":")
	switch {
	case p.clocks >= 2 && (before == '+' || before == '-' && p.dates == 3):
		return p.readOffset(text, before)
	case p.clocks == 3 && (before == '.' || before == ','):
		p.nanos, _ = leadingNumber((text[:size] + "00000000")[:9])
	case size > 4:
		return size, false
	case p.dates == 3 || before == ':' || colon:
		if p.clocks == 3 {
			return size, false
		}
		p.clock[p.clocks] = n
		p.clocks++
	default:
		p.longYearFirst = p.longYearFirst || p.dates == 0 && size == 4
		p.dotted = p.dotted || p.dates == 1 && before == '.'
		p.date[p.dates] = n
		p.dates++
	}
	return size, true
}

func (p *parts) readOffset(text string, sign rune) (size int, ok bool) {
	hours, size := leadingNumber(text)
	minutes := 0
	if size > 2 {
		hours, minutes = hours/100, hours%100
	} else if rest, found := strings.CutPrefix(text[size:], ":"); found {
		var more int
		minutes, more = leadingNumber(rest)
		size += 1 + more
	}
	if p.offset = time.Duration(60*hours+minutes) * time.Minute; sign == '-' {
		p.offset = -p.offset
	}
	return size, size <= 5 && hours <= 14 && minutes < 60
}

func (p *parts) readWord(text string) (size int, ok bool) {
	for _, half := range [...]string{"a.m", "p.m", "a. m", "p. m"} {
		if len(text) >= len(half) && strings.EqualFold(text[:len(half)], half) {
			p.half = fold.Key(half)
			return len(half), true
		}
	}
	if size = strings.IndexFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark) }); size < 0 {
		size = len(text)
	}
	switch meaning := fold.Lookup(words(), text[:size]); {
	case meaning == "" || meaning == "filler":
		return size, meaning != ""
	case meaning == "am" || meaning == "pm":
		p.half = meaning
	case !isDigit(rune(meaning[0])):
		hours, _ := strconv.Atoi(meaning)
		p.offset = time.Duration(hours) * time.Hour
	case p.dates > 1 || p.monthAt > 0:
		return size, false
	default:
		p.date[p.dates], _ = leadingNumber(meaning)
		p.dates++
		p.monthAt = p.dates
	}
	return size, true
}
