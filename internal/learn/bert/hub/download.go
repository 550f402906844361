package hub

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/firsthop/firsthop/internal/atomicfile"
)

// defaultPatience is how long a server may be silent, unless HF_HUB_DOWNLOAD_TIMEOUT says.
const defaultPatience = 30 * time.Second

// download puts a file in the cache, whole or not at all.
func (m Model) download(ctx context.Context, name string) (string, error) {
	m.Report(fmt.Sprintf("Downloading %s of %s from %s", name, m.Name, endpoint()), 0, 0)
	seconds, _ := strconv.ParseUint(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 31)
	patience := cmp.Or(time.Duration(seconds)*time.Second, defaultPatience)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server was silent for %s", patience)) })
	defer silence.Stop()

	commit, err := m.pin(ctx, name)
	if err != nil {
		return "", err
	}
	response, err := m.ask(ctx, http.MethodGet, commit, name)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	const megabyte = 1 << 20
	path := filepath.Join(m.snapshot(commit), name)
	return path, write(path, func(file io.Writer) error {
		for done := 0; ; done++ {
			if total := int(response.ContentLength / megabyte); total > 0 {
				m.Report("Megabytes of "+name, done, total)
			}
			silence.Reset(patience)
			if _, err := io.CopyN(file, response.Body, megabyte); err == io.EOF { //nolint:errorlint // io.CopyN returns it bare
				return nil
			} else if err != nil {
				return fmt.Errorf("the download broke off: %w", err)
			}
		}
	})
}

func (m Model) ask(ctx context.Context, method, revision, name string) (*http.Response, error) {
	url := fmt.Sprintf("%s/%s/resolve/%s/%s", endpoint(), m.Name, revision, name)
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	if token := token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token) // net/http drops it on a redirect to another domain
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	_ = response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%s answers %s: check the name or, for a private model, HF_TOKEN", url, response.Status)
	}
	return nil, fmt.Errorf("%s answers %s", url, response.Status)
}

// pin returns the cache's commit, or else records the one that the hub names, before or after it
// redirects. Mirrors name it only in answer to HEAD.
func (m Model) pin(ctx context.Context, name string) (string, error) {
	if commit := m.commit(); commit != "" {
		return commit, nil
	}
	response, err := m.ask(ctx, http.MethodHead, "main", name)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	for hop := response; hop != nil; hop = hop.Request.Response {
		commit := hop.Header.Get("X-Repo-Commit")
		if _, err := hex.DecodeString(commit); err == nil && commit != "" {
			return commit, write(m.reference(), func(file io.Writer) error {
				_, err := io.WriteString(file, commit)
				return err
			})
		}
	}
	return "", fmt.Errorf("%s does not answer as a model hub does: it names no commit", endpoint())
}

func write(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return atomicfile.Write(path, fill)
}
