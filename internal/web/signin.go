package web

import (
	"errors"
	"net/http"

	"github.com/firsthop/firsthop/internal/desk"
)

func (c *Console) signInRoutes() {
	c.route("GET /signin", nil, (*visit).signInPage)
	c.route("POST /signin", nil, (*visit).signIn)
	c.route("POST /signout", nil, (*visit).signOut)
	if c.options.OIDC != nil {
		c.route("GET /signin/oidc", nil, (*visit).leaveForProvider)
		c.route("GET /signin/callback", nil, (*visit).returnFromProvider)
	}
}

type signInPage struct {
	Next, Problem string
	HasProvider   bool
}

func (v *visit) signInPage() error {
	if v.may(desk.ToRank) {
		return v.redirect(localPath(v.field("next")))
	}
	return v.askToSignIn(http.StatusOK, "")
}

func (v *visit) askToSignIn(status int, problem string) error {
	v.who = desk.Caller{}
	return v.draw(status, "signin", "Sign in", signInPage{localPath(v.field("next")), problem, v.options.OIDC != nil})
}

func (v *visit) signIn() error {
	secret, err := v.desk.SignIn(v.ctx, tidy(v.r.PostForm.Get("token")), v.sessionLength())
	if errors.Is(err, desk.ErrToken) {
		return v.askToSignIn(http.StatusUnauthorized, "That token is wrong or revoked, or the link has been used. Paste a token, or ask an administrator for one.")
	} else if err != nil {
		return err
	}
	return v.enter(secret, v.field("next"))
}

func (v *visit) enter(secret, next string) error {
	v.setCookie(sessionCookie, secret, v.sessionLength())
	return v.redirect(localPath(next))
}

func (v *visit) signOut() error {
	if v.may(desk.ToRank) {
		if err := v.desk.SignOut(v.ctx, v.cookie(sessionCookie)); err != nil {
			return err
		}
	}
	v.setCookie(sessionCookie, "", 0)
	return v.redirect("/signin")
}
