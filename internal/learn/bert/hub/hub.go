// Package hub finds the files of a pretrained model: in a folder, in Hugging Face's cache,
// or else on the hub, from where it adds them to that cache.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Model is a pretrained model, by its folder or its name on the hub.
type Model struct {
	Name string
	// Report is told of each download, before it starts and as it goes.
	Report func(stage string, done, total int)
}

// File returns the path of one of the named files: the first that is at hand, or else the first
// that the hub has. If there is none the error is [fs.ErrNotExist].
func (m Model) File(ctx context.Context, names ...string) (string, error) {
	missing := func(where string) error {
		return fmt.Errorf("%s is not %s: %w", strings.Join(names, " or "), where, fs.ErrNotExist)
	}
	if info, err := os.Stat(m.Name); err == nil && info.IsDir() {
		if path, found := firstIn(m.Name, names); found {
			return path, nil
		}
		return "", missing("in that folder")
	}
	if !regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`).MatchString(m.Name) {
		return "", errors.New("it is neither a folder nor a name such as google-bert/bert-base-uncased")
	}
	if commit := m.commit(); commit != "" {
		if path, found := firstIn(m.snapshot(commit), names); found {
			return path, nil
		}
	}
	if isSet("HF_HUB_OFFLINE") || isSet("TRANSFORMERS_OFFLINE") {
		return "", missing("in " + m.cache() + ", and HF_HUB_OFFLINE forbids a download")
	}
	for _, name := range names {
		if path, err := m.download(ctx, name); !errors.Is(err, fs.ErrNotExist) {
			return path, err
		}
	}
	return "", missing("under that name at " + endpoint() + ", and there is no such folder")
}

func firstIn(folder string, names []string) (string, bool) {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name), true
		}
	}
	return "", false
}

func (m Model) cache() string {
	root := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(home(), "hub"))
	return filepath.Join(root, "models--"+strings.ReplaceAll(m.Name, "/", "--"))
}

func (m Model) snapshot(commit string) string { return filepath.Join(m.cache(), "snapshots", commit) }

func (m Model) reference() string { return filepath.Join(m.cache(), "refs", "main") }

// commit is the version that the cache holds, if any. Further files come from the same one.
func (m Model) commit() string { return firstLine(m.reference()) }

func home() string {
	user, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(user, ".cache")), "huggingface"))
}

func endpoint() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

func token() string {
	return cmp.Or(os.Getenv("HF_TOKEN"), firstLine(cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(home(), "token"))))
}

func isSet(variable string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv(variable)))
}

// firstLine is empty if the file cannot be read.
func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}
