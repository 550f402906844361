package main

import (
	"bytes"
	"compress/gzip"
	"crypto/x509"
	"encoding/csv"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
	"github.com/firsthop/firsthop/ticket"
)

// readersFiles makes up a folder with the files that the examples name, a model and a desk.
func readersFiles(t *testing.T) string {
	// So few tickets and people keep the examples that train many networks quick.
	history := sample.History(sample.Options{Tickets: 30, Experts: 3})
	var lines bytes.Buffer
	for _, one := range history {
		must.Do(t, json.NewEncoder(&lines).Encode(one))
	}
	earlier, later := incidentRows(history[:15]), incidentRows(history[15:])
	certificate, key := selfSigned(t)
	folder := t.TempDir()
	for name, content := range map[string][]byte{
		"history.jsonl": lines.Bytes(),
		"export.csv":    asCSV(t, incidentRows(history)),
		"january.csv":   asCSV(t, earlier), "february.csv": asCSV(t, later), "new.csv": asCSV(t, later),
		"2025.xlsx": asWorkbook(t, earlier), "2026.xlsx": asWorkbook(t, later), "incident.xlsx": asWorkbook(t, later),
		"metric_instance.csv": fmt.Appendf(nil, "ID,Definition,Value,Start\nIncident: %s,Assignment Group,Network,%s\n", later[1][0], later[1][1]),
		"cc.en.300.vec.gz":    gzipped(t, "2 2\nvpn 1 0\nprinter 0 1\n"),
		"cert.pem":            certificate, "key.pem": key,
		"roster.yaml":   []byte("teams: [{name: Network, members: [ana, bo]}, {name: HR, members: [hana], confidential: true}]\n"),
		"oncall.ics":    []byte("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260101T000000Z\nDTEND:20260102T000000Z\nSUMMARY:ana\nEND:VEVENT\nEND:VCALENDAR\n"),
		"firsthop.yaml": standInConnections(t),
	} {
		must.Do(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}

	encoder := os.DirFS(berttest.Folder(t))
	cache := filepath.Join(folder, ".cache/huggingface/hub", "models--"+strings.ReplaceAll(vectors.DefaultEncoder, "/", "--"))
	must.Do(t, os.CopyFS(filepath.Join(folder, "my-bert"), encoder))
	must.Do(t, os.CopyFS(filepath.Join(cache, "snapshots", "tiny"), encoder))
	must.Do(t, os.Mkdir(filepath.Join(cache, "refs"), 0o700))
	must.Do(t, os.WriteFile(filepath.Join(cache, "refs", "main"), []byte("tiny"), 0o600))

	export, desk := filepath.Join(folder, "export.csv"), "--data="+filepath.Join(folder, "firsthop-data")
	runs(t, "train", export, "--model", filepath.Join(folder, "desk.firsthop"))
	runs(t, "import", export, desk)
	runs(t, "roster", "set", filepath.Join(folder, "roster.yaml"), desk)
	return folder
}

// incidentRows lays tickets out as a list in ServiceNow, with two columns of a site's own.
func incidentRows(tickets []ticket.Ticket) [][]string {
	rows := [][]string{{"Number", "Opened", "Short description", "Category", "State", "Assignment group", "Assigned to", "Resolved", "Fixed by", "Office"}}
	for _, t := range tickets {
		state, resolved := "New", ""
		if t.Resolver != "" {
			state, resolved = "Closed", t.Resolved.Format(time.DateTime)
		}
		rows = append(rows, []string{t.ID, t.Created.Format(time.DateTime), t.Title, t.Type, state, t.Type, t.Resolver, resolved, t.Resolver, "Lyon"})
	}
	return rows
}

func asCSV(t *testing.T, rows [][]string) []byte {
	var out bytes.Buffer
	must.Do(t, csv.NewWriter(&out).WriteAll(rows))
	return out.Bytes()
}

func asWorkbook(t *testing.T, rows [][]string) []byte {
	book := excelize.NewFile()
	for i, row := range rows {
		must.Do(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	out, err := book.WriteToBuffer()
	must.Do(t, err)
	return out.Bytes()
}

func gzipped(t *testing.T, content string) []byte {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	fmt.Fprint(packer, content)
	must.Do(t, packer.Close())
	return out.Bytes()
}

// selfSigned borrows the certificate of Go's test servers.
func selfSigned(t *testing.T) (certificate, key []byte) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must.Do(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
}

// standInConnections is the configuration that commands are run with. Those on the pages name real services, so they are only checked.
func standInConnections(t *testing.T) []byte {
	jira, chat := trackertest.New(t, "jira"), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(chat.Close)
	jira.Load(sample.History(sample.Options{Tickets: 10, Experts: 3}))
	c := jira.Config()
	return fmt.Appendf(nil, `connections:
  jira: {url: %q, user: %q, token: {file: %q}, projects: [OPS], assign: true}
  slack: {webhook_url: {file: %q}}
`, c.URL, c.User, c.Token.File, writeFile(t, "slack", "%s", chat.URL))
}
