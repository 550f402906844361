package api_test

import (
	"net/url"
	"strings"
	"testing"
)

// FuzzRoutes changes the body and the query of every route, the hooks included.
func FuzzRoutes(f *testing.F) {
	s := newService(f, 100, 1<<30)
	for i, step := range walk {
		f.Add(uint8(i), "", step.body)
		if strings.HasPrefix(step.route, "GET /v1/tickets") {
			f.Add(uint8(i), "q=a&stage=done,waiting&limit=1&cursor=9", "")
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, query, body string) {
		route, _, _ := strings.Cut(walk[int(which)%len(walk)].route, "?")
		if strings.Contains(route, "/forget") || strings.Contains(route, "/v1/tokens") { // the first ends the model, and the others grow
			return
		}
		values, _ := url.ParseQuery(query)
		s.log.Reset()
		if got := s.send("a", filled(route)+"?"+values.Encode(), strings.NewReader(body)); got.Code >= 500 {
			t.Fatalf("%s: %d %s\n%s", route, got.Code, got.Body, &s.log)
		}
	})
}
