package remote

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var (
	// ErrAddress does not repeat the address, which may be a secret.
	ErrAddress = errors.New("the address must be a URL such as https://host/path")
	// ErrElsewhere says that a request was not sent.
	ErrElsewhere = errors.New("a redirect or link leads away from the configured address, and was not followed")
)

// CheckAddress refuses an address that is malformed or, unless that is allowed, would carry secrets in the clear.
func CheckAddress(address string, allowHTTP bool) error {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return ErrAddress
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	switch {
	case u.User != nil:
		return errors.New("the address must hold no user or password")
	case u.Scheme == "http" && !allowHTTP && !ip.IsLoopback() && u.Hostname() != "localhost":
		return errors.New("the address must start with https://, unless allow_http is true")
	}
	return nil
}

// pinned sends requests to one scheme, host and port only. Redirects pass through it too.
type pinned struct{ base *url.URL }

func (p pinned) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL) != origin(p.base) {
		return nil, ErrElsewhere
	}
	return http.DefaultTransport.RoundTrip(request)
}

func origin(u *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// keepMethod stops at a redirect that would turn a write into a read, which would then seem to succeed.
func keepMethod(request *http.Request, via []*http.Request) error {
	if request.Method != via[0].Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// Next gives the address of the next page, if the Link header has one.
func (r Reply) Next() string {
	for link := range strings.SplitSeq(strings.Join(r.Header.Values("Link"), ","), "<") {
		if address, rest, _ := strings.Cut(link, ">"); strings.Contains(rest, `rel="next"`) {
			return address
		}
	}
	return ""
}
