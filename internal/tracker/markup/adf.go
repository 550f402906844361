package markup

import (
	"cmp"
	"strings"

	"github.com/firsthop/firsthop/internal/jsontree"
)

// IsADF reports whether a value is a tree in the Atlassian Document Format.
func IsADF(value jsontree.Value) bool {
	return value.Get("type").Text() == "doc" && value.Get("content").IsArray()
}

// ADF returns the text of such a tree.
func ADF(document jsontree.Value) string {
	var out strings.Builder
	writeNode(&out, document)
	return strings.TrimSpace(out.String())
}

func writeNode(out *strings.Builder, node jsontree.Value) {
	content := node.Get("content")
	if !content.IsArray() && node.Get("type").Text() != "hardBreak" {
		out.WriteString(cmp.Or(node.Get("text").Text(), node.Get("attrs.text").Text(), node.Get("attrs.url").Text()))
		return
	}
	for _, child := range content.Array() {
		writeNode(out, child)
	}
	breakLine(out)
}
