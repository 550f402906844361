package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
)

const (
	attemptCookie = "firsthop_signin"
	attemptLength = 10 * time.Minute
)

// provider is discovered at the first sign-in, so that the service starts while it is down.
type provider = atomic.Pointer[oidc.Provider]

// attempt ties the provider's answer to the browser that asked.
type attempt struct{ State, Nonce, Verifier, Next string }

func (v *visit) client() (context.Context, *oidc.Provider, *oauth2.Config, error) {
	o, ctx := v.options.OIDC, oidc.ClientContext(v.ctx, &http.Client{Timeout: 10 * time.Second})
	key, err := o.ClientSecret.Read()
	if err != nil && o.ClientSecret.IsSet() { // a public client has none
		return nil, nil, nil, err
	}
	p := v.provider.Load()
	if p == nil {
		if p, err = oidc.NewProvider(ctx, o.Issuer); err != nil {
			return nil, nil, nil, err
		}
		v.provider.Store(p)
	}
	scopes := o.Scopes
	if scopes == nil {
		// Some providers send groups only if asked, and others refuse a scope that they do not know.
		var offers struct {
			Scopes []string `json:"scopes_supported"`
		}
		if scopes = []string{"profile", "email"}; p.Claims(&offers) == nil && slices.Contains(offers.Scopes, "groups") {
			scopes = append(scopes, "groups")
		}
	}
	scopes = slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return scope == oidc.ScopeOpenID })
	return ctx, p, &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: key, Endpoint: p.Endpoint(),
		RedirectURL: v.options.URL + "/signin/callback", Scopes: append([]string{oidc.ScopeOpenID}, scopes...),
	}, nil
}

func (v *visit) leaveForProvider() error {
	_, _, client, err := v.client()
	if err != nil {
		return v.providerFailed(err)
	}
	a := attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier(), localPath(v.field("next"))}
	v.writeCookie(attemptCookie, a, attemptLength)
	return v.redirect(client.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)))
}

func (v *visit) returnFromProvider() error {
	var a attempt
	started := v.readCookie(attemptCookie, &a) && a.State != "" && a.State == v.field("state")
	if v.setCookie(attemptCookie, "", 0); !started {
		return v.askToSignIn(http.StatusBadRequest, "That sign-in took too long, or did not start at "+v.options.URL+". Start again there.")
	}
	if refused := v.field("error"); refused != "" {
		return v.askToSignIn(http.StatusForbidden, "The provider refused the sign-in ("+output.Excerpt(refused, 40)+"). Try again, or ask an administrator.")
	}
	claims, err := v.verifiedClaims(a)
	if err != nil {
		return v.providerFailed(err)
	}
	who := callerFor(v.options.OIDC, claims)
	if who.Role == "" {
		return v.askToSignIn(http.StatusForbidden, "None of your groups has a role here. Ask an administrator to give one of them a role.")
	}
	secret, err := v.desk.SignInAs(v.ctx, who, v.sessionLength())
	if err != nil {
		return err
	}
	return v.enter(secret, a.Next)
}

func (v *visit) verifiedClaims(a attempt) (claims map[string]any, err error) {
	ctx, p, client, err := v.client()
	if err != nil {
		return nil, err
	}
	tokens, err := client.Exchange(ctx, v.field("code"), oauth2.VerifierOption(a.Verifier))
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its body may repeat the client's secret
		return nil, errors.New("the provider refused the code: " + answer.Response.Status + " " + answer.ErrorCode)
	} else if err != nil {
		return nil, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	identity, err := p.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	} else if identity.Nonce != a.Nonce {
		return nil, errors.New("the ID token was made for another sign-in")
	}
	err = identity.Claims(&claims)
	return claims, err
}

func (v *visit) providerFailed(err error) error {
	v.options.Log.Warn("signing in with OpenID Connect failed", "error", err)
	return v.askToSignIn(http.StatusBadGateway, "Single sign-on failed; the service's log says why. Try again, or sign in with a token.")
}

// callerFor maps groups to a role. The name is marked, so that nobody can take that of a token.
func callerFor(o *config.OIDC, claims map[string]any) (who desk.Caller) {
	text := func(claim string) string { s, _ := claims[claim].(string); return s }
	email := text("email")
	if claims["email_verified"] == false {
		email = ""
	}
	who.Name = output.Excerpt(cmp.Or(email, text("preferred_username"), text("sub")), 100) + " (SSO)"
	claim := cmp.Or(o.GroupsClaim, "groups")
	groups, _ := claims[claim].([]any)
	roles, best := config.Roles(), -1
	for _, group := range append(groups, text(claim)) {
		if name, _ := group.(string); name != "" {
			best, who.Teams = max(best, slices.Index(roles, o.Roles[name])), append(who.Teams, o.Teams[name]...)
		}
	}
	if best >= 0 {
		who.Role = desk.Role(roles[best])
	}
	return who
}
