package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/notify"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/testenv"
	"github.com/firsthop/firsthop/ticket"
)

// follow runs an example, or has the program that would read it check it.
func (r *reader) follow(t *testing.T, b block) error {
	r.output.text.Reset()
	r.shell.Reset() // a reader may look up any one section, so no variable carries over
	switch {
	case b.language == "sh":
		return r.run(t, b.text)
	case runsElsewhere(b.text):
		return nil
	case b.language == "text" && !regexp.MustCompile(`(?m)^(\$|firsthop|go|sudo) `).MatchString(b.text):
		return nil
	case b.language == "yaml":
		return r.checkYAML(t, b.text)
	case b.language == "json":
		return checkJSON(b.text)
	case b.language == "go":
		return checkGo(t, b.text)
	case b.language == "python" && strings.Contains(b.text, "hmac"):
		return checkSignature(t, b.text)
	}
	return errNotRun
}

// checkYAML takes an example for a configuration, unless its first line says what else it is.
func (r *reader) checkYAML(t *testing.T, example string) error {
	file, check := "example.yaml", "firsthop config check example.yaml"
	if header := regexp.MustCompile(`^# (firsthop \w+ set (\S+))`).FindStringSubmatch(example); header != nil {
		file, check = header[2], header[1]
	} else if strings.HasPrefix(example, "# alertmanager.yml") {
		testenv.Program(t, "amtool")
		check = "amtool check-config example.yaml"
	}
	must.Do(t, os.WriteFile(filepath.Join(r.folder, file), []byte(example), 0o600))
	return r.run(t, check)
}

// checkJSON reads an example as the webhook's message, a ranking or a ticket, and allows no unknown key.
func checkJSON(example string) error {
	var shape any = &ticket.Ticket{}
	if strings.Contains(example, `"event":`) {
		shape = &notify.Message{}
	} else if strings.Contains(example, `"experts":`) {
		shape = &struct {
			firsthop.Ranking
			ID   string
			Safe bool
		}{}
	}
	decoder := json.NewDecoder(strings.NewReader(example))
	decoder.DisallowUnknownFields()
	return decoder.Decode(shape)
}

// checkGo holds an example to the lines of those that go test runs.
func checkGo(t *testing.T, example string) error {
	tested := string(readFile(t, repository, "example_test.go"))
	for line := range strings.Lines(example) {
		if code, _, _ := strings.Cut(line, "//"); !strings.Contains(tested, strings.TrimSpace(code)) {
			return fmt.Errorf("example_test.go lacks the line %s", line)
		}
	}
	return nil
}

// checkSignature has the example judge a real message of the generic webhook, and an altered one.
func checkSignature(t *testing.T, example string) error {
	python, received := testenv.Program(t, "python3"), make(chan []string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- []string{r.Header.Get("X-Firsthop-Timestamp"), r.Header.Get("X-Firsthop-Signature"), string(body)}
	}))
	defer receiver.Close()
	channel := notify.Channel{
		Format: notify.Plain, Address: secret.Source{File: writeFile(t, "url", "%s", receiver.URL)}, Key: secret.Source{File: writeFile(t, "key", "k3y")},
	}
	must.Do(t, channel.Send(t.Context(), notify.Message{Event: notify.Assigned, Ticket: "INC1"}, ""))
	program := "import hmac, sys, time\nsecret, timestamp, signature, body = b'k3y', *sys.argv[1:3], sys.argv[3].encode()\n" +
		example + "assert genuine\nbody += b' '\n" + example + "assert not genuine\n"
	if out, err := exec.Command(python, append([]string{"-c", program}, <-received...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}
