package export

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

func tryFiles(t testing.TB, options Options, files ...string) (*History, error) {
	var sources []Source
	for i, file := range files {
		sources = append(sources, Source{fmt.Sprintf("file%d", i+1), strings.NewReader(file)})
	}
	return ReadFrom(t.Context(), sources, options)
}

func readFiles(t testing.TB, options Options, files ...string) *History {
	t.Helper()
	history, err := tryFiles(t, options, files...)
	if err != nil {
		t.Fatal(err)
	}
	return history
}

func asLines(t interface{ Fatal(...any) }, tickets []ticket.Ticket) string {
	var out bytes.Buffer
	if err := LineWriter(&out)(tickets); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// sketch writes each ticket as "id|title|status|route|resolver", a hop as "expert@day hour(note)".
func sketch(tickets []ticket.Ticket) string {
	var lines []string
	for _, t := range tickets {
		var hops []string
		for _, hop := range t.Route {
			text := hop.Expert
			if !hop.At.IsZero() {
				text += hop.At.Format("@2 15h")
			}
			if hop.Note != "" {
				text += "(" + hop.Note + ")"
			}
			hops = append(hops, text)
		}
		id := t.ID
		if strings.HasPrefix(id, "row-") {
			id, _, _ = strings.CutLast(id, "-")
		}
		line := strings.Join([]string{id, cmp.Or(t.Title, t.Description), string(t.Status), strings.Join(hops, ">"), t.Resolver}, "|")
		if t.Resolution != "" {
			line += ": " + t.Resolution
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

type reading struct {
	name    string
	options Options
	files   []string
	want    string
}

func checkReadings(t *testing.T, readings []reading) {
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			if got := sketch(readFiles(t, r.options, r.files...).Tickets); got != r.want {
				t.Errorf("got\n%s\nwant\n%s", got, r.want)
			}
		})
	}
}

func TestOwnFormatIsKeptAsWritten(t *testing.T) {
	const file = `{"id":"2 5","title":" h1. <p>raw</p> ","route":[{"expert":"Unassigned","note":"n","note_at":"2026-03-01T09:00:00.5Z"}],"resolver":"nobody"}
{"id":"1","created":"2026-03-01T09:00:00Z","fields":{"a":"","b":"-"},"status":"open","route":[{"expert":"ana"},{"expert":"ana"}]}
{}
{"id":"1","title":"the same id"}
`
	history := readFiles(t, Options{}, file)
	if got := asLines(t, history.Tickets); got != file {
		t.Errorf("got\n%s", got)
	}
	if history.Account.SharedIDs != 1 {
		t.Errorf("shared ids: got %d", history.Account.SharedIDs)
	}
}

func TestOnlyWhatIsKnownAtFilingIsAnInput(t *testing.T) {
	const file = `Number,Short description,Category,Priority,Assignment group,Assigned to,Closed by,Resolution code,Updated,Tags,Labels,Sprint,u_fixer,fields.customfield_1,State
INC1,VPN drops,Network,2,SECRET,ana,SECRET,SECRET,2026-03-02,SECRET,SECRET,SECRET,SECRET,SECRET,Closed
`
	filed := readFiles(t, Options{}, file).Tickets[0].AsFiled()
	if got := fmt.Sprint(filed.Type, filed.Fields); strings.Contains(fmt.Sprint(filed), "SECRET") || got != "Networkmap[priority:2]" {
		t.Errorf("got %+v", filed)
	}
	chosen := readFiles(t, Options{Columns: map[string]string{"fields.fixer": "u_fixer", "fields.priority": ""}}, file).Tickets[0]
	if got := fmt.Sprint(chosen.Fields); got != "map[fixer:SECRET]" {
		t.Errorf("with columns named: got %s", got)
	}
}

func TestNewTicketsAreReadAsTheirHistoryWas(t *testing.T) {
	got := readFiles(t, Options{}, "Summary,Issue Type,Components,Components\nVPN drops,,net,vpn\n").Tickets[0]
	if got.Type != "" || got.Fields["component"] != "net, vpn" || got.Status != ticket.Open {
		t.Errorf("got %+v", got)
	}
}

func TestALogGivesTheFirstInputsAndTheTimeOfClosing(t *testing.T) {
	got := readFiles(t, Options{}, `case id,timestamp,status,category,team
1,2026-03-03 10:00,Closed,corrected,net
1,2026-03-01 09:00,New,as filed,desk
1,2026-03-02 10:00,Resolved,corrected,net
`).Tickets[0]
	if got.Type != "as filed" || got.Created.Day() != 1 || got.Resolved.Format(time.DateTime) != "2026-03-02 10:00:00" {
		t.Errorf("got %+v", got)
	}
}

func TestAdvice(t *testing.T) {
	var file strings.Builder
	file.WriteString("number,short_description,state,assigned_to\n")
	for i := range 10_000 {
		fmt.Fprintf(&file, "INC%d,VPN drops,%s,%032x\n", i, []string{"7", "Parked"}[min(i/100, 1)], 0xabc+i%2)
	}
	var codes []string
	for _, advice := range readFiles(t, Options{}, file.String()).Account.Advice {
		codes = append(codes, advice.Code)
	}
	if got := strings.Join(codes, " "); got != "cut unknown-status few-tickets bare-ids no-description no-dates no-history" {
		t.Errorf("got %s", got)
	}
}
