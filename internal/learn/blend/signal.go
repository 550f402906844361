package blend

import (
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// signal is one kind of evidence. It is told what happens, in order, and scores candidates from
// what it has been told. Score may be called concurrently with itself and with State, never with Learn.
type signal interface {
	// Columns describes the numbers that Score gives for each candidate.
	Columns() []column
	Learn(e *event)
	// Score fills in its columns, which start as zeros and have an entry for each of the query's
	// candidates. Zero stands for no evidence, and about one for the strongest.
	Score(q *query, columns [][]float32)
	// State points to the fields that a model file keeps.
	State() any
	// Restore is called once those fields are loaded. It reports whether they are sound.
	Restore(limits limits) bool
}

// limits are the sizes that a loaded signal's indexes must stay below.
type limits struct{ Experts, Terms int }

// column is one number that the mixer reads.
type column struct {
	// Name is unique in a model.
	Name string
	// Prior is the column's weight before the mixer has learned anything.
	Prior float32
	// Capped keeps the column from exceeding its highest value in training, where the mixer would be guessing.
	Capped bool
	// Reason groups columns for an explanation. It is empty for one that is the same for all candidates.
	Reason string
	// Say puts a candidate's value, above zero, into words, or gives "".
	// A reason is told by its first column that has something to say.
	Say func(q *query, value float32) string
}

// event is a hop, note or resolution.
type event struct {
	Kind ticket.EventKind
	At   time.Time // zero if unknown
	// Ticket has no route.
	Ticket ticket.Filed
	// Expert numbers the expert, in the order in which the experts were first met.
	Expert int
	Name   string
	// Text is the note or the resolution.
	Text string

	reading
	key        uint64  // of the ticket
	isNew      bool    // the first that is heard of the ticket
	route      []int32 // who had the ticket before
	words      []int32 // of Text
	rehearsals []lesson
}

// query is a ticket to rank. Its candidates are the experts, then the reporter if they are none of
// those, then a stand-in for everyone else.
type query struct {
	Ticket ticket.Filed
	names  []string // of the experts, by number

	reading
	key       uint64
	isKnown   bool // a bounced ticket's own hops have been learned
	hasWords  bool
	route     []int32   // -1 for an unknown expert
	noteWords []entry   // of the route's notes
	latest    time.Time // of the last event learned
	// newcomerRate is the recent share of tickets resolved by someone who had resolved none.
	newcomerRate float32
	// familiarity is the similarity of the nearest past ticket's text, times the known share
	// of the words. The neighbours set it.
	familiarity float32

	*workspace
	memo *memo
}

// reading is a ticket as the signals take it, at one moment.
type reading struct {
	vector
	contexts [contextCount]uint64
	tick     int32 // tickets seen so far: the clock by which evidence fades
	experts  int
	reporter int // the reporter's number as a candidate, or -1
}

func (q *query) stranger() int   { return q.experts }
func (q *query) newcomer() int   { return q.experts + 1 }
func (q *query) candidates() int { return q.experts + 2 }

// named counts the candidates that a ranking lists.
func (q *query) named() int { return q.experts + int(truth(q.reporter == q.stranger())) }
