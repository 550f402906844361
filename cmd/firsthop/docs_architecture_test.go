package main

import (
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestDocsArchitectureMatchesTheImports(t *testing.T) {
	const module = "github.com/firsthop/firsthop"
	rows := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]+").FindAllString(string(readFile(t, repository, "docs/architecture.md")), -1) {
		for name := range strings.SplitSeq(cell, ",") {
			rows[path.Join(module, strings.Trim(name, "|` "))] = row
		}
	}
	used := map[string]bool{}
	rowOf := func(name string) int {
		for folder := name; folder != module || name == module; folder = path.Dir(folder) {
			if row, listed := rows[folder]; listed {
				used[folder] = true
				return row
			}
		}
		t.Fatalf("docs/architecture.md has no row for %s", name)
		return 0
	}
	listing := outputOf(t, nil, "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".")
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) && rowOf(names[0]) > rowOf(imported) {
				t.Errorf("%s imports %s, which docs/architecture.md lists above it", names[0], imported)
			}
		}
	}
	for name := range rows {
		if !used[name] {
			t.Errorf("docs/architecture.md lists %s, which the program does not have", name)
		}
	}
}
