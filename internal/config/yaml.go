package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxFile is the most bytes in a configuration, a roster, rules or a calendar.
const MaxFile = 8 << 20

var errEmpty = errors.New("it holds no settings; {} stands for none")

// ReadAll reads a file of up to [MaxFile] bytes.
func ReadAll(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, MaxFile+1))
	if len(text) > MaxFile {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFile>>20)
	}
	return text, err
}

// Decode reads YAML or JSON into v, by its JSON names. Its errors give a line, and quote no value of
// the wrong kind, which may be a secret.
func Decode(file io.Reader, v any) error {
	text, err := ReadAll(file)
	if err != nil {
		return err
	}
	// A parsed value takes some 200 bytes, so they are counted first: each but the last ends with one of these.
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("\n")) > maxValues {
		return errTooMany
	}
	var first, second yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(text))
	if err = documents.Decode(&first); err == nil {
		err = documents.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return errors.New(strings.TrimPrefix(err.Error(), "yaml: ") + likelyCause(text))
	case !second.IsZero() && !isNull(second.Content[0]):
		return errors.New("it holds a second document after ---")
	case first.IsZero() || isNull(first.Content[0]):
		return errEmpty
	}
	return new(filler).fill(first.Content[0], reflect.ValueOf(v).Elem())
}

// likelyCause names what pasting brings into a file, and the parser's own words leave unclear.
func likelyCause(text []byte) string {
	for _, slip := range [][2]string{{"```", "take out the ``` lines"}, {"\n\t", "indent with spaces, not tabs"}, {"\u00a0", "replace the no-break spaces"}} {
		if bytes.Contains(text, []byte(slip[0])) {
			return "; " + slip[1]
		}
	}
	return ""
}

// Encode writes v as YAML that [Decode] reads.
func Encode(v any) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	values := json.NewDecoder(bytes.NewReader(text))
	values.UseNumber()
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(nextNode(values)), encoder.Close())
	return file.Bytes(), err
}

// nextNode reads a value of valid JSON, and keeps the order of its keys.
func nextNode(values *json.Decoder) *yaml.Node {
	token, _ := values.Token()
	switch token := token.(type) {
	case json.Delim:
		node := &yaml.Node{Kind: map[json.Delim]yaml.Kind{'{': yaml.MappingNode, '[': yaml.SequenceNode}[token]}
		for values.More() {
			node.Content = append(node.Content, nextNode(values))
		}
		_, _ = values.Token() // the closing bracket
		return node
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token}
		if strings.Contains(token, "\n") || token == "<<" {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
}
