package web

import (
	"crypto/rand"
	"strings"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

const (
	triedExperts = 5
	maxTyped     = 1 << 20
)

type tryPage struct {
	Text, Type string
	Advice     advice
	MayFile    bool
}

// typedTicket takes the first line for the title.
func (v *visit) typedTicket() (ticket.Ticket, error) {
	const longestTitle = 200
	t := ticket.Ticket{Type: v.field("type")}
	if len(v.field("text"))+len(t.Type) > maxTyped {
		return t, mistake("A ticket is at most 1 MB long.")
	}
	if t.Title, t.Description, _ = strings.Cut(v.field("text"), "\n"); len(t.Title) > longestTitle {
		t.Title, t.Description = output.Excerpt(t.Title, longestTitle/2), v.field("text")
	}
	return t, nil
}

func (v *visit) try() error {
	page := tryPage{Text: v.field("text"), Type: v.field("type"), MayFile: v.may(desk.ToFile)}
	t, err := v.typedTicket()
	if err != nil {
		return err
	}
	if page.Text != "" || page.Type != "" {
		decision, err := v.desk.Rank(v.ctx, v.who, t.AsFiled(), firsthop.Request{Top: triedExperts, Explain: v.may(desk.ToView)})
		if err != nil {
			return err
		}
		page.Advice = v.advise(decision)
	}
	return v.show("try", "Try it", page)
}

func (v *visit) fileTicket() error {
	t, err := v.typedTicket()
	if err != nil {
		return err
	}
	t.ID = "FH-" + rand.Text()[:8]
	record, created, err := v.desk.File(v.ctx, v.who, t)
	if err != nil {
		return err
	} else if !created {
		return v.fileTicket() // with another id
	}
	to := "/try"
	if record.Number != 0 { // or it is confidential, and the visitor got only a receipt
		to = link("/queue/ticket", "id", record.ID)
	}
	return v.done(nil, to, "Filed as %s", record.ID)
}
