package web_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/web"
)

// FuzzForms wants no form or query to give a fault, to lead off the console, or to become markup.
func FuzzForms(f *testing.F) {
	d := must.Get(desk.Open(f.Context(), desk.Options{Location: store.Location{Folder: f.TempDir()}}))
	mux, log := http.NewServeMux(), &strings.Builder{}
	console := must.Get(web.Register(mux, d, web.Options{URL: "http://console.test", InFlight: 9, Log: slog.New(slog.NewTextHandler(log, nil))}))
	f.Cleanup(func() { must.Do(f, console.Close()); must.Do(f, d.Close()) })
	must.Get(d.Import(f.Context(), admin, history(20), nil))
	must.Do(f, d.Train(f.Context(), admin, nil, nil))
	session := must.Get(d.SignInAs(f.Context(), admin, 24*time.Hour))
	forms := [][2]string{
		{"GET /signin", "next=/%09/a.test"}, {"GET /queue", "view=all&q=vpn&expert=ana&cursor=9&at=3"}, {"GET /queue/ticket", "id=H1"},
		{"GET /experts", "q=a&from=1&all"}, {"GET /experts/person", "name=<x-y>"}, {"GET /experts/team", "name=a"}, {"GET /performance", "newest=3"},
		{"GET /settings/rules", "edit=a"}, {"GET /settings/audit", "cursor=3"}, {"POST /try", "text=vpn%0A<x-y>&type=a"},
		{"POST /queue/reopen", "id=H1&expert=ana&typed&note=a"}, {"POST /queue/resolve", "id=H1&expert=bo"},
		{"POST /experts/person", "name=ana&aliases=a&zone=UTC&cap=1&like=bo&skills=a,b&shift-from-0=9:00&shift-to-0=24:00&shift-days-0=Mon&absent-from=2027-01-01&absent-to="},
		{"POST /experts/team", "name=a&add=ana&member=bo&zone=UTC&drop-rota"}, {"POST /settings/rules", "name=a&words=a,b&pin=ana&exclude=bo&field=a&value=b"},
		{"POST /settings", "hops=3&fallback=a&timeout=1h&team=a&team-mode=auto"}, {"POST /performance/precision", "precision=80&next=/a"},
	}
	for i, form := range forms {
		f.Add(uint8(i), form[1])
	}
	f.Fuzz(func(t *testing.T, which uint8, form string) {
		method, path, _ := strings.Cut(forms[int(which)%len(forms)][0], " ")
		values, _ := url.ParseQuery(form)
		request, answer := httptest.NewRequest(method, path+"?"+values.Encode(), nil), httptest.NewRecorder()
		request.Header = http.Header{"Origin": {"http://console.test"}, "Referer": {form}, "Cookie": {"firsthop_session=" + session}}
		log.Reset()
		mux.ServeHTTP(answer, request)
		to := answer.Header().Get("Location")
		if answer.Code >= 500 || strings.Contains(answer.Body.String(), "<x-y") || to != "" && (to[0] != '/' || strings.IndexAny(to[1:], "/\\\t") == 0) {
			t.Errorf("%s gave %d, and led to %q\n%s", path, answer.Code, to, log)
		}
	})
}
