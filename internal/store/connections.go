package store

import (
	"fmt"
	"time"
)

// Connection is what the replicas share of one connection to the outside.
type Connection struct {
	// Worked and Failed are when it last did. Error is that of the failure.
	Worked time.Time `json:"worked,omitzero"`
	Failed time.Time `json:"failed,omitzero"`
	Error  string    `json:"error,omitempty"`
	Sync   Sync      `json:"sync,omitzero"`
}

// Sync says how far a tracker has been read. Its times are by the tracker's clock, but for Polled and Current.
type Sync struct {
	// Version counts changes, so that of two processes that read the same page, one stops.
	Version int64 `json:"version"`
	// Scope sums up what is read. A new one starts afresh.
	Scope string `json:"scope"`
	// History is the cursor of the import, which has stored Tickets so far.
	History  string `json:"history,omitempty"`
	Tickets  int    `json:"tickets,omitempty"`
	Imported bool   `json:"imported,omitempty"`
	// Tickets filed before Since are backlog. It is zero until the service first runs, and is set again when it starts Writing.
	Since   time.Time `json:"since,omitzero"`
	Writing bool      `json:"writing,omitempty"`
	// All changes up to Mark have been read. A poll that is under way Began at some time, and is at Cursor.
	Mark   time.Time `json:"mark,omitzero"`
	Began  time.Time `json:"began,omitzero"`
	Cursor string    `json:"cursor,omitempty"`
	// Polled is when the newest poll began, and Current when the newest finished one did.
	Polled  time.Time `json:"polled,omitzero"`
	Current time.Time `json:"current,omitzero"`
}

// Connection reads a connection's state, which is zero at first.
func (r Reader) Connection(name string) (c Connection, err error) {
	err = r.Document("connection "+name, &c)
	return c, err
}

// SetConnection stores a connection's state.
func (tx *Tx) SetConnection(name string, c Connection) error {
	return tx.SetDocument("connection "+name, c)
}

// PendingActions lists up to limit actions that are yet to be made, the oldest first.
func (r Reader) PendingActions(limit int) ([]Action, error) {
	return r.actions(`WHERE state = 'pending' ORDER BY place LIMIT $1`, limit)
}

const maxEpisode = 999_999

// EpisodeID is the id of a group's nth ticket. Ids of one length sort alike in every collation.
func EpisodeID(group string, n int) string { return fmt.Sprintf("%s-%06d", group, min(n, maxEpisode)) }

// LastEpisode reads a group's newest ticket.
func (r Reader) LastEpisode(group string) (*Record, error) {
	return only(r.records(`WHERE id BETWEEN $1 AND $2 ORDER BY id DESC LIMIT 1`, EpisodeID(group, 0), EpisodeID(group, maxEpisode)))
}
