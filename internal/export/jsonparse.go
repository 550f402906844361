package export

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/firsthop/firsthop/internal/jsontree"
)

// parseJSON refuses what would make a value unsafe to pick apart: bad syntax, another encoding, or deep nesting.
func parseJSON(v value) (jsontree.Value, error) {
	if !utf8.Valid(v.text) {
		return jsontree.Value{}, errEncoding
	}
	if !v.checked {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(v.text), jsontree.Tolerant)
		if _, err := decoder.ReadValue(); err != nil {
			return jsontree.Value{}, explainSyntax(err)
		} else if decoder.InputOffset() < int64(len(v.text)) {
			return jsontree.Value{}, errors.New("broken JSON: more follows the end of the record")
		}
	}
	text := unsafe.String(unsafe.SliceData(v.text), len(v.text)) // a value's bytes are never changed or reused
	root, err := jsontree.Index(text, jsontree.Limits{Depth: maxDepth, Nodes: maxTokens})
	if errors.Is(err, jsontree.ErrTooDeep) {
		return root, errTooDeep
	} else if err != nil {
		return root, errTooFull
	}
	return root, nil
}

func explainSyntax(err error) error {
	for _, known := range [...]error{errTooLong, errBomb} {
		if errors.Is(err, known) {
			return known
		}
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("broken JSON: it ends in the middle of a record")
	case strings.Count(string(syntax.JSONPointer), "/") > maxDepth:
		return errTooDeep
	}
	return fmt.Errorf("broken JSON: %w", syntax.Err)
}
