package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
)

func withProvider(t *testing.T) (*site, *mockoidc.MockOIDC) {
	provider := must.Get(mockoidc.Run())
	t.Cleanup(func() { must.Do(t, provider.Shutdown()) })
	key := filepath.Join(t.TempDir(), "key")
	must.Do(t, os.WriteFile(key, []byte(provider.ClientSecret), 0o600))
	return serve(t, config.Console{OIDC: &config.OIDC{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: secret.Source{File: key},
		Roles: map[string]string{"staff": "viewer", "desk": "dispatcher"}, Teams: map[string][]string{"people-ops": {"HR"}},
	}}), provider
}

func TestSigningInBothWays(t *testing.T) {
	t.Parallel()
	s, provider := withProvider(t)
	b := s.browse()
	b.open("/experts/teams")
	b.write("#token", "fh_wrong\r")
	b.see(".problem", "That token is wrong")
	b.choose("#token", s.token(desk.Viewer))
	b.press("\r")
	b.see("h2", "No teams yet")
	if cookies := evaluate[string](b, "document.cookie"); cookies != "" {
		t.Errorf("a script can read the cookies %q", cookies)
	}
	must.Do(t, s.RevokeToken(t.Context(), admin, "viewer"))
	b.see("h1", "Sign in")

	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "guest@example.com", EmailVerified: true, Groups: []string{"guests"}})
	b.click("#sso")
	b.see(".problem", "None of your groups has a role")
	provider.QueueUser(&mockoidc.MockUser{Subject: "2", Email: "dee@example.com", EmailVerified: true, Groups: []string{"desk", "staff"}})
	b.open("/settings/rules")
	b.click("#sso")
	b.see(".me", "dee@example.com (SSO) dispatcher")
	b.see("h2", "New rule")
	b.click("#signout")
	b.see("h1", "Sign in")
	b.open("/queue")
	b.see("h1", "Sign in")
}

func TestProviderGroupsClearForTeams(t *testing.T) {
	t.Parallel()
	s, provider := withProvider(t)
	must.Do(t, s.learn(history(80)).SetTeam(t.Context(), admin, dispatch.Team{Name: "HR", Members: []string{"hana"}, Confidential: true}))
	for group, status := range map[string]int{"people-ops": http.StatusOK, "sales": http.StatusNotFound} {
		provider.QueueUser(&mockoidc.MockUser{Subject: group, Groups: []string{"staff", group}})
		s.stranger().get("/signin/oidc?next="+url.QueryEscape("/queue/ticket?id=H3")).has(t, status, group+" (SSO)")
	}
}

func TestProviderAnswerIsOnlyForTheBrowserThatAsked(t *testing.T) {
	t.Parallel()
	s, provider := withProvider(t)
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Groups: []string{"desk"}})
	asker := s.stranger()
	asker.http.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == "/signin/callback" {
			return http.ErrUseLastResponse
		}
		return nil
	}
	callback := strings.TrimPrefix(asker.get("/signin/oidc").Header.Get("Location"), s.url)
	s.stranger().get(callback).has(t, http.StatusBadRequest, "Start again")
	asker.get(callback).has(t, http.StatusOK, "Sign out")

	provider.QueueError(&mockoidc.ServerError{Code: http.StatusInternalServerError, Error: "down"})
	serve(t, config.Console{OIDC: &config.OIDC{Issuer: provider.Issuer()}}).stranger().get("/signin/oidc").has(t, http.StatusBadGateway, "sign in with a token")
}

func TestSessionsEnd(t *testing.T) {
	t.Parallel()
	s := serve(t, config.Console{})
	token := s.token(desk.Dispatcher)
	signsIn := func(secret string) bool {
		return !s.stranger().send(http.MethodGet, "/queue", "", "Cookie", "firsthop_session="+secret).asksToSignIn()
	}
	if signsIn(must.Get(s.SignIn(t.Context(), token, time.Microsecond))) || signsIn(token) {
		t.Error("an expired session, or a token, works as a cookie")
	}
	secret := must.Get(s.SignIn(t.Context(), token, time.Hour))
	if !signsIn(secret) {
		t.Fatal("a fresh session does not work")
	}
	s.stranger().send(http.MethodPost, "/signout", "", "Cookie", "firsthop_session="+secret, "Origin", s.url)
	if signsIn(secret) {
		t.Error("a copy of the cookie works after signing out")
	}
	_, code, _ := strings.Cut(must.Get(s.console.Link(t.Context(), token)), "#")
	if signsIn(code) {
		t.Error("a link's code works as a cookie")
	}
	guest := s.stranger()
	guest.post("/signin", "token", code).has(t, http.StatusOK, "Sign out")
	s.stranger().post("/signin", "token", code).has(t, http.StatusUnauthorized, "link has been used")
	if s.as(desk.Admin).post("/settings/sessions/end"); !guest.get("/queue").asksToSignIn() {
		t.Error("a session outlived signing everyone out")
	}
}

func TestCookiesAndRedirects(t *testing.T) {
	t.Parallel()
	for address, name := range map[string]string{"": "firsthop_session", "https://firsthop.example.com": "__Host-firsthop_session"} {
		s := serve(t, config.Console{URL: address, Session: dispatch.Duration(time.Hour)})
		c, token := s.stranger(), s.token(desk.Viewer)
		c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		for next, want := range map[string]string{"/queue?q=a.b": "/queue?q=a.b", "https://example.com/x": "/x", "///example.com": "/", `/\example.com`: "/", "": "/"} {
			a := c.post("/signin", "token", token, "next", next)
			if got := a.Header.Get("Location"); got != want {
				t.Errorf("next=%s leads to %q, want %q", next, got, want)
			}
			if k := a.Cookies()[0]; k.Name != name || !k.HttpOnly || k.SameSite != http.SameSiteLaxMode || k.Secure != (address != "") || k.MaxAge != 3600 {
				t.Errorf("the cookie is %v", k)
			}
		}
	}
}

func TestMistakesInTheConfiguration(t *testing.T) {
	for console, want := range map[string]string{
		`{url: "https://example.com/firsthop"}`:                                                                                                "without a path",
		`{oidc: {issuer: "http://example.com", client_id: a, roles: {g: admin}}}`:                                                              "https address",
		`{oidc: {issuer: "https://example.com", client_id: a, roles: {g: boss}}}`:                                                              `not "boss"`,
		`{oidc: {issuer: "https://example.com", client_id: a}}`:                                                                                "nobody could sign in",
		`{url: "https://example.com/", session: 8h, oidc: {issuer: "https://example.com", client_id: a, roles: {g: admin}, teams: {g: [HR]}}}`: "<nil>",
	} {
		c := config.Default()
		must.Do(t, config.Decode(strings.NewReader("console: "+console), &c))
		if got := fmt.Sprint(c.Check()); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", console, got, want)
		}
	}
}
