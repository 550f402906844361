package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// runElsewhere lists the examples that cannot run here: how each one starts, the script or
// test that does run it, and the words with which it does so there.
var runElsewhere = []struct{ starts, file, words string }{
	{"go test ./...", ".ci/run", "go test ./..."},
	{"packaging/release", ".ci/run", "packaging/release"},
	{"sha256sum --check", "packaging/check", "sha256sum --check --ignore-missing"},
	{"tar -xzf", "packaging/check", "tar -xzf"},
	{"sudo apt install", "packaging/check", "--install"},
	{"sudo -u firsthop", "packaging/check", "import -"},
	{"docker compose", "cmd/firsthop/replicas_test.go", "compose.yaml"},
	{"docker ", "packaging/check", "Dockerfile"},
	{"FIRSTHOP_TEST_HISTORY=", "internal/connect/import_test.go", "FIRSTHOP_TEST_HISTORY"},
}

func runsElsewhere(example string) bool {
	for _, entry := range runElsewhere {
		if strings.HasPrefix(example, entry.starts) {
			return true
		}
	}
	return false
}

// TestDocsExamples follows each page from top to bottom, in a folder of its own that holds the files
// which its examples name. Run one page with -run TestDocsExamples/NAME.md.
func TestDocsExamples(t *testing.T) {
	files := readersFiles(t)
	for _, p := range slices.Concat(manual(t), helpPages(newRootCommand())) {
		if len(p.blocks) == 0 {
			continue
		}
		t.Run(path.Base(p.path), func(t *testing.T) {
			t.Parallel()
			r := newReader(t, files, p.path != "README.md")
			for _, b := range p.blocks {
				t.Run(fmt.Sprint("line_", b.line), func(t *testing.T) {
					if err := r.follow(t, b); err != nil {
						t.Fatalf("%s:%d: %v\n%s", p.path, b.line, err, &r.output)
					}
				})
			}
		})
	}
}

// helpPages gives the examples in --help, as a page for each command.
func helpPages(cmd *cobra.Command) (pages []page) {
	if cmd.Example != "" {
		pages = append(pages, page{path: cmd.CommandPath(), blocks: []block{{language: "sh", text: cmd.Example}}})
	}
	if _, file, found := strings.Cut(cmd.Long, "For example:\n\n"); found {
		pages[0].blocks = append(pages[0].blocks, block{language: "yaml", text: "# " + cmd.CommandPath() + " example.yaml\n" + file})
	}
	for _, subcommand := range cmd.Commands() {
		pages = append(pages, helpPages(subcommand)...)
	}
	return pages
}

func TestDocsExamplesThatRunElsewhere(t *testing.T) {
	var examples strings.Builder
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			examples.WriteString("\n" + b.text)
		}
	}
	for _, entry := range runElsewhere {
		if !strings.Contains(examples.String(), "\n"+entry.starts) {
			t.Errorf("no example starts with %q: take it out of runElsewhere", entry.starts)
		}
		if !strings.Contains(string(readFile(t, repository, entry.file)), entry.words) {
			t.Errorf("%s no longer runs %q, as it lacks %q", entry.file, entry.starts, entry.words)
		}
	}
}

func TestDocsExamplesFailWhenWrong(t *testing.T) {
	r := newReader(t, t.TempDir(), false)
	for example, want := range map[string]string{
		"```sh\nfirsthop sample --tikets 5\n```":            "exit status 2",
		"```sh\nfirsthop inspect absent.csv || true\n```":   "exit status 1",
		"```sh\nfirsthop-installer --yes\n```":              "nothing runs",
		"```sh\nfirsthop inspect " + t.TempDir() + "\n```":  "nothing runs",
		"```sh\necho > " + t.TempDir() + "/written\n```":    "nothing runs",
		"```\nfirsthop demo\n```":                           "nothing runs",
		"```text\nfirsthop demo\n```":                       "nothing runs",
		"    firsthop demo\n":                               "nothing runs",
		"```yaml\nlisen: 127.0.0.1:8080\n```":               "exit status 1",
		"```json\n{\"id\": \"1\", \"titel\": \"VPN\"}\n```": "titel",
		"```go\nmodel := firsthop.Teach(history)\n```":      "example_test.go lacks",
		"```sh\ngo run ./cmd/firsthop serve --no-demo\n```": "did not start",
	} {
		if err := r.follow(t, parsePage("", []byte(example)).blocks[0]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", example, err, want)
		}
	}
}
