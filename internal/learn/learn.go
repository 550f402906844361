// Package learn says what every ranker takes and gives. The rankers are in the folders below it.
package learn

import (
	"encoding"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Ranker puts the experts in order for a ticket. Its methods are safe to call concurrently.
type Ranker interface {
	Rank(t ticket.Filed, request Request) Ranking
	// Experts lists everyone whom the ranker can name, the busiest first.
	Experts() []Expert
	encoding.BinaryMarshaler
}

// Learner is a ranker that learns from tickets as they move, with no retraining.
type Learner interface {
	// Learn takes a ticket as it now stands, and learns the hops, notes and resolution
	// that are new to it. Learning the same state twice changes nothing.
	Learn(t ticket.Ticket)
}

// Calibrated is a ranker that has measured its own precision on the history.
type Calibrated interface {
	// Threshold is the lowest probability at which first choices reach the precision.
	// It is above 1 if none does.
	Threshold(precision float64) float64
	// Share is the share of those first choices whose probability reached a threshold.
	Share(threshold float64) float64
}

// Request says how much of a ranking is wanted.
type Request struct {
	// Top is the number of experts to list; 0 lists everyone.
	Top int
	// Explain asks for each listed expert's reasons, from rankers that have any.
	Explain bool
}

// Ranking is the answer for one ticket.
type Ranking struct {
	// Experts holds the candidates, best first.
	Experts []Candidate `json:"experts"`
	// Newcomer is the probability that someone unknown to the model resolves the ticket.
	Newcomer float64 `json:"newcomer,omitempty"`
	// Unfamiliar marks a ticket unlike any in the history. It is never safe to assign.
	Unfamiliar bool `json:"unfamiliar,omitempty"`
}

// Safe reports whether the first choice can be assigned, given a threshold from [Calibrated].
func (r Ranking) Safe(threshold float64) bool {
	return !r.Unfamiliar && len(r.Experts) > 0 && r.Experts[0].Probability >= threshold
}

// Candidate is one expert's place in a ranking.
type Candidate struct {
	Expert      string   `json:"expert"`
	Probability float64  `json:"probability"`
	Reasons     *Reasons `json:"reasons,omitempty"`
}

// Reasons says why an expert scored as they did, the strongest reason first in each list.
type Reasons struct {
	// Words are the ticket's words that point to the expert.
	Words   []string  `json:"words,omitempty"`
	Signals []Signal  `json:"signals,omitempty"`
	Similar []Similar `json:"similar,omitempty"`
	// Attention pairs ticket words with the profile words that the network matched them to.
	Attention []Attention `json:"attention,omitempty"`
}

// Signal is one piece of evidence, with what it added to the expert's score.
type Signal struct {
	Name   string  `json:"name"`
	Text   string  `json:"text"`
	Weight float64 `json:"weight"`
}

// Similar is a past ticket that the expert resolved.
type Similar struct {
	ID         string  `json:"id"`
	Title      string  `json:"title"`
	Resolution string  `json:"resolution,omitempty"`
	Similarity float64 `json:"similarity"`
}

// Attention is one cell of the network's attention matrix.
type Attention struct {
	TicketWord  string  `json:"ticket_word"`
	ProfileWord string  `json:"profile_word"`
	Weight      float64 `json:"weight"`
}

// Expert is what a ranker knows of one person or group.
type Expert struct {
	Name string `json:"expert"`
	// Tickets counts the tickets that they resolved.
	Tickets int `json:"tickets"`
	// LastResolved is zero where the history has no dates.
	LastResolved time.Time `json:"last_resolved,omitzero"`
	// Words is their profile, the most telling word first.
	Words []string `json:"words,omitempty"`
}
