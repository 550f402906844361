package connect_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/ticket"
)

func TestWhoIsToldOfWhat(t *testing.T) {
	t.Parallel()
	var mutex sync.Mutex
	told, limited := map[string][]string{}, false
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		body, _ := io.ReadAll(r.Body)
		m := gjson.ParseBytes(body)
		switch {
		case r.URL.Path == "/gone-s3cret-path":
			http.Error(w, "no_service at "+r.URL.Path, http.StatusNotFound)
		case r.Header.Get("X-Firsthop-Signature") != "sha256="+secret.Sign("key", []byte(r.Header.Get("X-Firsthop-Timestamp")+"."), body):
			t.Errorf("wrongly signed: %s", body)
		case !limited:
			limited = true
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			told[r.URL.Path] = append(told[r.URL.Path], fmt.Sprint(m.Get("event"), " ", m.Get("expert"), " ", strings.TrimPrefix(m.Get("link").Str, "http://console.test/queue/ticket?id=")))
		}
	}))
	defer receiver.Close()
	hook := func(path string, suggestions bool, teams ...string) config.Connection {
		return config.Connection{Kind: "webhook", WebhookURL: secretFile(t, receiver.URL+path), Secret: secretFile(t, "key"), Teams: teams, Suggestions: suggestions}
	}
	f := open(t, storetest.SQLite(t), config.Connections{
		"broken": hook("/gone-s3cret-path", false), "everyone": hook("/all", false), "hr": hook("/hr", false, "HR"), "net": hook("/net", true, "Net"),
	}).start()
	ctx := t.Context()
	must.Do(t, f.Desk.SetRoster(ctx, admin, dispatch.Roster{Teams: []dispatch.Team{{Name: "HR", Members: []string{"hana"}, Confidential: true}, {Name: "Net", Members: []string{"ana"}}}}))
	file := func(id, title string) {
		_, _, err := f.Desk.File(ctx, admin, ticket.Ticket{ID: id, Title: title})
		must.Do(t, err)
	}
	for _, step := range []func(){
		func() { file("a/1", "vpn") },
		func() { must.Get(f.Desk.Edit(ctx, admin, "a/1", desk.Edit{Title: new("vpn again")})) },
		func() { must.Get(f.Desk.Assign(ctx, admin, "a/1", dispatch.Step{Expert: "ana"})) },
		func() { must.Get(f.Desk.Assign(ctx, admin, "a/1", dispatch.Step{Expert: "bo"})) },
		func() { file("2", "payslip") },
		func() { must.Do(t, f.Desk.SetPolicy(ctx, admin, map[string]any{"mode": "suggest"})); file("3", "vpn") },
		func() { must.Get(f.Desk.Edit(ctx, admin, "3", desk.Edit{Title: new("vpn again")})) },
	} {
		step()
		must.Eventually(t, "all is sent", func() bool { return len(must.Get(f.Desk.PendingActions(ctx, admin))) == 0 })
	}
	mutex.Lock()
	defer mutex.Unlock()
	want := "map[/all:[assigned ana a%2F1 assigned bo a%2F1] /hr:[assigned hana 2] /net:[assigned ana a%2F1 suggested ana 3]]"
	if got := fmt.Sprint(told); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := f.health().Error; got != "status 404 (Not Found): no_service at /[secret]" {
		t.Error(got)
	}
}

// receiving sends each body that Slack would get down a channel, and answers once it is told whether to.
func receiving(t *testing.T) (connections config.Connections, bodies chan string, answers chan bool) {
	bodies, answers = make(chan string, 9), make(chan bool, 9)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		bodies <- string(must.Get(io.ReadAll(r.Body)))
		if !<-answers {
			panic(http.ErrAbortHandler)
		}
	}))
	t.Cleanup(func() { close(answers); receiver.Close() })
	return config.Connections{"slack": {WebhookURL: secretFile(t, receiver.URL)}}, bodies, answers
}

func TestAStopLetsAMessageFinish(t *testing.T) {
	t.Parallel()
	connections, bodies, answers := receiving(t)
	location := storetest.SQLite(t)
	f := open(t, location, connections).start()
	_, _, err := f.Desk.File(t.Context(), admin, ticket.Ticket{Title: "vpn"})
	must.Do(t, err)
	<-bodies
	time.AfterFunc(time.Second, func() { answers <- true })
	f.close()
	if actions := must.Get(open(t, location, connections).Desk.Actions(t.Context(), admin, desk.Page{})); actions[0].State != store.Made {
		t.Errorf("it would be sent again: %+v", actions)
	}
}

func TestAMessageThatMayHaveArrivedSaysSo(t *testing.T) {
	t.Parallel()
	connections, bodies, answers := receiving(t)
	answers <- false
	answers <- true
	_, _, err := open(t, storetest.SQLite(t), connections).start().Desk.File(t.Context(), admin, ticket.Ticket{Title: "vpn"})
	must.Do(t, err)
	if first, second := <-bodies, <-bodies; strings.Contains(first, "Sent again") || !strings.Contains(second, "(Sent again) Assigned to ana") {
		t.Errorf("got %s\nand %s", first, second)
	}
}
