package store

import (
	"encoding/json"
	"time"
)

// AddSession stores v until a moment, and deletes the sessions that have expired.
func (tx *Tx) AddSession(hash string, expires time.Time, v any) error {
	if err := tx.exec(`DELETE FROM sessions WHERE expires <= $1`, time.Now().UnixMicro()); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO sessions VALUES ($1, $2, $3)`, hash, expires.UnixMicro(), asJSON{v})
}

// Session decodes a session into v. One that has expired gives [ErrNotFound].
func (r Reader) Session(hash string, v any) error {
	var body []byte
	if err := r.row(`SELECT body FROM sessions WHERE hash = $1 AND expires > $2`, []any{hash, time.Now().UnixMicro()}, &body); err != nil {
		return err
	}
	return json.Unmarshal(body, v)
}

// DeleteSession deletes a session, if it exists.
func (tx *Tx) DeleteSession(hash string) error {
	return tx.exec(`DELETE FROM sessions WHERE hash = $1`, hash)
}

// DeleteSessions deletes every session.
func (tx *Tx) DeleteSessions() error { return tx.exec(`DELETE FROM sessions`) }
