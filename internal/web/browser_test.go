package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/testenv"
)

// browser is a real Chromium on one site. A script's error or a breach of the content policy fails the test.
type browser struct {
	*site
	ctx context.Context
}

func (s *site) browse() browser {
	t := s.t
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1360, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WSURLReadTimeout(patience))
	ctx, stopProcess := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, stop := chromedp.NewContext(ctx)
	must.Do(t, chromedp.Do(ctx))
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			} else if m.IsException() || m.Type == "error" && m.Source != "network" {
				t.Errorf("the browser says: %s", m)
			}
		}
	}()
	t.Cleanup(func() { stop(); stopProcess(); <-heard })
	return browser{s, ctx}
}

// browseAs signs in by a link.
func (s *site) browseAs(role desk.Role) browser {
	b := s.browse()
	b.do(chromedp.Navigate(must.Get(s.console.Link(s.t.Context(), s.token(role)))))
	b.see(".me", "Sign out")
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must.Do(b.t, chromedp.Do(ctx, steps...))
}

func (b browser) open(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.url + path)) }

// script fills a format with values as JavaScript.
func script(format string, values ...any) string {
	for i := range values {
		values[i] = must.Get(json.Marshal(values[i]))
	}
	return fmt.Sprintf(format, values...)
}

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	must.Do(b.t, err)
	return value
}

// until waits, across page loads, until a condition holds and the page waits for no answer.
func (b browser) until(condition string) {
	b.t.Helper()
	settled := `document.readyState == "complete" && !document.body.matches(".busy") && !!(` + condition + `)`
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(40 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](settled)); holds {
			return
		}
	}
	b.t.Fatalf("waited in vain for %s, on:\n%s", condition, evaluate[string](b, "location + '\\n' + document.body.innerText"))
}

func (b browser) see(selector, text string) {
	b.t.Helper()
	b.until(script(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && e.textContent.includes(%s))`, selector, text))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.see(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// shortcut presses keys as a keyboard does: unlike with press, one that the page takes types nothing.
func (b browser) shortcut(keys string) {
	for _, key := range keys {
		must.Get(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: string(key), Text: string(key)}))
	}
}

func (b browser) write(selector, text string) {
	b.t.Helper()
	b.see(selector, "")
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(text))
}

// choose sets a control that is not typed in.
func (b browser) choose(selector, value string) {
	b.t.Helper()
	b.see(selector, "")
	evaluate[bool](b, script(`{ const e = document.querySelector(%s); e.value = %s;
		["input", "change"].every(kind => e.dispatchEvent(new Event(kind, {bubbles: true}))) }`, selector, value))
}

func (b browser) upload(name, content string) {
	b.t.Helper()
	path := b.t.TempDir() + "/" + name
	must.Do(b.t, os.WriteFile(path, []byte(content), 0o600))
	b.see("#files", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{path}))
	b.see("h2", "Check how it was read")
}

// audit has axe-core look at the page, in light at a desk's width and in dark at a phone's, where it must not scroll sideways.
func (b browser) audit() {
	b.t.Helper()
	axe := must.Get(os.ReadFile(testenv.Variable(b.t, "FIRSTHOP_TEST_AXE", "the path of axe-core's axe.min.js")))
	if evaluate[bool](b, `!window.axe`) {
		evaluate[bool](b, string(axe)+";true")
	}
	for _, look := range []struct {
		scheme string
		width  int64
	}{{"dark", 360}, {"light", 1360}} {
		must.Get(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		}))
		b.do(chromedp.EmulateViewport(look.width, 900))
		findings := evaluate[[]string](b, `axe.run({preload: false, resultTypes: ["violations"]}).then(result => [
			...result.violations.flatMap(v => v.nodes.map(n => v.impact + " " + v.id + ": " + n.html.slice(0, 150) + " " + n.failureSummary)),
			...[...document.querySelectorAll("html, main, .scrolls")].filter(e => e.scrollWidth > e.clientWidth).map(e => "too wide: " + e.tagName + e.id)])`)
		if len(findings) > 0 {
			b.t.Errorf("%s, %s, %d wide:\n%s", evaluate[string](b, "location.href"), look.scheme, look.width, strings.Join(findings, "\n"))
		}
	}
}
