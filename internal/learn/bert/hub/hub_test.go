package hub

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const commit = "0123abcd"

// serve starts a hub with one model and an empty cache, and counts its requests.
func serve(t *testing.T) (cache string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/org/model/resolve/main/config.json":
			if r.Method == http.MethodHead {
				w.Header().Set("X-Repo-Commit", commit)
			}
			http.Redirect(w, r, "/store", http.StatusFound)
		case "/store", "/org/model/resolve/" + commit + "/config.json", "/org/model/resolve/" + commit + "/vocab.txt":
			_, _ = w.Write([]byte(r.Header.Get("Authorization")))
		case "/org/model/resolve/" + commit + "/cut":
			w.Header().Set("Content-Length", "100")
		case "/org/model/resolve/" + commit + "/slow":
			<-r.Context().Done()
		case "/org/private/resolve/main/config.json":
			w.WriteHeader(http.StatusUnauthorized)
		case "/org/portal/resolve/main/config.json":
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	for name, value := range map[string]string{
		"HF_ENDPOINT": server.URL + "/", "HF_HOME": home, "HF_TOKEN": "secret", "HF_HUB_DOWNLOAD_TIMEOUT": "",
		"HF_HUB_CACHE": "", "HUGGINGFACE_HUB_CACHE": "", "HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "",
	} {
		t.Setenv(name, value)
	}
	return filepath.Join(home, "hub", "models--org--model"), requests
}

func TestADownloadIsAnnouncedAndThenCached(t *testing.T) {
	cache, requests := serve(t)
	var told []string
	model := Model{"org/model", func(stage string, _, _ int) { told = append(told, stage) }}
	for round := range 2 {
		requests.Store(0)
		for _, names := range [][]string{{"config.json"}, {"tokenizer.json", "vocab.txt"}} {
			path, err := model.File(t.Context(), names...)
			content, _ := os.ReadFile(path)
			if err != nil || path != filepath.Join(cache, "snapshots", commit, names[len(names)-1]) || string(content) != "Bearer secret" {
				t.Fatalf("got %s with %q, %v", path, content, err)
			}
		}
		if round == 1 && requests.Load() > 0 {
			t.Error("it asked the hub for what the cache holds")
		}
	}
	if !strings.HasPrefix(told[0], "Downloading config.json of org/model from http://127.0.0.1") {
		t.Errorf("it said %q", told)
	}
}

func TestFailuresNameTheirCauseAndLeaveNoFile(t *testing.T) {
	cache, requests := serve(t)
	file := func(model, name string) error {
		_, err := Model{model, func(string, int, int) {}}.File(t.Context(), name)
		return err
	}
	expect := func(model, name, want string) {
		t.Helper()
		if err := file(model, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s of %s gives %v, want %q", name, model, err, want)
		}
	}
	if err := file("org/model", "config.json"); err != nil {
		t.Fatal(err)
	}
	expect("org/model", "cut", "broke off")
	expect("org/private", "config.json", "HF_TOKEN")
	expect("org/portal", "config.json", "names no commit")
	expect("org/none", "config.json", "no such folder")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
	expect("org/model", "slow", "silent for 1s")
	if left, _ := os.ReadDir(filepath.Join(cache, "snapshots", commit)); len(left) != 1 {
		t.Errorf("the cache holds %v", left)
	}

	requests.Store(0)
	expect("../no/folder", "config.json", "neither a folder nor a name")
	expect(t.TempDir(), "config.json", "not in that folder")
	t.Setenv("HF_HUB_OFFLINE", "1")
	if err := file("org/model", "vocab.txt"); !errors.Is(err, fs.ErrNotExist) || requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}
