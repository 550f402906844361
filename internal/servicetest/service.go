// Package servicetest drives a real firsthop process over HTTP, for tests and benchmarks alike.
package servicetest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Token is the administrator's token of every service started here.
const Token = "servicetest-token"

// Service is a running server on a port of its own on loopback.
type Service struct {
	URL    string
	Client *http.Client
	// Started is how long it took until it listened.
	Started time.Duration
	Process *os.Process
	cmd     *exec.Cmd
	log     bytes.Buffer
}

// Start runs a command that takes --listen, and waits until it prints where it is listening.
func Start(ctx context.Context, command ...string) (*Service, error) {
	s := &Service{Client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}}
	s.cmd = exec.CommandContext(ctx, command[0], append(slices.Clone(command[1:]), "--listen", "127.0.0.1:0")...)
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), "FIRSTHOP_ADMIN_TOKEN="+Token, "FIRSTHOP_DATABASE="), &s.log
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	began := time.Now()
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			s.URL, s.Started, s.Process = url, time.Since(began), s.cmd.Process
			return s, nil
		}
	}
	return nil, errors.Join(s.cmd.Wait(), fmt.Errorf("the service did not start: %s", &s.log))
}

// Kill ends the process as kill -9 does.
func (s *Service) Kill() {
	_ = s.Process.Kill() // it may have ended already
	_ = s.cmd.Wait()     // which reports the kill
	s.Client.CloseIdleConnections()
}

// Stop asks the process to end, and returns its log. It fails unless the process ends cleanly.
func (s *Service) Stop() (log string, err error) {
	if runtime.GOOS == "windows" { // which cannot signal one process
		s.Kill()
		return s.log.String(), nil
	}
	s.Client.CloseIdleConnections()
	if err = errors.Join(s.Process.Signal(syscall.SIGTERM), s.cmd.Wait()); err != nil {
		err = fmt.Errorf("%w: %s", err, &s.log)
	}
	return s.log.String(), err
}

// StatusError is an answer other than a success.
type StatusError struct {
	Status     int
	RetryAfter string
	Body       string
}

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %s", e.Status, e.Body) }

// Call sends a request such as "POST /v1/rank" as the administrator, and decodes the answer into
// out. Bytes go either way as they are, and all else as JSON. Either may be nil.
func (s *Service) Call(ctx context.Context, route string, body, out any) (err error) {
	content, encoded := body.([]byte)
	if !encoded && body != nil {
		if content, err = json.Marshal(body); err != nil {
			return err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.Client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err == nil && response.StatusCode >= http.StatusMultipleChoices:
		return &StatusError{response.StatusCode, response.Header.Get("Retry-After"), string(answer)}
	case err != nil || out == nil:
		return err
	}
	if raw, ok := out.(*[]byte); ok {
		*raw = answer
		return nil
	}
	return json.Unmarshal(answer, out)
}
