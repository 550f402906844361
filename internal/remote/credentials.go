package remote

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/firsthop/firsthop/internal/secret"
)

// Credentials say how a secret is presented. By itself it is a bearer token. The zero value is for
// a service whose address is the secret.
type Credentials struct {
	Secret secret.Source
	// User makes it a password.
	User string
	// ClientID makes it an OAuth client's secret, which buys tokens at TokenPath.
	ClientID, TokenPath string
	// Header takes it as it is, unless one of the above is set.
	Header string
}

// authorize signs a request in, and lists what an error must not repeat.
func (c *Client) authorize(request *http.Request) (secrets []string, err error) {
	who := c.credentials
	if !who.Secret.IsSet() {
		parts := strings.FieldsFunc(c.base.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) })
		return slices.DeleteFunc(parts, func(part string) bool { return len(part) < 8 }), nil
	}
	key, err := who.Secret.Read()
	if err != nil {
		return nil, err
	}
	header, scheme, shown := "Authorization", "Bearer ", key
	switch {
	case who.User != "":
		scheme, shown = "Basic ", base64.StdEncoding.EncodeToString([]byte(who.User+":"+key))
	case who.ClientID != "":
		shown, err = c.accessToken(request.Context(), key)
	case who.Header != "":
		header, scheme = who.Header, ""
	}
	request.Header.Set(header, scheme+shown)
	return []string{shown, key}, err
}

func (c *Client) accessToken(ctx context.Context, key string) (string, error) {
	if token := c.token.Load(); token.Valid() {
		return token.AccessToken, nil
	}
	grant := clientcredentials.Config{
		ClientID: c.credentials.ClientID, ClientSecret: key, TokenURL: c.URL(c.credentials.TokenPath, nil), AuthStyle: oauth2.AuthStyleInParams,
	}
	token, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, c.http))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its text would quote the whole answer
		return "", c.refusal(refused.Response, refused.Body, []string{key})
	} else if err != nil {
		return "", unreachable(err)
	}
	c.token.Store(token)
	return token.AccessToken, nil
}
