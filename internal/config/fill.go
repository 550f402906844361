package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These count what each alias stands for, as a few lines can stand for billions of values.
const maxValues, maxText, maxDepth = 1_000_000, 2 * MaxFile, 32

var errTooMany = fmt.Errorf("it holds more than %d values, or %d MiB of text", maxValues, maxText>>20)

// filler puts parsed YAML into Go values. Unlike the library's own way, it goes by the API's JSON
// names, keeps text as it is spelt (007 is not 7), and quotes no value in its errors.
type filler struct{ values, text, depth int }

// selfReader is a type that checks how it is written.
type selfReader interface {
	UnmarshalYAML(decode func(any) error) error
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func at(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("[%d:%d] %w", node.Line, node.Column, err)
}

func expected(node *yaml.Node, what string) error { return at(node, errors.New("this must be "+what)) }

// enter follows an alias, and counts the node. Its caller takes the depth down again.
func (f *filler) enter(node *yaml.Node) (*yaml.Node, error) {
	if node.Alias != nil {
		node = node.Alias
	}
	f.values, f.text, f.depth = f.values+1, f.text+len(node.Value), f.depth+1
	switch {
	case f.values > maxValues || f.text > maxText:
		return nil, errTooMany
	case f.depth > maxDepth:
		return nil, at(node, fmt.Errorf("it is nested more than %d deep", maxDepth))
	}
	return node, nil
}

func (f *filler) fill(node *yaml.Node, v reflect.Value) error {
	node, err := f.enter(node)
	defer func() { f.depth-- }()
	if err != nil || isNull(node) {
		return err
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch own := v.Addr().Interface().(type) {
	case selfReader:
		return at(node, own.UnmarshalYAML(func(plain any) error { return f.fill(node, reflect.ValueOf(plain).Elem()) }))
	case encoding.TextUnmarshaler:
		return at(node, own.UnmarshalText([]byte(node.Value)))
	}
	switch v.Kind() {
	case reflect.Interface:
		return f.anything(node, v)
	case reflect.Struct, reflect.Map:
		return f.mapping(node, v, map[string]bool{})
	case reflect.Slice:
		return f.list(node, v)
	default:
		return scalar(node, v)
	}
}

func (f *filler) anything(node *yaml.Node, v reflect.Value) (err error) {
	switch node.Kind {
	case yaml.MappingNode:
		v.Set(reflect.ValueOf(map[string]any{}))
		return f.mapping(node, v.Elem(), map[string]bool{})
	case yaml.SequenceNode:
		var list []any
		err = f.list(node, reflect.ValueOf(&list).Elem())
		v.Set(reflect.ValueOf(list))
		return err
	default:
		if node.Decode(v.Addr().Interface()) != nil {
			return expected(node, "what its tag says")
		}
		return nil
	}
}

func (f *filler) list(node *yaml.Node, v reflect.Value) (err error) {
	if node.Kind != yaml.SequenceNode {
		return expected(node, "a list, such as [a, b]")
	}
	v.Set(reflect.MakeSlice(v.Type(), len(node.Content), len(node.Content)))
	for i := 0; i < len(node.Content) && err == nil; i++ {
		err = f.fill(node.Content[i], v.Index(i))
	}
	return err
}

// mapping fills a struct or a map. It skips the keys that are given already, by a mapping that merges this one.
func (f *filler) mapping(node *yaml.Node, v reflect.Value, given map[string]bool) (err error) {
	if node.Kind != yaml.MappingNode {
		return expected(node, "keys with their values")
	}
	if v.Kind() == reflect.Map && v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	var merged []*yaml.Node
	own := map[string]bool{}
	for i := 0; i < len(node.Content) && err == nil; i += 2 {
		var name string
		key, value := node.Content[i], node.Content[i+1]
		switch err = f.fill(key, reflect.ValueOf(&name).Elem()); {
		case err != nil:
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case own[name]:
			err = at(key, fmt.Errorf("the key %.40q is repeated", name))
		case !given[name]:
			given[name], err = true, f.entry(key, name, value, v)
		}
		own[name] = true
	}
	for i := 0; i < len(merged) && err == nil; i++ {
		if node, err = f.enter(merged[i]); err == nil {
			err = f.mapping(node, v, given)
		}
		f.depth--
	}
	return err
}

func (f *filler) entry(key *yaml.Node, name string, value *yaml.Node, v reflect.Value) error {
	if v.Kind() == reflect.Map {
		item := reflect.New(v.Type().Elem()).Elem()
		err := f.fill(value, item)
		v.SetMapIndex(reflect.ValueOf(name), item)
		return err
	}
	field := fieldNamed(v, name)
	if !field.IsValid() {
		return at(key, fmt.Errorf("unknown field %.40q", name))
	}
	return f.fill(value, field)
}

func fieldNamed(v reflect.Value, name string) reflect.Value {
	for field, value := range v.Fields() {
		if own, _, _ := strings.Cut(field.Tag.Get("json"), ","); own == name && name != "" {
			return value
		} else if field.Anonymous {
			if inner := fieldNamed(value, name); inner.IsValid() {
				return inner
			}
		}
	}
	return reflect.Value{}
}

func scalar(node *yaml.Node, v reflect.Value) error {
	digits := strings.ReplaceAll(node.Value, "_", "")
	switch {
	case v.Kind() == reflect.String && node.Kind == yaml.ScalarNode:
		v.SetString(node.Value)
	case v.Kind() == reflect.String:
		return expected(node, "text")
	case v.Kind() == reflect.Bool:
		if node.Decode(v.Addr().Interface()) != nil {
			return expected(node, "true or false")
		}
	case v.CanFloat():
		number, err := strconv.ParseFloat(digits, 64)
		if v.SetFloat(number); err != nil {
			return expected(node, "a number")
		}
	default:
		number, err := strconv.ParseUint(digits, 10, 63)
		if v.Set(reflect.ValueOf(number).Convert(v.Type())); err != nil {
			return expected(node, "a whole number, and not negative")
		}
	}
	return nil
}
