package jsontree

import (
	"iter"
	"strconv"
	"strings"
)

// Value is a place in a text. The zero Value is one that does not exist, and answers every question with nothing.
type Value struct {
	tree *tree
	at   int32
}

// Exists reports whether the value was found, though it may be null.
func (v Value) Exists() bool { return v.tree != nil }

// Raw is the value as it is written.
func (v Value) Raw() string {
	if v.tree == nil {
		return ""
	}
	n := &v.tree.nodes[v.at]
	return v.tree.text[n.from:n.to]
}

func (v Value) first() byte {
	if v.tree == nil {
		return 'n'
	}
	return v.tree.nodes[v.at].first
}

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsText reports whether the value is a string.
func (v Value) IsText() bool { return v.first() == '"' }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.first() >= '-' && v.first() <= '9' }

// IsNull reports whether the value is null or missing.
func (v Value) IsNull() bool { return v.first() == 'n' }

// Text is a string's text, and empty for any other value.
func (v Value) Text() string {
	if !v.IsText() {
		return ""
	}
	quoted := v.Raw()
	if v.tree.nodes[v.at].escaped {
		return unquote(quoted)
	}
	return quoted[1 : len(quoted)-1]
}

// String spells a string, a number or a truth value, and is empty for any other. A number has no exponent.
func (v Value) String() string {
	switch raw := v.Raw(); {
	case v.IsText() || v.IsNull() || v.IsObject() || v.IsArray():
		return v.Text()
	case v.IsNumber() && strings.ContainsAny(raw, ".eE"):
		number, _ := strconv.ParseFloat(raw, 64) // too large a one is infinite
		return strconv.FormatFloat(number, 'f', -1, 64)
	default:
		return raw
	}
}

// Int is a whole number, which may be written as a string, or else 0.
func (v Value) Int() int64 {
	number, _ := strconv.ParseInt(v.String(), 10, 64)
	return number
}

// Bool reports whether the value is true, which may be written as a string.
func (v Value) Bool() bool { return v.String() == "true" }

// Get follows keys that are joined by dots. Of repeated keys the first counts.
func (v Value) Get(path string) Value {
	from := 0
	for at := range len(path) {
		if path[at] == '.' {
			v, from = v.member(path[from:at]), at+1
		}
	}
	return v.member(path[from:])
}

func (v Value) member(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes, text := v.tree.nodes, v.tree.text
	for at, end := v.at+1, nodes[v.at].next; at < end; at = nodes[at+1].next {
		if n := &nodes[at]; n.escaped && unquote(text[n.from:n.to]) == key || !n.escaped && text[n.from+1:n.to-1] == key {
			return Value{v.tree, at + 1}
		}
	}
	return Value{}
}

// All yields an object's members with their keys, or an array's items with empty ones.
func (v Value) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.tree == nil {
			return
		}
		nodes, keyed := v.tree.nodes, v.IsObject()
		for at := v.at + 1; at < nodes[v.at].next; at = nodes[at].next {
			var key string
			if keyed {
				key, at = Value{v.tree, at}.Text(), at+1
			}
			if !yield(key, Value{v.tree, at}) {
				return
			}
		}
	}
}

// Array lists an array's items, and nothing for any other value.
func (v Value) Array() (items []Value) {
	if !v.IsArray() {
		return nil
	}
	for _, item := range v.All() {
		items = append(items, item)
	}
	return items
}

// First is an array's first item.
func (v Value) First() Value {
	if !v.IsArray() || v.tree.nodes[v.at].next == v.at+1 {
		return Value{}
	}
	return Value{v.tree, v.at + 1}
}
