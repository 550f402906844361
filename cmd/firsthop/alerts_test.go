package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/testenv"
	"github.com/firsthop/firsthop/ticket"
)

// alertDesk serves a desk on which ana has resolved full disks, and bo slow queries. It tells a stand-in for Slack.
func alertDesk(t *testing.T) (command []string, messages func() []string) {
	location, history := storetest.SQLite(t), []ticket.Ticket{}
	for i := range 200 {
		at, which := time.Now().Add(time.Duration(i-201)*time.Hour), (i+i/7)%2
		history = append(history, ticket.Ticket{
			ID: fmt.Sprint(i), Created: at, Resolved: at.Add(time.Minute), Title: []string{"Disk is nearly full", "Queries are slow"}[which], Resolver: []string{"ana", "bo"}[which],
		})
		if i%5 == 0 { // some could be either's, as on any desk
			history[i].Title = "Something is wrong"
		}
	}
	d, err := desk.Open(t.Context(), desk.Options{Location: location})
	must.Do(t, err)
	_, err = d.Import(t.Context(), operator, history, nil)
	must.Do(t, errors.Join(err, d.Train(t.Context(), operator, nil, nil), d.Close()))

	var mutex sync.Mutex
	var posted []string
	slack := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		defer mutex.Unlock()
		posted = append(posted, string(body))
		fmt.Fprint(w, "ok")
	}))
	t.Cleanup(slack.Close)
	file := writeFile(t, "firsthop.yaml", "dispatch: {mode: auto, holdout: 0}\nconnections:\n  slack: {webhook_url: {file: %q}, mentions: {ana: U0ANA}}\n  pagerduty: {secret: {file: %q}}",
		writeFile(t, "slack", "%s", slack.URL), writeFile(t, "key", "key"))
	return append(serveCommand(location), "--config", file), func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return append([]string{}, posted...)
	}
}

// alertTickets waits until the alerts' tickets are as wanted, the newest first.
func alertTickets(t *testing.T, s *servicetest.Service, want string) {
	t.Helper()
	eventually(t, func() error {
		var page desk.Tickets
		err, got := s.Call(t.Context(), "GET /v1/tickets?q=alert", nil, &page), ""
		for _, r := range page.Tickets {
			got += fmt.Sprintf("[%s %s %s]", r.Fields["alertname"], r.Status, r.Expert)
		}
		if got != want {
			return errors.Join(err, fmt.Errorf("the tickets are %s, want %s", got, want))
		}
		return nil
	})
}

func startAlertmanager(t *testing.T, program, hook string) (fire func(name, summary string, ended bool)) {
	file := writeFile(t, "alertmanager.yml", `route: {receiver: firsthop, group_by: [alertname], group_wait: 100ms, group_interval: 300ms, repeat_interval: 500ms}
receivers:
  - name: firsthop
    webhook_configs:
      - url: %s/v1/hooks/alertmanager
        http_config: {authorization: {credentials: %s}}
`, hook, servicetest.Token)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	address := free.Addr().String()
	must.Do(t, free.Close())
	cmd := exec.Command(program, "--config.file", file, "--storage.path", t.TempDir(), "--web.listen-address", address, "--cluster.listen-address=")
	must.Do(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return func(name, summary string, ended bool) {
		ends := map[bool]string{true: fmt.Sprintf(`, "endsAt": %q`, time.Now().Format(time.RFC3339Nano))}[ended]
		body := fmt.Sprintf(`[{"labels": {"alertname": %q, "host": "db1"}, "annotations": {"summary": %q}%s}]`, name, summary, ends)
		eventually(t, func() error {
			response, err := http.Post("http://"+address+"/api/v2/alerts", "application/json", strings.NewReader(body))
			if err == nil && (response.Body.Close() != nil || response.StatusCode != http.StatusOK) {
				err = errors.New(response.Status)
			}
			return err
		})
	}
}

func TestARealAlertmanager(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "prometheus-alertmanager", "alertmanager")
	command, messages := alertDesk(t)
	s := serve(t, command...)
	// The service has a new port after each start, so a proxy stands in front. It counts, and hangs up if nobody is there.
	var target atomic.Pointer[string]
	var delivered, lost atomic.Int64
	target.Store(&s.URL)
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { to, _ := url.Parse(*target.Load()); r.SetURL(to) },
		ModifyResponse: func(*http.Response) error { delivered.Add(1); return nil },
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { lost.Add(1); panic(http.ErrAbortHandler) },
	})
	defer front.Close()
	reaches := func(what string, count func() int64, want int64) {
		eventually(t, func() error {
			if got := count(); got < want {
				return fmt.Errorf("%d %s, want %d", got, what, want)
			}
			return nil
		})
	}
	sent := func() int64 { return int64(len(messages())) }
	fire := startAlertmanager(t, program, front.URL)

	fire("Disk", "Disk is nearly full", false)
	reaches("deliveries", delivered.Load, 4)
	alertTickets(t, s, "[Disk open ana]")
	reaches("messages", sent, 1)
	link := regexp.MustCompile(regexp.QuoteMeta(s.URL) + `(/[^|]*)`).FindStringSubmatch(messages()[0])
	if all := messages(); len(all) != 1 || !strings.Contains(all[0], "@U0ANA") || link == nil || !strings.Contains(fetch(t, s, link[1]), "Sign in") {
		t.Fatal(all)
	}

	_, err := s.Stop()
	must.Do(t, err)
	fire("Disk", "Disk is nearly full", true)
	fire("Slow", "Queries are slow", false)
	reaches("failed deliveries", lost.Load, 4)
	s = serve(t, command...)
	target.Store(&s.URL)
	alertTickets(t, s, "[Slow open bo][Disk cancelled ]")

	fire("Disk", "Disk is nearly full", false)
	alertTickets(t, s, "[Disk open ana][Slow open bo][Disk cancelled ]")
	reaches("messages", sent, 3)
	if reaches("deliveries", delivered.Load, delivered.Load()+4); sent() != 3 {
		t.Error(messages())
	}
}

func TestAStormMakesOneTicketOfEachGroup(t *testing.T) {
	t.Parallel()
	command, _ := alertDesk(t)
	s := serve(t, command...)
	slowest, err := servicetest.Storm(t.Context(), s, "test", 10_000, 20, 25)
	must.Do(t, err)
	var page desk.Tickets
	if must.Do(t, s.Call(t.Context(), "GET /v1/tickets?status=open", nil, &page)); len(page.Tickets) != 20 {
		t.Errorf("%d tickets", len(page.Tickets))
	}
	t.Log("the slowest reply took", slowest)

	// A signed hook takes no token in place of its signature, and needs none.
	body := []byte(`{"event": {"data": {"type": "incident", "id": "P1", "title": "Disk"}}}`)
	for header, want := range map[[2]string]int{
		{"Authorization", "Bearer " + servicetest.Token}:              http.StatusUnauthorized,
		{"X-PagerDuty-Signature", "v1=" + secret.Sign("other", body)}: http.StatusUnauthorized,
		{"X-PagerDuty-Signature", "v1=" + secret.Sign("key", body)}:   http.StatusOK,
	} {
		request, _ := http.NewRequest(http.MethodPost, s.URL+"/v1/hooks/pagerduty?added=by-the-sender", bytes.NewReader(body))
		request.Header.Set(header[0], header[1])
		response, err := s.Client.Do(request)
		if must.Do(t, err); response.Body.Close() != nil || response.StatusCode != want {
			t.Errorf("%s: %s", header, response.Status)
		}
	}
}
