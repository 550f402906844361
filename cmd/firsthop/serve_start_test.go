package main

import (
	"bufio"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
)

func TestOnlyTheFirstStartPrintsAToken(t *testing.T) {
	t.Parallel()
	folder, code := t.TempDir(), ""
	start := func() (token, log string) {
		var stderr strings.Builder
		cmd := exec.Command("firsthop", "serve", "--data", folder, "--listen", "127.0.0.1:0")
		cmd.Env, cmd.Stderr = append(os.Environ(), "FIRSTHOP_ADMIN_TOKEN="), &stderr
		out, err := cmd.StdoutPipe()
		must.Do(t, err)
		must.Do(t, cmd.Start())
		for lines := bufio.NewScanner(out); lines.Scan() && !strings.HasPrefix(lines.Text(), "Listening"); {
			token += regexp.MustCompile(`fh_\w+`).FindString(lines.Text())
			code += regexp.MustCompile(`/signin#\w+`).FindString(lines.Text())
		}
		if runtime.GOOS == "windows" { // which cannot signal one process
			must.Do(t, cmd.Process.Kill())
			_ = cmd.Wait()
		} else {
			must.Do(t, errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()))
		}
		return token, stderr.String()
	}
	token, log := start()
	if again, _ := start(); token == "" || again != "" || strings.Contains(log, token) || !strings.Contains(log, "firsthop import") {
		t.Fatalf("printed %q and then %q, and logged %s", token, again, log)
	}
	if stored, err := os.ReadFile(filepath.Join(folder, store.File)); err != nil || strings.Contains(string(stored), token) {
		t.Errorf("the token is stored as it is, or: %v", err)
	}
	d, err := desk.Open(t.Context(), desk.Options{Location: store.Location{Folder: folder}})
	must.Do(t, err)
	defer d.Close()
	if who, err := d.Authenticate(t.Context(), token); err != nil || who.Role != desk.Admin {
		t.Errorf("the token is %+v: %v", who, err)
	}
	if _, err := d.SignIn(t.Context(), strings.TrimPrefix(code, "/signin#"), time.Minute); err != nil {
		t.Errorf("the link %q does not sign in: %v", code, err)
	}
}

func TestATakenAddressNamesTheFlag(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	out, err := exec.Command("firsthop", "serve", "--data", t.TempDir(), "--listen", other.Listener.Addr().String()).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "choose another address with --listen") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheDemoServesTLSAndHasNoConnections(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(http.NotFoundHandler()) // for its certificate, and a client that trusts it
	defer lender.Close()
	certificate, key := selfSigned(t)
	both := writeFile(t, "tls.pem", "%s%s", certificate, key)
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the demo sent a message") }))
	defer chat.Close()
	file := writeFile(t, "firsthop.yaml", "connections: {slack: {webhook_url: {file: %q}, suggestions: true}}", writeFile(t, "slack", "%s", chat.URL))
	s := serve(t, "firsthop", "serve", "--demo", "--config", file, "--tls-cert", both, "--tls-key", both)
	s.Client = lender.Client()
	var status desk.Status
	must.Do(t, s.Call(t.Context(), "GET /v1/status", nil, &status))
	if !strings.HasPrefix(s.URL, "https://") || status.Model == 0 || status.Open["waiting"] == 0 || status.Decided == 0 {
		t.Errorf("%s has the status %+v", s.URL, status)
	}
	if listed := fetch(t, s, "/v1/connections"); strings.Contains(listed, "slack") {
		t.Errorf("the demo has the connections %s", listed)
	}
	_, err := s.Stop()
	must.Do(t, err)
}
