package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
)

const (
	sessionCookie = "firsthop_session"
	noticeCookie  = "firsthop_notice"
)

// visit is one request, and who makes it.
type visit struct {
	*Console
	w    http.ResponseWriter
	r    *http.Request
	ctx  context.Context
	who  desk.Caller
	beat *desk.Pulse
}

func (c *Console) visit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{Console: c, w: w, r: r, ctx: r.Context()}
}

func (v *visit) identify() (err error) {
	secret := v.cookie(sessionCookie)
	if secret == "" {
		return desk.ErrToken
	}
	v.who, err = v.desk.Session(v.ctx, secret)
	return err
}

func (v *visit) may(right desk.Right) bool { return v.who.Check(right) == nil }

// notice is what the next page says of what was just done.
type notice struct {
	Text string
	// Reopen is the id of a ticket that was ended, and Expert who had it.
	Reopen, Expert string `json:",omitempty"`
}

// view is what a page's template gets. Page is its own data.
type view struct {
	Title, Section                      string
	Who                                 desk.Caller
	MayView, MayDispatch, MayAdminister bool
	Pulse                               desk.Pulse
	Notice                              notice
	Tabs                                []tab
	Page                                any
}

// show draws the page whose template has the name.
func (v *visit) show(name, title string, page any) error {
	return v.draw(http.StatusOK, name, title, page)
}

func (v *visit) draw(status int, name, title string, page any) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, "/"), "/")
	data := view{
		Title: title, Section: section, Who: v.who, Page: page,
		MayView: v.may(desk.ToView), MayDispatch: v.may(desk.ToDispatch), MayAdminister: v.may(desk.ToAdminister),
	}
	if data.Tabs = v.tabs(section, data.MayAdminister); data.MayView {
		data.Pulse = v.pulse()
	}
	if v.readCookie(noticeCookie, &data.Notice) {
		v.setCookie(noticeCookie, "", 0)
	}
	var drawn bytes.Buffer
	if err := templates().ExecuteTemplate(&drawn, name, data); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = drawn.WriteTo(v.w) // the browser may have gone
	return nil
}

// pulse is read once, before the page's own data, so that a page is never older than its stamp.
func (v *visit) pulse() desk.Pulse {
	if v.beat == nil {
		beat, _ := v.desk.Pulse(v.ctx, v.who) // without the database, the frame shows no state
		v.beat = &beat
	}
	return *v.beat
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

// back is the page that a form was sent from.
func (v *visit) back() string { return localPath(v.r.Referer()) }

// done leads to a page that says what was done, unless that failed.
func (v *visit) done(err error, to, format string, args ...any) error {
	if err != nil {
		return err
	}
	return v.announce(to, notice{Text: fmt.Sprintf(format, args...)})
}

func (v *visit) announce(to string, n notice) error {
	n.Text = output.Excerpt(n.Text, 200)
	v.writeCookie(noticeCookie, n, time.Minute)
	return v.redirect(to)
}

func (v *visit) cookie(name string) string {
	if cookie, err := v.r.Cookie(v.cookieName(name)); err == nil {
		return cookie.Value
	}
	return ""
}

func (v *visit) isSecure() bool {
	return v.r.TLS != nil || strings.HasPrefix(v.options.URL, "https:") || v.r.Header.Get("X-Forwarded-Proto") == "https"
}

// cookieName has the prefix that keeps a neighbouring host from setting the cookie, where browsers allow it.
func (v *visit) cookieName(name string) string {
	if v.isSecure() {
		return "__Host-" + name
	}
	return name
}

// setCookie deletes the cookie if the value is empty. It is lax, as a link in a chat message must find people signed in.
func (v *visit) setCookie(name, value string, length time.Duration) {
	age := max(int(length.Seconds()), 1)
	if value == "" {
		age = -1
	}
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(name), Value: value, Path: "/", MaxAge: age, HttpOnly: true, Secure: v.isSecure(), SameSite: http.SameSiteLaxMode,
	})
}

func (v *visit) writeCookie(name string, content any, length time.Duration) {
	text, _ := json.Marshal(content) // it is a struct of strings
	v.setCookie(name, base64.RawURLEncoding.EncodeToString(text), length)
}

func (v *visit) readCookie(name string, content any) bool {
	text, err := base64.RawURLEncoding.DecodeString(v.cookie(name))
	return err == nil && json.Unmarshal(text, content) == nil
}
