package store

import (
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
)

// ActionState says how far an outside action has come.
type ActionState string

// The states of an action.
const (
	Pending ActionState = "pending"
	Made    ActionState = "made"
	Failed  ActionState = "failed"
	Skipped ActionState = "skipped"
)

// Action is something to do outside the desk, such as a message or a write to a tracker.
type Action struct {
	// Key is unique: an action whose key has been logged is never logged again. It must not name a person.
	Key string `json:"key"`
	// Payload is the outlet's own.
	Payload json.RawMessage `json:"payload,omitempty"`

	// The desk fills in the rest.
	Outlet   string      `json:"outlet"`
	TicketID string      `json:"ticket"`
	State    ActionState `json:"state"`
	Logged   time.Time   `json:"logged"`
	Attempts int         `json:"attempts,omitempty"`
	Error    string      `json:"error,omitempty"`
	Place    int64       `json:"-"`
	Ticket   int64       `json:"-"`
}

// Queue logs an action, and the job that will make it, unless its key is known.
func (tx *Tx) Queue(a Action) error {
	a.State = Pending
	if added, err := tx.LogAction(a); err != nil || !added {
		return err
	}
	return tx.enqueue(actJob{a.Key}, river.InsertOpts{Queue: actQueue, MaxAttempts: MaxAttempts + spareAttempts})
}

// LogAction logs an action that no job will make, unless its key is known.
func (tx *Tx) LogAction(a Action) (added bool, err error) {
	rows, err := tx.count(`INSERT INTO actions VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO NOTHING`,
		a.Key, tx.NextPlace(), a.Ticket, string(a.State), asJSON{a})
	return rows > 0, err
}

// SetAction records what has become of an action.
func (tx *Tx) SetAction(a *Action) error {
	return tx.exec(`UPDATE actions SET (state, body) = ($2, $3) WHERE key = $1`, a.Key, string(a.State), asJSON{a})
}

func (r Reader) actions(rest string, args ...any) ([]Action, error) {
	place := func(a *Action, place, ticket int64) { a.Place, a.Ticket = place, ticket }
	return decoded(r, place, `SELECT place, ticket, body FROM actions `+rest, args...)
}

// Action reads one action.
func (r Reader) Action(key string) (*Action, error) { return only(r.actions(`WHERE key = $1`, key)) }

// Actions lists up to limit actions that are below a place, the newest first.
func (r Reader) Actions(before int64, limit int) ([]Action, error) {
	return r.actions(`WHERE place < $1 ORDER BY place DESC LIMIT $2`, before, limit)
}
