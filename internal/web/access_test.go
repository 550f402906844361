package web_test

import (
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

// rights says what each route takes. A test fails for a form or link that is not listed.
var rights = map[*desk.Right][]string{
	&desk.ToRank: {"GET /try", "POST /try"},
	&desk.ToFile: {"POST /try/file"},
	&desk.ToView: {
		"GET /pulse", "GET /queue", "GET /queue/ticket", "GET /experts", "GET /experts/names", "GET /experts/topics", "GET /experts/person", "GET /experts/teams",
		"GET /experts/team", "GET /performance", "GET /performance/backtest", "GET /performance/models", "GET /settings", "GET /settings/rules",
	},
	&desk.ToDispatch: {
		"POST /queue/assign", "POST /queue/accept", "POST /queue/decline", "POST /queue/resolve", "POST /queue/reopen", "POST /queue/cancel", "POST /experts/person",
		"POST /experts/team", "POST /experts/team/delete", "POST /settings/pause", "POST /settings/rules", "POST /settings/rules/delete",
	},
	&desk.ToAdminister: {
		"POST /performance/backtest", "POST /performance/precision", "POST /performance/models/train", "POST /performance/models/promote",
		"POST /performance/models/rollback", "POST /settings", "POST /settings/mode", "GET /settings/tokens", "POST /settings/tokens", "POST /settings/tokens/revoke",
		"GET /settings/audit", "GET /settings/connections", "GET /setup", "POST /setup/upload", "POST /setup/columns", "POST /setup/discard",
	},
}

// The desk is empty, so this also draws every empty state and sends every form blank.
func TestRolesAreThoseOfTheAPI(t *testing.T) {
	t.Parallel()
	s := serve(t, config.Console{})
	for _, role := range []desk.Role{"", desk.Intake, desk.Viewer, desk.Dispatcher, desk.Admin} {
		c := s.stranger()
		if role != "" {
			c = s.as(role)
		}
		for right, routes := range rights {
			for _, route := range routes {
				method, path, _ := strings.Cut(route, " ")
				a := c.send(method, path, "", "Origin", s.url)
				refused := a.StatusCode == http.StatusForbidden || a.asksToSignIn()
				if refused == slices.Contains(*right, role) || a.StatusCode >= http.StatusInternalServerError || strings.Contains(a.text, "%!") {
					t.Errorf("%s as %q gave %d at %s", route, role, a.StatusCode, a.Request.URL)
				}
				if policy := a.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
					t.Errorf("%s has the content policy %q", route, policy)
				}
			}
		}
	}
}

func TestEveryFormIsListedWithItsRight(t *testing.T) {
	listed := []string{"POST /signin", "POST /signout", "POST /settings/sessions/end"} // see TestSessionsEnd
	for _, routes := range rights {
		listed = append(listed, routes...)
	}
	for _, name := range must.Get(fs.Glob(os.DirFS("."), "templates/*.html")) {
		for _, found := range regexp.MustCompile(`(?:"post" action|formaction)="([^"]*)"`).FindAllStringSubmatch(string(must.Get(os.ReadFile(name))), -1) {
			if !slices.Contains(listed, "POST "+found[1]) {
				t.Errorf("%s posts to %s, which rights does not list", name, found[1])
			}
		}
	}
}

func TestFormsFromElsewhereAreRefused(t *testing.T) {
	t.Parallel()
	c := serve(t, config.Console{}).as(desk.Admin)
	for _, headers := range [][]string{nil, {"Origin", "https://example.com"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}} {
		c.send(http.MethodPost, "/settings/pause", "", headers...).has(t, http.StatusForbidden, "did not come from the console")
	}
	c.get("/settings/pause").has(t, http.StatusNotFound)
	c.post("/signin", "token", strings.Repeat("x", 20_000)).has(t, http.StatusBadRequest)
	if mode := must.Get(c.Policy(admin)).Mode; mode != dispatch.ModeSuggest {
		t.Errorf("the mode is %s", mode)
	}
}

func TestConfidentialTicketsAreOnNoPage(t *testing.T) {
	t.Parallel()
	s := trained(t)
	must.Do(t, s.SetTeam(t.Context(), admin, dispatch.Team{Name: "HR", Members: []string{"hana"}, Confidential: true}))
	s.file("T1", "salary grievance about my payslip")
	cleared, outsider := s.as(desk.Admin), s.as(desk.Dispatcher)
	for _, page := range []string{"/queue", "/queue?view=all", "/queue?view=all&q=salary", "/queue/ticket?id=T1", "/try?text=salary", "/experts", "/experts/person?name=hana"} {
		cleared.get(page).has(t, http.StatusOK, "payslip")
		if strings.Contains(outsider.get(page).text, "payslip") {
			t.Errorf("%s shows a confidential ticket's words", page)
		}
	}
}
