// Package jsontree picks values out of JSON whose shape is not known beforehand. It notes once where
// each value lies, so that a look-up skips the others without reading them again.
package jsontree

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
)

// Limits bound a text's nesting, and its count of keys and values.
type Limits struct{ Depth, Nodes int }

// The causes for which [Index] refuses a text.
var (
	ErrTooDeep = errors.New("the JSON is nested too deeply")
	ErrTooFull = errors.New("the JSON has too many keys and values")
)

// Tolerant lets through what is left for the caller to judge: text that is not UTF-8, and repeated keys.
var Tolerant = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

type tree struct {
	text  string
	nodes []node // keys and values, in the text's order
}

type node struct {
	from, to int32 // in the text
	next     int32 // the node after all that this one holds
	first    byte  // of its text, which tells its kind
	escaped  bool
}

// Parse gives the zero Value for a text that is not JSON, or is nested beyond reason.
func Parse(text []byte) Value {
	if !jsontext.Value(text).IsValid(Tolerant) {
		return Value{}
	}
	root, _ := Index(string(text), Limits{Depth: 200, Nodes: math.MaxInt32})
	return root
}

// Index takes a text that is known to be valid.
func Index(text string, limits Limits) (Value, error) {
	if len(text) > math.MaxInt32 {
		return Value{}, ErrTooFull
	}
	t := trees.Get().(*tree)
	const bytesPerNode = 8 // or more, as a rule, so the list seldom has to grow
	nodes, open := slices.Grow(t.nodes[:0], min(len(text)/bytesPerNode, limits.Nodes)), make([]int32, 0, 16)
	backslash := -1 // the next one
	for at := 0; at < len(text); {
		from, escaped := at, false
		switch text[at] {
		case ' ', '\t', '\n', '\r', ',', ':':
			at++
			continue
		case '}', ']':
			at++
			closed := &nodes[open[len(open)-1]]
			closed.to, closed.next, open = int32(at), int32(len(nodes)), open[:len(open)-1]
			continue
		case '{', '[':
			if at, open = at+1, append(open, int32(len(nodes))); len(open) > limits.Depth {
				return Value{}, ErrTooDeep
			}
		case '"':
			if backslash < at {
				backslash = find(text, at, '\\')
			}
			at = closingQuote(text, at) + 1
			escaped = backslash < at
		default:
			for at < len(text) && text[at] > ' ' && text[at] != ',' && text[at] != '}' && text[at] != ']' {
				at++
			}
		}
		if nodes = append(nodes, node{int32(from), int32(at), int32(len(nodes) + 1), text[from], escaped}); len(nodes) > limits.Nodes {
			return Value{}, ErrTooFull
		}
	}
	t.text, t.nodes = text, nodes
	return Value{t, 0}, nil
}

var trees = sync.Pool{New: func() any { return new(tree) }}

// Release lets a later text reuse the index. No Value of this one may be used any more, but its strings may.
func (v Value) Release() {
	v.tree.text = ""
	trees.Put(v.tree)
}

// find gives the text's length for a byte that does not come.
func find(text string, from int, c byte) int {
	if i := strings.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}

// closingQuote is the next one that follows an even number of backslashes.
func closingQuote(text string, at int) int {
	for {
		at = find(text, at+1, '"')
		plain := at - 1
		for text[plain] == '\\' {
			plain--
		}
		if (at-plain)%2 == 1 {
			return at
		}
	}
}

// unquote copies the stretches between the common escapes whole, and leaves the others to the library.
func unquote(quoted string) string {
	var out strings.Builder
	out.Grow(len(quoted))
	for rest := quoted[1 : len(quoted)-1]; ; rest = rest[2:] {
		plain := find(rest, 0, '\\')
		if out.WriteString(rest[:plain]); plain == len(rest) {
			return out.String()
		}
		rest = rest[plain:]
		common := strings.IndexByte(`nrt"\/`, rest[1])
		if common < 0 {
			whole, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // it replaces what is not Unicode
			return string(whole)
		}
		out.WriteByte("\n\r\t\"\\/"[common])
	}
}
