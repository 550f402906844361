package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/secret"
)

// Console sets up the web console. docs/console.md describes each key.
type Console struct {
	// URL is the address at which people reach it, where that is not the one listened on.
	URL string `json:"url"`
	// Session is how long a sign-in lasts. Zero means 12 hours.
	Session dispatch.Duration `json:"session"`
	OIDC    *OIDC             `json:"oidc"`
}

// OIDC names an OpenID Connect provider, and says what its groups may do.
type OIDC struct {
	Issuer       string        `json:"issuer"`
	ClientID     string        `json:"client_id"`
	ClientSecret secret.Source `json:"client_secret"`
	Scopes       []string      `json:"scopes"`
	GroupsClaim  string        `json:"groups_claim"`
	// Roles gives a group its role, and Teams the confidential teams that it is cleared for.
	Roles map[string]string   `json:"roles"`
	Teams map[string][]string `json:"teams"`
}

// Roles lists what a group can be mapped to. Of several, a person gets the last.
func Roles() []string { return []string{"intake", "viewer", "dispatcher", "admin"} }

func (c *Console) check() error {
	if c.URL != "" {
		address, err := url.Parse(c.URL)
		if err != nil || address.Host == "" || strings.TrimSuffix(c.URL, "/") != address.Scheme+"://"+address.Host || !slices.Contains([]string{"http", "https"}, address.Scheme) {
			return errors.New("console.url must be an address without a path, such as https://firsthop.example.com")
		}
	}
	if c.OIDC == nil {
		return nil
	}
	for group, role := range c.OIDC.Roles {
		if !slices.Contains(Roles(), role) {
			return fmt.Errorf("console.oidc.roles: the role of %q must be one of %v, not %q", group, Roles(), role)
		}
	}
	switch {
	case remote.CheckAddress(c.OIDC.Issuer, false) != nil:
		return errors.New("console.oidc.issuer must be the provider's https address")
	case c.OIDC.ClientID == "":
		return errors.New("console.oidc needs a client_id")
	case len(c.OIDC.Roles) == 0:
		return errors.New("console.oidc.roles must give some group a role, or nobody could sign in")
	}
	return nil
}
