package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/firsthop/firsthop/internal/must"
)

const repository = "../.."

// page is what the tests need of a Markdown file.
type page struct {
	path                  string // from the repository's root
	blocks                []block
	spans, links, anchors []string
}

// block is an example that is set apart from the prose.
type block struct {
	language, text string
	line           int
}

// manual is the README and the pages under docs.
func manual(t *testing.T) []page { return readPages(t, "README.md", "docs/*.md") }

func readPages(t *testing.T, patterns ...string) (pages []page) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page is named %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages = append(pages, parsePage(strings.TrimPrefix(filepath.ToSlash(path), repository+"/"), readFile(t, path)))
		}
	}
	return pages
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must.Do(t, err)
	return content
}

func parsePage(path string, source []byte) page {
	p := page{path: path}
	add := func(language string, lines *text.Segments) {
		p.blocks = append(p.blocks, block{language, string(lines.Value(source)), bytes.Count(source[:lines.At(0).Start], []byte("\n"))})
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	walk(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			add(string(node.Language(source)), node.Lines())
		case *ast.CodeBlock:
			add("", node.Lines())
		case *ast.CodeSpan:
			p.spans = append(p.spans, plainText(node, source))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(plainText(node, source)))
		}
	})
	return p
}

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

func plainText(root ast.Node, source []byte) (plain string) {
	walk(root, func(node ast.Node) {
		if words, ok := node.(*ast.Text); ok {
			plain += string(words.Value(source))
		}
	})
	return strings.Join(strings.Fields(plain), " ")
}

// anchor names a heading as GitHub does.
func anchor(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}
