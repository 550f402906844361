package export

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/ticket"
)

const nativeTool = "firsthop"

var nativeKeys = []string{
	"id", "created", "resolved", "title", "description", "type", "reporter", "fields", "status", "route", "resolver", "resolution",
}

// isNative tells firsthop's own format from a tool's JSON, by the first records:
// they have a route of hops, fields beside a title, or no known key but its own.
func isNative(values iter.Seq2[[]value, error]) bool {
	own, foreign := false, false
	for batch, err := range values {
		for _, v := range batch[:min(len(batch), 100)] {
			record := jsontree.Parse(v.text)
			if record.Get("route").First().Get("expert").Exists() || record.Get("fields").IsObject() && record.Get("title").Exists() {
				return true
			}
			for key := range record.All() {
				if slices.Contains(nativeKeys, key) {
					own = own || key != "id" && key != "fields"
				} else if !foreign {
					foreign = (tracker.Hints{}).Score([]string{key}) > 0
				}
			}
		}
		if len(batch) > 0 || err != nil { // the full read reports the error
			break
		}
	}
	return own && !foreign
}

// decodeNative keeps tickets as they are written, and guesses nothing.
func (t *table) decodeNative(hints tracker.Hints) func([]value) ([]row, error) {
	return func(values []value) ([]row, error) {
		rows, tickets := make([]row, len(values)), make([]ticket.Ticket, len(values))
		for i, v := range values {
			err := json.Unmarshal(v.text, &tickets[i])
			if err != nil || v.text[0] != '{' {
				tickets[i], err = decodeSlowly(v.text, hints.Dates)
			}
			if err == nil {
				err = settle(&tickets[i], hints)
			}
			if err != nil {
				return nil, t.at(v.place, err)
			}
			rows[i] = row{place: v.place, ticket: &tickets[i]}
		}
		return rows, nil
	}
}

// decodeSlowly takes a number for an id and any unambiguous date, and explains what is still wrong.
func decodeSlowly(text []byte, style dates.Style) (ticket.Ticket, error) {
	if _, err := parseJSON(value{text: text}); err != nil {
		return ticket.Ticket{}, err
	}
	if text[0] != '{' {
		return ticket.Ticket{}, errNoObject
	}
	var loose struct {
		ticket.Ticket
		ID jsontext.Value `json:"id"`
	}
	err := json.Unmarshal(text, &loose, jsontext.AllowInvalidUTF8(true), json.WithUnmarshalers(
		json.UnmarshalFunc(func(text []byte, t *time.Time) (err error) {
			if written := jsontree.Parse(text); written.Raw() != `""` && !written.IsNull() {
				*t, err = style.Parse(written.String())
			}
			if errors.Is(err, dates.ErrAmbiguous) {
				return fmt.Errorf("%.40s %w: say which with --date-order dmy or --date-order mdy", text, err)
			} else if err != nil {
				return fmt.Errorf("%.40s %w", text, err)
			}
			return nil
		})))
	id := jsontree.Parse(loose.ID)
	if err == nil && !id.IsNull() && !id.IsText() && !id.IsNumber() {
		return ticket.Ticket{}, errors.New("id must be text")
	}
	loose.Ticket.ID = tracker.Label(id)
	return loose.Ticket, explainType(err)
}

func explainType(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return explainSyntax(err)
	}
	where := strings.TrimPrefix(string(wrong.JSONPointer), "/")
	if wrong.Err != nil {
		return fmt.Errorf("%.80s: %w", where, wrong.Err)
	}
	want := "an object"
	if kind := wrong.GoType.Kind(); kind == reflect.String {
		want = "text"
	} else if kind == reflect.Slice {
		want = "a list"
	}
	return fmt.Errorf("%.80s must be %s", where, want)
}

// settle checks the status and the route, and puts the times in UTC.
func settle(t *ticket.Ticket, hints tracker.Hints) error {
	if s := t.Status; s != "" && !s.IsKnown() {
		if t.Status = hints.Status(string(s)); t.Status == "" {
			return fmt.Errorf("status must be open, closed or cancelled, not %.40q; --status says what another word means", s)
		}
	}
	t.Created, t.Resolved = t.Created.UTC(), t.Resolved.UTC()
	for i, hop := range t.Route {
		if hop.Expert == "" {
			return fmt.Errorf("route/%d has no expert", i)
		}
		t.Route[i].At, t.Route[i].NoteAt = hop.At.UTC(), hop.NoteAt.UTC()
	}
	return nil
}
