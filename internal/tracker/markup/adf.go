package markup

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// IsADF reports whether a value is a tree in the Atlassian Document Format.
func IsADF(value gjson.Result) bool {
	return value.Get("type").Str == "doc" && value.Get("content").IsArray()
}

// ADF returns the text of such a tree.
func ADF(document gjson.Result) string {
	var out strings.Builder
	writeNode(&out, document)
	return strings.TrimSpace(out.String())
}

func writeNode(out *strings.Builder, node gjson.Result) {
	content := node.Get("content")
	if !content.IsArray() && node.Get("type").Str != "hardBreak" {
		out.WriteString(cmp.Or(node.Get("text").Str, node.Get("attrs.text").Str, node.Get("attrs.url").Str))
		return
	}
	for _, child := range content.Array() {
		writeNode(out, child)
	}
	breakLine(out)
}
