package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// takeStep serves every button that moves a ticket.
func (v *visit) takeStep() (err error) {
	kind, known := map[string]struct {
		take func(context.Context, desk.Caller, string, dispatch.Step) (*store.Record, error)
		said string
	}{
		"assign": {v.desk.Assign, "assigned to"}, "accept": {v.desk.Accept, "accepted by"}, "decline": {v.desk.Decline, "declined for"},
		"resolve": {v.desk.Resolve, "resolved by"}, "reopen": {v.desk.Reopen, "reopened"}, "cancel": {v.desk.Cancel, "cancelled"},
	}[v.r.PathValue("step")]
	if !known {
		return problemError{http.StatusNotFound, "There is no such step."}
	}
	id, step := v.exact("id"), dispatch.Step{Expert: v.exact("expert"), Note: v.field("note")}
	if v.checked("typed") {
		if step.Expert, err = v.knownExpert(v.field("expert")); err != nil {
			return err
		}
	}
	record, err := kind.take(v.ctx, v.who, id, step)
	if err != nil {
		return err
	}
	said := notice{Text: id + " " + kind.said}
	if strings.Contains(kind.said, " ") {
		said.Text += " " + step.Expert
	}
	if record.Status != ticket.Open {
		said.Reopen, said.Expert = id, step.Expert
	}
	return v.announce(v.back(), said)
}

// knownExpert spells a typed name as the desk does. A slip of the finger must not make a new expert.
func (v *visit) knownExpert(name string) (string, error) {
	if name == "" {
		return "", mistake("Type the name of an expert first.")
	}
	names, err := v.knownExperts(name)
	if err != nil {
		return "", err
	}
	return names[0], nil
}

func (v *visit) knownExperts(names ...string) ([]string, error) {
	experts, err := v.everyone()
	if err != nil {
		return nil, err
	}
	spelled := make([]string, len(names))
	for i, name := range names {
		if expert := findExpert(experts, name); expert != nil {
			spelled[i] = expert.Name
		} else if name != "" {
			return nil, mistake("Nobody is named “%.100s”. Pick a name from the list, or add a newcomer under Experts.", name)
		}
	}
	return spelled, nil
}

func findExpert(experts []desk.Expert, name string) *desk.Expert {
	matches := func(other string) bool { return dispatch.Key(other) == dispatch.Key(name) }
	if i := slices.IndexFunc(experts, func(e desk.Expert) bool { return matches(e.Name) || slices.ContainsFunc(e.Roster.Aliases, matches) }); i >= 0 {
		return &experts[i]
	}
	return nil
}
