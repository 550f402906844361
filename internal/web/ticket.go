package web

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// maxShown bytes of a ticket's text are on its page.
	maxShown     = 100_000
	similarShown = 5
)

type ticketPage struct {
	row
	Advice      advice
	Title, Text []piece
	IsCut       bool
	Timeline    []moment
}

// advice is a decision with its reasons.
type advice struct {
	*dispatch.Decision
	// Ticket is set if the visitor can assign that ticket from here.
	Ticket  *row
	Similar []similar
	// Opens says that the visitor may open an expert's page.
	Opens bool
}

type similar struct {
	firsthop.Similar
	Expert string
}

func (v *visit) ticket() error {
	v.pulse()
	page, err := v.readTicket(v.exact("id"))
	if err != nil {
		return err
	}
	return v.show("ticket", headline(page.Ticket), page)
}

func (v *visit) readTicket(id string) (*ticketPage, error) {
	story, err := v.desk.Ticket(v.ctx, v.who, id)
	if err != nil {
		return nil, err
	}
	decision, err := v.desk.Explain(v.ctx, v.who, id, shortlist)
	if ignore(err, desk.ErrNoModel) != nil {
		return nil, err
	}
	page := &ticketPage{row: v.newRow(&story.Record, decision), Advice: v.advise(decision), Timeline: timeline(story)}
	if page.Acts && story.Status == ticket.Open {
		page.Advice.Ticket = &page.row
	}
	words := page.Advice.decidingWords()
	page.Title, page.Text = mark(text.Truncate(story.Title, maxShown), words), mark(text.Truncate(story.Description, maxShown), words)
	page.IsCut = len(story.Description) > maxShown
	return page, nil
}

func (v *visit) advise(decision *dispatch.Decision) advice {
	a := advice{Decision: decision, Opens: v.may(desk.ToView)}
	if decision == nil {
		return a
	}
	for _, c := range decision.Experts {
		if c.Reasons != nil {
			for _, s := range c.Reasons.Similar {
				a.Similar = append(a.Similar, similar{s, c.Expert})
			}
		}
	}
	slices.SortStableFunc(a.Similar, func(a, b similar) int { return cmp.Compare(b.Similarity, a.Similarity) })
	a.Similar = a.Similar[:min(len(a.Similar), similarShown)]
	return a
}

// decidingWords are those that point to the first choice.
func (a advice) decidingWords() []string {
	if a.Decision == nil || len(a.Experts) == 0 || a.Experts[0].Reasons == nil {
		return nil
	}
	words := slices.Clone(a.Experts[0].Reasons.Words)
	for _, pair := range a.Experts[0].Reasons.Attention {
		words = append(words, pair.TicketWord)
	}
	return words
}

// piece is a stretch of text. A template escapes it like any other.
type piece struct {
	Text   string
	Marked bool
}

// mark cuts a text into pieces, so that each place where one of the phrases stands is a piece of its own.
func mark(content string, phrases []string) (pieces []piece) {
	var wanted [][]string
	for _, p := range phrases {
		wanted = append(wanted, phrase.Words(p))
	}
	words, done := slices.Collect(phrase.All(content)), 0
	for i := 0; i < len(words); i++ {
		length := 0
		for _, w := range wanted {
			if len(w) > length && len(w) <= len(words)-i && slices.EqualFunc(words[i:i+len(w)], w, func(a phrase.Word, b string) bool { return a.Text == b }) {
				length = len(w)
			}
		}
		if length > 0 {
			from, to := words[i].Start, words[i+length-1].End
			pieces, done = append(pieces, piece{content[done:from], false}, piece{content[from:to], true}), to
			i += length - 1
		}
	}
	if done < len(content) {
		pieces = append(pieces, piece{content[done:], false})
	}
	return pieces
}
