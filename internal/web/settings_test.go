package web_test

import (
	"net/http"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

func TestSettingsWithoutScript(t *testing.T) {
	t.Parallel()
	s := trained(t)
	c := s.as(desk.Admin)
	c.post("/settings/rules", "new", "1", "name", "Print", "words", "toner, paper jam", "field", "site", "value", "Lyon", "field", "", "value", "",
		"pin", "CY", "exclude", "bo", "exclude", "").has(t, http.StatusOK, "Rule Print saved")
	c.post("/settings/rules", "new", "1", "name", "print", "words", "x", "pin", "cy").has(t, http.StatusUnprocessableEntity, "already a rule")
	want := []dispatch.Rule{{Name: "Print", Words: []string{"toner", "paper jam"}, Fields: map[string]string{"site": "Lyon"}, Pin: "cy", Exclude: []string{"bo"}}}
	if got := must.Get(s.Rules(admin)); !reflect.DeepEqual(got, want) {
		t.Errorf("the rules are %+v", got)
	}

	c.post("/experts/team", "new", "1", "name", "Net", "add", "ana").has(t, http.StatusOK)
	c.post("/settings/mode", "mode", "auto").has(t, http.StatusOK, "Assigning")
	c.post("/settings", "team", "Net", "team-mode", "paused", "go-on", "on", "hops", "3", "fallback", "triage", "timeout", "30m").has(t, http.StatusOK)
	if p := must.Get(s.Policy(admin)); p.TeamModes["Net"] != dispatch.ModePaused || !p.GoOn || p.MaxHops != 3 || p.Fallback != "triage" || p.Timeout != dispatch.Duration(30*time.Minute) {
		t.Errorf("the policy is %+v", p)
	}

	secret := regexp.MustCompile(`fh_\w+`).FindString(c.post("/settings/tokens", "name", "bot", "role", "intake").text)
	if who := must.Get(s.Authenticate(t.Context(), secret)); who.Name != "bot" || who.Role != desk.Intake || strings.Contains(c.get("/settings/tokens").text, secret) {
		t.Errorf("the token is %+v, or is shown again", who)
	}
	c.post("/try/file", "text", "toner is empty\nsince Monday").has(t, http.StatusOK, "Filed as FH-", "since Monday")

	must.Do(t, s.Train(t.Context(), admin, nil, nil))
	c.get("/performance/models").has(t, http.StatusOK, "Roll back to model 1")
	c.post("/performance/models/rollback")
	rolledBack := must.Get(s.Models(t.Context(), admin)).Active
	c.post("/performance/models/promote", "id", "2")
	if promoted := must.Get(s.Models(t.Context(), admin)).Active; rolledBack != 1 || promoted != 2 {
		t.Errorf("model %d was active after the rollback, and %d after the promotion", rolledBack, promoted)
	}
	c.get("/settings/audit").has(t, http.StatusOK, "Model rolled back", "Token created", "Signed in", "Rule set")
	c.get("/performance").has(t, http.StatusOK, "<b>80%</b>of 160 dispatched tickets", "<b>1.20</b>")
}

func TestRotaSurvivesOtherEdits(t *testing.T) {
	t.Parallel()
	c := trained(t).as(desk.Dispatcher)
	const calendar = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART:20200101T000000Z\r\nDTEND:20990101T000000Z\r\nSUMMARY:bo\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
	c.sendFile("/experts/team?name=Net&add=ana&add=bo", "rota", calendar).has(t, http.StatusOK, "A rota is loaded")
	c.post("/experts/team", "name", "Net", "member", "ana", "member", "bo", "add", "cy").has(t, http.StatusOK, "A rota is loaded")
	c.get("/experts/person?name=cy").has(t, http.StatusOK, "Not on call")
	c.sendFile("/experts/team?name=Net", "rota", "not a calendar").has(t, http.StatusUnprocessableEntity)
	if strings.Contains(c.post("/experts/team", "name", "Net", "member", "ana", "drop-rota", "on").has(t, http.StatusOK, "Team Net saved").text, "A rota is loaded") {
		t.Error("the rota was not removed")
	}
}

func (c client) sendFile(path, field, content string) answer {
	body := "--edge\r\nContent-Disposition: form-data; name=\"" + field + "\"; filename=\"file\"\r\n\r\n" + content + "\r\n--edge--\r\n"
	return c.send(http.MethodPost, path, body, "Origin", c.url, "Content-Type", "multipart/form-data; boundary=edge")
}

func TestUploadsAreNotLeftBehind(t *testing.T) {
	folder := t.TempDir()
	c := serve(t, config.Console{}).as(desk.Admin)
	t.Setenv("TMPDIR", folder)
	c.send(http.MethodPost, "/setup/upload", "--edge\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\nTitle,Assi",
		"Origin", c.url, "Content-Type", "multipart/form-data; boundary=edge").has(t, http.StatusUnprocessableEntity, "cut short")
	c.sendFile("/setup/upload", "files", "Foo,Bar\nVPN drops,ana\n").has(t, http.StatusOK, "“Columns” on this page", `value="=Foo"`)
	page := c.sendFile("/setup/upload", "files", "Title,Assignee,Status\nVPN drops,ana,Closed\n")
	if named := must.Get(filepath.Glob(folder + "/*")); len(named) > 0 && runtime.GOOS != "windows" {
		t.Errorf("a kill would leave %q behind", named)
	}
	c.post("/setup/columns", "upload", "another", "import", "1").has(t, http.StatusConflict, "replaced")
	id := regexp.MustCompile(`name="upload" value="(\w+)"`).FindStringSubmatch(page.text)[1]
	page = c.post("/setup/columns", "upload", id, "import", "1")
	for deadline := time.Now().Add(patience); strings.Contains(page.text, "data-working") && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		page = c.get("/setup")
	}
	page.has(t, http.StatusOK, "Stored 1 new ticket", "Suggestions work, but are untested")
	if left := must.Get(filepath.Glob(folder + "/*")); len(left) > 0 {
		t.Errorf("%q are left behind", left)
	}
}
