package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestDocsLinksResolve(t *testing.T) {
	for _, p := range readPages(t, "*.md", "*/*.md") {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, heading, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = path.Join(path.Dir(p.path), file)
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
				t.Errorf("%s links to %s, which is not there", p.path, link)
			} else if heading != "" && !slices.Contains(readPages(t, target)[0].anchors, heading) {
				t.Errorf("%s links to %s, which has no such heading", p.path, link)
			}
		}
	}
}

// TestDocsNameRealCommands checks the commands and flags that stand in the prose, and in the help's.
func TestDocsNameRealCommands(t *testing.T) {
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	root.InitDefaultHelpFlag()
	pages := manual(t)
	for _, cmd := range withSubcommands(root) {
		help := page{path: cmd.CommandPath() + " --help"}
		for _, quoted := range regexp.MustCompile(`"(firsthop [^"]+)"`).FindAllStringSubmatch(cmd.Long, -1) {
			help.spans = append(help.spans, quoted[1])
		}
		pages = append(pages, help)
	}
	for _, p := range pages {
		for _, span := range p.spans {
			if err := checkMention(root, span); err != nil {
				t.Errorf("%s: `%s`: %v", p.path, span, err)
			}
		}
	}
	for _, wrong := range []string{"firsthop trian", "firsthop models undo", "models undo", "rank --live", "firsthop train FILE --tpo 3", "--tpo N", "bench/absent.py SET"} {
		if checkMention(root, wrong) == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}

func TestDocsListEveryCommand(t *testing.T) {
	listed := readPages(t, "docs/commands.md")[0].spans
	for _, cmd := range newRootCommand().Commands() {
		if !slices.Contains(listed, cmd.Name()) {
			t.Errorf("docs/commands.md lacks %s", cmd.Name())
		}
	}
}

func withSubcommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, subcommand := range cmd.Commands() {
		all = append(all, withSubcommands(subcommand)...)
	}
	return all
}

// checkMention takes "firsthop rank --top N", "rank --top N", "--top N" or a call of one of the repository's scripts. Other text passes.
func checkMention(root *cobra.Command, span string) error {
	words := strings.Fields(regexp.MustCompile(` [|>&].*`).ReplaceAllString(span, ""))
	if len(words) == 0 {
		return nil
	}
	if program := regexp.MustCompile(`^(?:go \w+ )?(\./\w[\w/]*|bench/[\w./]+)`).FindStringSubmatch(span); program != nil && len(words) > 1 {
		_, err := os.Stat(filepath.Join(repository, program[1]))
		return err
	}
	owners := withSubcommands(root)
	if cmd, rest, _ := root.Find(words); words[0] == "firsthop" || cmd != root {
		if words[0] == "firsthop" {
			cmd, rest, _ = root.Find(words[1:])
		}
		if cmd.HasSubCommands() && len(rest) > 0 && regexp.MustCompile(`^[a-z]`).MatchString(rest[0]) {
			return fmt.Errorf("%s has no command %q", cmd.CommandPath(), rest[0])
		}
		owners = []*cobra.Command{cmd}
	} else if !strings.HasPrefix(span, "--") {
		return nil
	}
	for _, flag := range regexp.MustCompile(`--([a-z][a-z-]*)`).FindAllStringSubmatch(strings.Join(words, " "), -1) {
		if flag[1] != "help" && !slices.ContainsFunc(owners, func(cmd *cobra.Command) bool { return cmd.Flag(flag[1]) != nil }) {
			return fmt.Errorf("%s has no flag %s", owners[0].CommandPath(), flag[0])
		}
	}
	return nil
}
