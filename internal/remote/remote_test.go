package remote_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/secret"
)

func TestAWriteIsSentOnceAndItsFailureUnderstood(t *testing.T) {
	t.Setenv("TOKEN", "hunter2")
	for _, c := range []struct {
		status        int
		header, body  string
		final         bool
		wait          time.Duration
		containsError string
	}{
		{http.StatusFound, "Location: /login", "", true, 0, "status 302"},
		{http.StatusBadGateway, "", "<html>hunter2</html>", false, 0, "status 502"},
		{http.StatusUnauthorized, "", `{"message": "hunter2 is bWU6aHVudGVyMg=="}`, false, 0, "[secret] is [secret]"},
		{http.StatusBadRequest, "", `{"errors": {"assignee": "Not assignable."}}`, true, 0, "Not assignable."},
		{http.StatusForbidden, "", `{"message": "Resource not accessible"}`, true, 0, "not accessible"},
		{http.StatusForbidden, "", `{"message": "You have exceeded a secondary rate limit"}`, false, time.Minute, "rate limited"},
		{http.StatusTooManyRequests, "Retry-After: 999999", "", false, time.Hour, "rate limited"},
		{http.StatusServiceUnavailable, "Retry-After: " + time.Now().Add(10*time.Minute).UTC().Format(http.TimeFormat), "", false, 10 * time.Minute, "rate limited"},
	} {
		requests := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if name, value, found := strings.Cut(c.header, ": "); found {
				w.Header().Set(name, value)
			}
			requests++
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		client, _ := remote.New(server.URL, remote.Credentials{Secret: secret.Source{Env: "TOKEN"}, User: "me"})
		err := client.Write(t.Context(), http.MethodPost, server.URL, nil)
		if c.wait > 0 { // nothing is sent until the limit is over
			_, err = client.Get(t.Context(), server.URL)
		}
		server.Close()
		if text := fmt.Sprint(err); requests != 1 || remote.Final(err) != c.final || remote.Wait(err).Round(time.Minute) != c.wait ||
			!strings.Contains(text, c.containsError) || strings.Contains(text, "hunter2") {
			t.Errorf("%+v: %d requests, %v", c, requests, err)
		}
	}
}

func TestAnAddressThatIsASecretIsNotRepeated(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	client, _ := remote.New(server.URL+"/services/hunter2?sig=hunter2", remote.Credentials{})
	if err := client.Post(t.Context(), nil, []byte("{}")); err == nil || remote.Final(err) || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}
